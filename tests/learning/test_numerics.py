import numpy as np
import pytest
from harbours import news
from hypothesis import given
from hypothesis import strategies as st

import rcm_rules
from rcm_rules.dsl.syntax import Constant, Rule
from rcm_rules.engine.first_pass.descent import descend, gradients
from rcm_rules.engine.first_pass.examples import Examples
from rcm_rules.engine.first_pass.features import Features
from rcm_rules.engine.rescoring.fitting import Choices, fit
from rcm_rules.scoring import score
from rcm_rules.study.corpus import gather
from rcm_rules.study.reliability import Trials, wilson
from rcm_rules.study.study import Study


@pytest.fixture(scope="module")
def study():
    engine = rcm_rules.load().engine
    return Study(engine, gather(news(0, 10), engine))


def test_seven_of_ten_has_the_textbook_interval():
    assert wilson(0.7, 10) == pytest.approx((0.397, 0.892), abs=0.001)


def measure(correct, document):
    trials = Trials.of(correct, document, np.zeros_like(document))
    return trials.reliability(Rule("r", Constant(True), "more_likely"), trials)


def test_pairs_of_one_document_count_for_less_than_pairs_of_many():
    correct = np.arange(40) < 30
    spread, lumped = (measure(correct, d) for d in (np.arange(40), np.arange(40) // 10))
    assert spread[:3] == (30, 40, 40)
    assert lumped.low < spread.low - 0.2


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5)), min_size=1, max_size=40))
def test_the_interval_holds_the_estimate(pairs):
    correct, document = map(np.array, zip(*pairs, strict=True))
    found = measure(correct, document)
    assert 0 <= found.low <= found.value + 1e-9 <= found.high + 2e-9 <= 1 + 2e-9


def test_a_rules_weight_is_the_log_odds_that_the_first_pass_missed():
    """The first pass gives even odds. Where the rule fires, three pairs in four corefer."""
    truth = np.tile([1, 1, 1, 0], 500)
    sample = Choices.of(np.arange(2000), np.zeros(2000, int), np.zeros(2000), truth)
    matrix = sample.matrix([np.arange(2000)])
    assert fit(sample, matrix, [1]) == pytest.approx([np.log(3)], abs=0.01)
    assert fit(sample, matrix, [-1]) == pytest.approx([0])


@given(st.integers(0, 1000))
def test_the_rescorers_slope_is_its_losss_derivative(seed):
    random = np.random.default_rng(seed)
    anaphor, entity, truth = (random.integers(n, size=30) for n in (6, 3, 2))
    sample = Choices.of(np.sort(anaphor), entity, random.normal(size=30), truth)
    step = random.normal(size=30) * 1e-6
    loss, slope, _ = sample.loss(sample.log_odds)
    assert sample.loss(sample.log_odds + step)[0] - loss == pytest.approx(slope @ step, abs=1e-9)


def test_the_rankers_gradients_are_its_losss_derivatives(study):
    pairs = [batch.scored.pairs for batch in study.batches]
    truths = [batch.key.truth(batch.scored.pairs) for batch in study.batches]
    examples = Examples.of(Features.fit(study.tables), pairs, truths)
    anaphors = np.flatnonzero(np.diff(examples.edges))
    random = np.random.default_rng(0)
    shapes = descend(examples, anaphors[:4], 1, {"top_bias": np.zeros(32, np.float32)})
    weights = {name: array.astype(float) for name, array in shapes.items()}
    loss, slopes = gradients(weights, examples, anaphors, random, 0)
    for name, slope in slopes.items():
        moved = weights | {name: weights[name] + 1e-5 * slope}
        rise = gradients(moved, examples, anaphors, random, 0)[0] - loss
        assert rise == pytest.approx(1e-5 * (slope**2).sum(), rel=0.1), name


def test_a_study_scores_as_the_scorer_does(study):
    key = news(0, 10)
    expected = score(key, rcm_rules.load().pipe(r.document for r in key), singletons=False)
    found = study.scores(outcome.links.entity for outcome in study.decide())
    assert found.conll == pytest.approx(expected.conll)
