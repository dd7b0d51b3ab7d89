from dataclasses import replace

import numpy as np
import pytest
from harbours import news
from hypothesis import given
from hypothesis import strategies as st

import rcm_rules
from rcm_rules.core.odds import probability
from rcm_rules.engine.first_pass import bilinear
from rcm_rules.engine.first_pass.examples import Examples
from rcm_rules.engine.first_pass.features import Features
from rcm_rules.engine.first_pass.pooling import pooled_by_entity
from rcm_rules.engine.recipe import load_recipe
from rcm_rules.study.corpus import gather
from rcm_rules.tables.pairs import PairTable


def all_pairs(mentions):
    return PairTable([None] * mentions, *np.tril_indices(mentions, -1))


def test_two_mentions_of_one_entity_outweigh_a_likelier_single_one():
    # The first two corefer. The last has odds of 3 for each of them, and of 4 for the third.
    odds = [1e6, 1e-6, 1e-6, 3, 3.001, 4]
    scores = probability(pooled_by_entity(all_pairs(4), np.log(odds)))[3:]
    assert scores[1:] == pytest.approx([6 / 11, 4 / 11], abs=0.001)
    assert scores[0] < scores[2]


@given(st.lists(st.floats(-100, 100), min_size=10, max_size=10))
def test_pooled_scores_are_finite_and_below_a_heuristics(log_odds):
    pooled = pooled_by_entity(all_pairs(5), np.array(log_odds, np.float32))
    assert np.isfinite(pooled).all()
    assert (probability(pooled) < 1).all()


def test_it_learns_in_torch_and_scores_in_numpy_in_parts_of_any_size(monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setattr("rcm_rules.engine.first_pass.bilinear_descent.MIN_STEPS", 60)
    engine = rcm_rules.load().engine
    [seen], [unseen] = gather(news(0, 10), engine), gather(news(10, 20), engine)
    pairs = seen.scored.pairs
    examples = Examples.of(Features.fit([pairs.mentions]), [pairs], [seen.key.truth(pairs)])
    recipe = replace(load_recipe(), epochs=0.1)
    ranker = bilinear.BilinearRanker.train(examples, np.arange(len(pairs.mentions)), recipe)
    pairs = unseen.scored.pairs
    scores, truth = ranker.score(pairs), unseen.key.truth(pairs)
    assert (truth[scores > 0] == 1).sum() > max(20, 3 * (truth[scores > 0] == 0).sum())
    whole = ranker.against_new(pairs)
    monkeypatch.setattr(bilinear, "_PAIRS", 7)
    assert ranker.against_new(pairs) == pytest.approx(whole, abs=0.001)
