import io
import json
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcm_rules.core.resources import RULES
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.logic import can_hold
from rcm_rules.dsl.printing import show
from rcm_rules.engine.model import Model
from rcm_rules.engine.recipe import load_recipe
from rcm_rules.languages import load_language


@pytest.fixture
def findings(rcm, write):
    def check(text, *options):
        run = rcm("check", write(text), "--json", *options)
        return [(found["line"], found["code"]) for found in json.loads(run.out)["diagnostics"]]

    return check


def test_the_shipped_rules_have_no_findings(rcm):
    run = rcm("check", RULES)
    assert (run.status, run.out) == (0, "")


def test_errors_go_to_stderr_with_a_caret(rcm, write):
    run = rcm("check", write("rule r:\n    when head_mach\n    then never\n"))
    assert (run.status, run.out) == (2, "")
    assert run.err.splitlines() == [
        'mine.rcm:2:10: there is no test or attribute "head_mach"; did you mean "head_match"?',
        "        when head_mach",
        "             ^",
        "1 error.",
    ]


def test_warnings_go_to_stdout(rcm, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"test idle = agree")))
    run = rcm("check", "-")
    assert run.status == 1
    assert run.out.startswith('<stdin>:1:6: warning: the test "idle" is unused')


def test_json_also_reports_unusable_input(rcm, write):
    write("")
    for words in (["min.rcm"], ["mine.rcm", "--model", "none"], ["mine.rcm", "--ontology", "no"]):
        run = rcm("check", "--json", *words)
        assert (run.status, json.loads(run.out)["errors"]) == (2, 1)


@pytest.mark.parametrize(
    "condition",
    [
        "agree and not agree",
        "score > 0.8 and not confident",
        'anaphor.head == "a" and anaphor.head == "b"',
        'anaphor.head in ["a"] and anaphor.head != "a"',
        'anaphor.number not in ["singular", "plural", "unknown"]',
        'relation is "A/x" and not anaphor.relation is "A"',
        'anaphor.relation is "A" and anaphor.relation is "B"',
        "antecedent.length < anaphor.length and anaphor.length <= antecedent.length",
        'anaphor.text matches "^The"',
    ],
)
def test_impossible_conditions(findings, condition):
    assert findings(f"rule r: when {condition} then never") == [(1, "impossible")]


@pytest.mark.parametrize(
    ("first", "second", "code"),
    [
        ("acronym and confident then never", "score >= 0.5 and acronym then never", "duplicate"),
        ("acronym then never", "acronym and agree then never", "subsumed"),
        ("acronym then never", "acronym and agree then always", "subsumed"),
        ('anaphor has ["a", "b"] then never', 'anaphor has ["B"] then never', "subsumed"),
        ('agree or anaphor.tag in ["x"] then never', 'anaphor.tag == "X" then never', "subsumed"),
        ('anaphor.head != "a" then never', 'anaphor.head == "b" then never', "subsumed"),
        ('anaphor.relation is "A" then never', 'relation is "A/b" then never', "subsumed"),
        ("word_distance > 9 then less_likely", "word_distance > 20 then less_likely", "subsumed"),
        ("score > 0.99 then more_likely", "score > 0.999 then more_likely weight 1", None),
        ("acronym then always", "acronym and gender_clash then never", None),
        ("acronym then always", "agree or not agree then less_likely", "constant"),
    ],
)
def test_one_rule_against_another(findings, first, second, code):
    expected = [(2, code)] if code else []
    assert findings(f"rule a: when {first}\nrule b: when {second}") == expected


def test_mined_rules_may_overlap_but_not_repeat(findings):
    conditions = ["acronym", "acronym and agree", "agree and acronym"]
    rules = [f"rule r{i} from t: when {c} then more_likely" for i, c in enumerate(conditions)]
    assert findings("\n".join(rules)) == [(3, "duplicate")]


def test_a_models_rules_stand_in_for_the_shipped_ones(findings, write):
    rules = write("test its_own = agree", "model/rules/tests.rcm")
    Model(rules.parents[1], load_language("en"), load_recipe(), parts=["rules"]).save()
    text = "rule r: when its_own\nand head_match then never"
    assert findings(text) == [(1, "unknown-name")]
    assert findings(text, "--model", "model") == [(2, "unknown-name")]


def test_unused_definitions(findings):
    text = 'words idle = ["a"]\ntest spare = agree\ndisable zzz\ntest confident = score > 0.7'
    assert findings(text) == [(1, "unused"), (2, "unused"), (3, "unused")]


def test_relation_labels_are_checked_only_against_an_ontology(findings):
    text = """rule a: when relation is "EMP-ORG/Employ-Exec" then never
        rule b: when relation is "PER-SOC/Family" as arg1 then never
        rule c: when anaphor.relation.type == "EMPORG" then less_likely"""
    assert findings(text) == []
    expected = [(1, "unknown-relation"), (2, "symmetric"), (3, "unknown-relation")]
    assert findings(text, "--ontology", "ace2004") == expected


LENGTH = s.Name("anaphor.length")
SMALL = st.recursive(
    st.sampled_from([s.Name("agree"), s.Name("acronym")])
    | st.builds(
        s.Compare,
        st.just(LENGTH),
        st.sampled_from(["==", "!=", "<", "<=", ">", ">="]),
        st.sampled_from([s.Constant(1.0), s.Constant(3.0)]),
    ),
    lambda inner: st.one_of(
        st.builds(s.Not, inner), *(st.builds(j, st.tuples(inner, inner)) for j in (s.And, s.Or))
    ),
    max_leaves=4,
)


@given(st.lists(SMALL, min_size=2, max_size=4))
def test_the_search_agrees_with_a_truth_table(parts):
    # This part of the language is also Python.
    source = show(s.And(tuple(parts))).replace(LENGTH.name, "length")
    rows = product([False, True], [False, True], range(5))
    holds = any(eval(source, {"agree": a, "acronym": b, "length": n}) for a, b, n in rows)
    assert can_hold(*parts) == holds
