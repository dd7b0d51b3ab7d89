import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenes import clusters, over_given, scene

import rcm_rules
from rcm_rules.core.odds import CERTAIN
from rcm_rules.engine.first_pass.features import Features
from rcm_rules.engine.search.tournament import Comparisons, Tournament
from rcm_rules.engine.search.tournament_training import (
    TournamentBatch,
    _inputs,
    matches,
    train_tournament,
)
from rcm_rules.resolver import as_record

NEWS = Path(__file__).parents[2] / "examples" / "news.jsonl"


@pytest.fixture(scope="module")
def pairs():
    text = "[Ina] met [Olle] in [Lyon]. [A dog] saw [a cat]. [Mia] fed [it]. [She] thanked [him]."
    return over_given().outcome([as_record(scene(text))]).pairs


def at_random(pairs, random):
    features = Features.fit([pairs.mentions])
    compared = Comparisons(pairs, [])(np.arange(1), np.arange(1)).shape[1]
    shapes = {"bits": (2, 3, len(features.pair_features)), "words": (2, 3, features.size)}
    shapes |= {"compared": (3, compared), "score": 3}
    return Tournament(features, [], {name: random.normal(size=s) for name, s in shapes.items()})


def test_the_true_antecedent_meets_each_other_candidate(pairs):
    truth = np.where(pairs.anaphor == 7, np.isin(pairs.antecedent, (0, 5)), -1)
    true, rivals = matches(TournamentBatch(pairs, truth, np.zeros(len(pairs))))
    assert set(pairs.antecedent[true]) == {5}
    assert pairs.antecedent[rivals].tolist() == [1, 2, 3, 4, 6]


@given(st.integers(0, 10**6))
def test_rounds_across_anaphors_equal_single_matches_on_the_training_inputs(pairs, seed):
    random = np.random.default_rng(seed)
    tournament, log_odds = at_random(pairs, random), random.normal(size=len(pairs))
    weights = {
        name: array[..., :1, :] for name, array in tournament.weights.items() if array.ndim > 1
    }
    tournament.weights = {name: array.repeat(3, -2) for name, array in weights.items()}
    tournament.weights["score"] = np.ones(3)
    sides = np.concatenate([weights["bits"], weights["words"]], 2).ravel()
    vector = np.concatenate([sides, weights["compared"][0], [1]])
    rows = np.flatnonzero(random.random(len(pairs)) < 0.7)
    every = np.divmod(np.arange(len(pairs) ** 2), len(pairs))
    margins = (
        _inputs(tournament, TournamentBatch(pairs, rows, log_odds), *every) @ vector
    ).reshape(len(pairs), -1)
    expected = []
    for anaphor in np.unique(pairs.anaphor[rows]):
        winner, *challengers = rows[pairs.anaphor[rows] == anaphor][::-1]
        won = []
        for challenger in challengers:
            margin = margins[challenger, winner]
            winner, won = (challenger, [margin]) if margin > 0 else (winner, [*won, -margin])
        expected.append((winner, min(won, default=np.inf)))
    found = np.transpose(tournament.play(pairs, log_odds, rows))
    assert found == pytest.approx(np.array(expected), abs=1e-3)


def test_a_certain_candidate_plays_no_match(pairs):
    log_odds = np.where(pairs.antecedent == 0, CERTAIN, 0)
    tournament = at_random(pairs, np.random.default_rng(0))
    assert set(pairs.antecedent[tournament(pairs, log_odds, np.arange(len(pairs)))]) == {0}


def test_with_nothing_to_learn_from_the_score_decides(pairs):
    log_odds = -np.abs(pairs.antecedent - 1.0)
    tournament = train_tournament([TournamentBatch(pairs, np.zeros(len(pairs)), log_odds)])
    winners = tournament(pairs, log_odds, np.flatnonzero(pairs.anaphor > 1))
    assert set(pairs.antecedent[winners]) == {1}


def test_a_recipe_chooses_it(rcm, tmp_path):
    lines = NEWS.read_text("utf-8").splitlines()[:8]
    (tmp_path / "news.jsonl").write_text("\n".join(lines), "utf-8")
    recipe = {"search": "tournament", "first_pass": "maxent", "folds": 2, "corrections": 0}
    (tmp_path / "own.yaml").write_text(json.dumps(recipe))
    words = tmp_path / "news.jsonl", "-o", tmp_path / "model", "--recipe", tmp_path / "own.yaml"
    assert rcm("train", *words).status == 0
    resolver = rcm_rules.load(tmp_path / "model")
    assert isinstance(resolver.engine.model.search, Tournament)
    assert clusters(resolver(scene("[Ina Voss] left. [Ina Voss] ran."))) == [["Ina Voss"] * 2]
    assert clusters(resolver("")) == []
