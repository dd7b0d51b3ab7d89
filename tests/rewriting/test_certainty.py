import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from output.marked import resolved

from rcm_rules import Result, load
from rcm_rules.core.document import Link
from rcm_rules.dsl.parser import parse
from rcm_rules.engine.alternatives import CHOICE, TRAITS, Alternatives
from rcm_rules.rewriting import Edit, Style, certainty
from rcm_rules.rewriting.calibration import by_key, fit_calibration
from rcm_rules.rewriting.edits import rewrite
from rcm_rules.rewriting.judging import judge

DOUBTFUL = "Anna met Maria. She smiled."


def chain_of(size, choices):
    traits = np.zeros(size, TRAITS)
    traits["stated"] = np.arange(size)
    return Alternatives([f"m{i}" for i in range(size)], traits, np.array(choices, CHOICE), None)


def chances(found):
    rows = certainty.shared_entity(found, np.arange(len(found.ids)))
    return {(i, j): p for i, held, row in rows for j, p in zip(held, row, strict=True) if j != i}


def test_two_ways_to_one_mention_add_up():
    found = chances(chain_of(3, [(1, 0, 0.5), (2, 0, 0.25), (2, 1, 0.5)]))
    assert found == {(1, 0): 0.5, (2, 0): 0.25 + 0.5 * 0.5, (2, 1): 0.25 * 0.5 + 0.5}


@given(st.lists(st.floats(0.5, 1, width=32), min_size=1, max_size=12))
def test_a_chain_is_as_sure_as_all_its_links_together(shares):
    found = chances(chain_of(len(shares) + 1, [(i + 1, i, s) for i, s in enumerate(shares)]))
    assert found[len(shares), 0] == pytest.approx(np.prod(shares))


def test_a_long_chain_looks_back_a_bounded_way(monkeypatch):
    monkeypatch.setattr(certainty, "_REACH", 3)
    found = chances(chain_of(9, [(i + 1, i, 0.5) for i in range(8)]))
    assert {j: p for (i, j), p in found.items() if i == 8} == {7: 1 / 2, 6: 1 / 4, 5: 1 / 8}


def test_one_weak_link_stops_all_that_follow():
    record = resolved("[Ina]1 rows. [She]1 won. [She]1 left.")
    record.chains.links = {"m1": Link("m0", 1, 1), "m2": Link("m1", 1, 1)}
    assert rewrite(record).text == "Ina rows. Ina won. Ina left."
    record.chains.links["m1"] = Link("m0", 0.6, 0.6)
    assert rewrite(record).edits == []


def test_the_cut_moves(resolver):
    result = resolver(DOUBTFUL)
    [edit] = result.rewritten(min_score=0.3).edits
    assert 0.3 < edit.score < 0.98 and result.rewritten(min_score=0.98).edits == []


def test_the_default_cut_is_the_models(resolver):
    result = resolver(DOUBTFUL)
    weighed = result.chains.alternatives
    weighed.calibration = weighed.calibration._replace(min_score=0.999)
    assert result.resolved_text() == DOUBTFUL != result.resolved_text(min_score=0.3)


def test_a_users_rule_is_certain():
    rule = 'rule maria:\n when antecedent.text == "maria" and anaphor.text == "she"\n then always\n'
    result = load(rules=parse(rule, "maria.rcm"))(DOUBTFUL)
    assert result.rewritten(min_score=1).edits == [Edit(16, 19, "Maria", (9, 14), 1.0)]


def test_a_ban_leaves_the_other_candidate():
    rule = 'rule no:\n when antecedent.text == "maria" and anaphor.text == "she"\n then never\n'
    assert load(rules=parse(rule, "no.rcm"))(DOUBTFUL).resolved_text().endswith("Anna smiled.")


def test_given_chains_are_certain():
    record = resolved("[Anna]1 met [Maria]2. [She]2 smiled. [She]2 left.")
    rewritten = load(first_pass="given")(record).rewritten(min_score=1)
    assert rewritten.text == "Anna met Maria. Maria smiled. Maria left."


def test_a_stored_result_is_not_taken_for_certain(resolver):
    stored = Result.from_dict(resolver(DOUBTFUL).to_dict())
    assert stored.resolved_text(min_score=0.98) == DOUBTFUL != stored.resolved_text(min_score=0.2)


def test_an_edit_is_judged_by_its_source(resolver):
    key = resolved("[Anna]1 met [Maria]2. [She]2's glad. It rains.")
    result = resolver(key.document.text)
    edits = [Edit(16, 21, "", source, 1) for source in ((0, 4), (9, 14))]
    edits.append(Edit(28, 30, "", (0, 4), 1))
    assert judge(key, result.document, edits) == [False, True, False]
    key.chains.partial = True
    assert judge(key, result.document, edits) == [False, True, None]


def test_calibration_learns_that_a_model_is_too_sure(resolver):
    key = resolved("[Mary Smith]1 runs a bakery. [She]2 is glad.")
    result = resolver(key.document.text)
    result.chains.alternatives.calibration = fit_calibration([by_key(key, result)] * 200, "en")
    assert rewrite(result, "en", Style(0)).edits[0].score < 0.1
