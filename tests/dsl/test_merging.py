import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcm_rules.core.errors import RcmError
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.formatting import format_text
from rcm_rules.dsl.merging import merge
from rcm_rules.dsl.parser import parse

BASE = [[parse("template t: then more_likely refine with any test near = word_distance < 9")]]
A, B, C = (
    s.Rule(f"t_{name}", s.Name(name), "more_likely", 1.0, s.Evidence(8, 9), origin="t")
    for name in ("acronym", "agree", "near")
)


def mine(text, *rules):
    text, changes = merge(text, "mine.rcm", rules, BASE)
    assert merge(text, "mine.rcm", rules, BASE)[0] == text
    return text, [(change.action, change.rule) for change in changes]


def test_rules_are_added_refreshed_and_dropped():
    first, changes = mine("", A, B)
    assert changes == [("added", A.name), ("added", B.name)]
    second, changes = mine(first, replace(B, evidence=s.Evidence(20, 21)), C)
    assert changes == [("dropped", A.name), ("refreshed", B.name), ("added", C.name)]
    assert [rule.evidence.correct for rule in parse(second).statements] == [20, 8]
    assert format_text(second) == second


def test_what_a_person_wrote_is_kept():
    own = "# Mine\nrule   own: when same_head then never # as typed\n\n# Checked in May\n"
    notes = '  # why\n    then more_likely\n    example fires "[a] [b]"'
    text = own + mine("", A)[0].replace("\n    then more_likely", notes)
    refreshed, _ = mine(text, replace(A, weight=3.0))
    dropped, _ = mine(refreshed)
    for result in (refreshed, dropped):
        assert result.startswith(own) and "# why" in result and '"[a] [b]"' in result
    assert "weight 3" in refreshed
    assert [rule.name for rule in parse(dropped).statements] == ["own"]


@pytest.mark.parametrize(
    ("old", "new"),
    [("rule", "pinned rule"), ("when", "when agree and"), ("rule", f"disable {A.name}\nrule")],
)
def test_pinned_edited_and_disabled_rules_are_left_as_they_are(old, new):
    text = mine("", A)[0].replace(old, new)
    assert mine(text, replace(A, weight=3.0)) == mine(text) == (text, [("kept", A.name)])


@pytest.mark.parametrize(
    "text",
    [
        f"disable {A.name}",
        "disable t",
        "rule own: when acronym then more_likely",
        f"rule {A.name}: when same_head then never",
        "rule old from t: when acronym then more_likely disable old",
    ],
)
def test_the_miner_does_not_overrule_a_person(text):
    assert mine(text, A)[0] == text


def test_editing_a_test_makes_evidence_stale_until_the_next_run(rcm, write):
    def codes(text):
        run = rcm("check", "--json", write(text))
        return [found["code"] for found in json.loads(run.out)["diagnostics"]]

    text, _ = mine("test near = word_distance < 7\n", C)
    edited = text.replace("< 7", "< 5")
    assert (codes(text), codes(edited), codes(mine(edited, C)[0])) == ([], ["stale-evidence"], [])


def test_windows_line_ends_stay():
    text, _ = mine("# Mine\r\n", A)
    assert text.count("\n") == text.count("\r\n") > 1


def test_a_faulty_file_is_refused():
    with pytest.raises(RcmError, match=r"mine\.rcm:1:14"):
        mine("rule r: when agre then never", A)


@given(st.lists(st.lists(st.sampled_from([A, B, C]), unique=True), min_size=1, max_size=4))
def test_the_file_holds_the_last_run_whatever_came_before(runs):
    text = "# Mine\n"
    for weight, rules in enumerate(runs):
        text, _ = mine(text, *(replace(rule, weight=weight) for rule in rules))
    found = {rule.name: rule.weight for rule in parse(text).statements}
    assert found == {rule.name: len(runs) - 1 for rule in runs[-1]}
    assert text.startswith("# Mine\n") and format_text(text) == text
