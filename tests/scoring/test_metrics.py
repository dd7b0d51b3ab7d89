"""The metrics against fractions worked by hand, and against their definitions."""

from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import linear_sum_assignment

from rcm_rules.core.document import Chains, Document, Mention, Record
from rcm_rules.core.errors import RcmError
from rcm_rules.scoring import METRICS, paired_bootstrap, score, sign_test
from rcm_rules.scoring.assignment import best_matching


def record(labels, name="d"):
    """One character a mention: its entity, "?" for unknown, or "-" for no mention."""
    mentions = [Mention(str(i), i, i + 1) for i, label in enumerate(labels) if label != "-"]
    entity = {m.id: labels[m.start] for m in mentions if labels[m.start] != "?"}
    return Record(Document(name, "x" * len(labels), mentions=mentions), Chains(entity))


def scores(key, response, **options):
    return score([record(key)], [record(response)], **options)


def corpus(*documents):
    return [record(labels, f"d{i}") for i, labels in enumerate(documents)]


def test_the_key_comes_first():
    assert scores("aaa", "aab").muc == approx((1 / 2, 1, 2 / 3))


def test_every_metric_by_hand():
    found = scores("aaabbbb--", "xxyy-zzzz")
    assert found.muc[:2] == approx((2 / 5, 2 / 5))
    assert found.bcub[:2] == approx(((5 / 3 + 5 / 4) / 7, (2 + 1 + 1) / 8))
    assert found.ceafm[:2] == approx((4 / 7, 4 / 8))
    assert found.ceafe[:2] == approx((1.3 / 2, 1.3 / 3))
    assert found.blanc[:2] == approx(((2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2))
    assert found.lea[:2] == approx(((3 / 3 + 4 / 6) / 7, (2 + 4 / 6) / 8))
    assert found.conll == approx((found.muc.f1 + found.bcub.f1 + found.ceafe.f1) / 3)


def test_singletons_alone_have_no_links():
    found = scores("ab", "ab")
    assert [getattr(found, name).f1 for name in METRICS] == [0, 1, 1, 1, 1, 1]
    assert "no links" in str(found.notes[0])


def test_singletons_leave_both_sides():
    assert scores("aab-", "aa-c").conll < 1
    assert scores("aab-", "aa-c", singletons=False).conll == 1


@pytest.mark.parametrize("singletons", [True, False])
@pytest.mark.parametrize("response", ["aaab", "aabb", "aacb", "aa-b"])
def test_an_unknown_entity_counts_neither_way(response, singletons):
    assert scores("aa?b", response, singletons=singletons).conll == 1


def test_a_response_mention_without_an_entity_is_a_singleton():
    assert scores("aabc", "aa??").conll == 1


@pytest.mark.parametrize("singletons", [True, False])
def test_common_mentions_excuse_detection_but_not_a_missed_link(singletons):
    found = scores("aaaa-", "aab-a", common_mentions=True, singletons=singletons)
    assert found.muc[:2] == (1 / 2, 1)


def chains(labels):
    return [{i for i, x in enumerate(labels) if x == label} for label in set(labels) - {"-"}]


def links(entities):
    return {pair for entity in entities for pair in combinations(sorted(entity), 2)}


def lea_recall(key, response):
    def resolved(entity):
        if len(entity) == 1:
            return entity in response
        return len(links([entity]) & links(response)) / len(links([entity]))

    return sum(len(entity) * resolved(entity) for entity in key) / sum(map(len, key))


LABELS = st.text("abcd-", min_size=9, max_size=9).filter(lambda labels: labels.strip("-"))


@given(LABELS, LABELS)
def test_ceaf_and_lea_follow_their_definitions(key, response):
    found, ours, theirs = scores(key, response), chains(key), chains(response)
    orders = [
        list(zip(ours, o, strict=False)) for o in permutations(theirs + [set()] * (4 - len(theirs)))
    ]
    mentions = max(sum(len(k & r) for k, r in order) for order in orders)
    entities = max(sum(2 * len(k & r) / (len(k) + len(r)) for k, r in order) for order in orders)
    assert found.ceafm.recall == approx(mentions / sum(map(len, ours)))
    assert found.ceafe.recall == approx(entities / len(ours))
    assert found.lea.recall == approx(lea_recall(ours, theirs))


@given(LABELS, LABELS, st.booleans())
def test_swapping_the_sides_swaps_recall_and_precision(key, response, singletons):
    there = scores(key, response, singletons=singletons)
    back = scores(response, key, singletons=singletons)
    for name in set(METRICS) - {"blanc"}:
        assert getattr(there, name).recall == approx(getattr(back, name).precision)


@pytest.mark.parametrize("seed", range(5))
def test_a_large_component_gets_the_best_alignment(seed):
    random = np.random.default_rng(seed)
    matrix = (random.random((400, 300)) < 0.008) * random.integers(1, 9, (400, 300)) / 7
    cells = list(map(tuple, np.argwhere(matrix).tolist()))
    weights = [matrix[cell] for cell in cells]
    best = matrix[linear_sum_assignment(matrix, maximize=True)].sum()
    assert sum(weights[i] for i in best_matching(cells, weights)) == approx(best)


def test_a_steady_gain_is_significant():
    key = corpus(*["aaabb"] * 10)
    better, worse = score(key, key), score(key, corpus(*["aacbb", "acdbb"] * 5))
    difference, low, high, p = paired_bootstrap(better, worse)
    assert difference == approx(1 - worse.conll)
    assert 0 < low < difference < high and p < 0.01
    assert paired_bootstrap(better, worse) == (difference, low, high, p)
    assert sign_test(better, worse, "muc") == (5, 0, 0, 1 / 32)
    assert sign_test(worse, better) == (0, 5, 0, 1)


def test_gains_and_losses_that_cancel_are_not_significant():
    key = corpus(*["aaabb"] * 10)
    a, b = score(key, corpus(*["aaabb", "acdbb"] * 5)), score(key, corpus(*["acdbb", "aaabb"] * 5))
    interval = paired_bootstrap(a, b, "blanc")
    assert interval.low < 0 < interval.high and interval.p > 0.5
    assert paired_bootstrap(a, a) == (0, 0, 0, 1)


def test_too_few_documents_prove_nothing():
    assert paired_bootstrap(scores("aaa", "aaa"), scores("aaa", "aab"))[1:] == (-1, 1, 1)
    key = corpus("aaa", "aaa")
    assert paired_bootstrap(score(key, key), score(key, corpus("aab", "aab"))).p == 0.5


def test_only_scores_of_the_same_documents_are_compared():
    key = corpus("aa", "aaa")
    response = corpus("ab", "aab")
    assert paired_bootstrap(score(key, response), score(key[::-1], response)) == (0, 0, 0, 1)
    with pytest.raises(RcmError, match="same documents"):
        sign_test(score(key, key), score(key[:1], key[:1]))


@given(st.lists(st.lists(st.integers(0, 4), min_size=5, max_size=5), min_size=1, max_size=7))
def test_the_matching_is_the_heaviest_even_among_ties(rows):
    matrix = np.array(rows)
    cells = list(map(tuple, np.argwhere(matrix).tolist()))
    chosen = [cells[i] for i in best_matching(cells, [matrix[cell] for cell in cells])]
    assert len({row for row, _ in chosen}) == len({column for _, column in chosen}) == len(chosen)
    best = matrix[linear_sum_assignment(matrix, maximize=True)].sum()
    assert sum(matrix[cell] for cell in chosen) == best
