"""Compiled rules against an evaluator that takes one pair and one choice of relations at a time."""

import operator
import re
from functools import cache
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import conditions

import rcm_rules
from rcm_rules.attributes import ATTRIBUTES, Type
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.firing.compiler import Compiler
from rcm_rules.resolver import as_record
from rcm_rules.workbench.tracing import trace

SIDES = ("antecedent", "anaphor")
SIGNS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
PER_RELATION = (
    *("same_relation", "same_relation_type", "same_partner"),
    *("partners_corefer", "partners_same_lemma", "relation"),
)
# The evaluator works out each attribute of a join for itself, and these are those that it knows.
RELATIONAL = [
    name
    for name, attribute in ATTRIBUTES.items()
    if name in PER_RELATION or (attribute.learned and attribute.joins and name.startswith(SIDES))
]
PLAIN = [
    name for name, attribute in ATTRIBUTES.items() if attribute.learned and not attribute.joins
]
FEW = ["same_head", "agree", "anaphor.kind", "antecedent.text", "anaphor", "sentence_distance"]
FEW += [n for n in RELATIONAL if ".partner." not in n or n.endswith((".head", ".kind"))]


class Naive:
    def __init__(self, pairs):
        self.pairs, self.strings = pairs, pairs.mentions.vocabulary
        table = pairs.relations
        self.edges = {}
        for i, mention in enumerate(table.mention.tolist()):
            edge = {
                name: self.strings.strings[getattr(table, name)[i]]
                for name in ("type", "subtype", "label", "role")
            }
            edge |= {"partner": int(table.partner[i]), "inherited": bool(table.inherited[i])}
            self.edges.setdefault(mention, []).append(edge)
        self.ends = list(zip(pairs.antecedent.tolist(), pairs.anaphor.tolist(), strict=True))
        self.column = cache(self._column)

    def _column(self, name):
        attribute = ATTRIBUTES[name]
        values = attribute.compute(self.pairs.mentions if attribute.owner else self.pairs)
        if attribute.type in (Type.BOOLEAN, Type.NUMBER):
            return values.tolist()
        return [self.strings.strings[code] for code in values.tolist()]

    def rows(self, condition):
        sides = {side for name in s.names(condition) for side in ATTRIBUTES[name.name].joins}
        return [
            row
            for row in range(len(self.ends))
            if any(self.holds(condition, row, choice) for choice in self.choices(row, sides))
        ]

    def choices(self, row, sides):
        left, right = self.ends[row]
        lefts = self.edges.get(left, []) if "antecedent" in sides else [None]
        own = [edge for edge in self.edges.get(right, []) if not edge["inherited"]]
        for one, other in product(lefts, own if "anaphor" in sides else [None]):
            if not (one and other and (one["partner"] == right or other["partner"] == left)):
                yield {"antecedent": one, "anaphor": other}

    def value(self, term, row, choice):
        if isinstance(term, s.Constant):
            return term.value
        attribute = ATTRIBUTES[term.name]
        side, *path = term.name.split(".")
        if attribute.owner in SIDES:
            return self.column(term.name)[self.ends[row][SIDES.index(side)]]
        if attribute.owner:
            return self.column(term.name)[choice[side]["partner"]]
        if not attribute.joins:
            return self.column(term.name)[row]
        return choice[side][path[-1]] if path else self.of_both(term.name, *choice.values())

    def of_both(self, name, one, other):
        if name.startswith("same_relation"):
            key = "label" if name == "same_relation" else "type"
            return one[key] == other[key] and one["role"] == other["role"]
        keys = {
            "same_partner": range(len(self.pairs.mentions)),
            "partners_corefer": self.pairs.first_pass.entity,
            "partners_same_lemma": self.column("anaphor.lemma"),
        }[name]
        return keys[one["partner"]] == keys[other["partner"]]

    def holds(self, node, *at):
        match node:
            case s.Not(operand):
                return not self.holds(operand, *at)
            case s.And(operands):
                return all(self.holds(operand, *at) for operand in operands)
            case s.Or(operands):
                return any(self.holds(operand, *at) for operand in operands)
            case s.Compare(left, sign, right):
                return getattr(operator, SIGNS[sign])(self.value(left, *at), self.value(right, *at))
            case s.In(name, s.WordList(words)):
                return self.value(name, *at).lower() in [word.lower() for word in words]
            case s.Has(name, s.WordList(words)):
                return any(f" {word} " in f" {self.value(name, *at)} " for word in words)
            case s.Matches(name, pattern):
                return bool(re.search(pattern, self.value(name, *at)))
            case s.RelationIs(s.Name(name), label, role):
                sides = SIDES if name == "relation" else name.split(".")[:1]
                return all(
                    label in (edge["label"], edge["type"])
                    and (not role or edge["role"] in (role, "either"))
                    for edge in (at[1][side] for side in sides)
                )
        return self.value(node, *at)


@pytest.fixture(scope="module")
def naive(news):
    return Naive(rcm_rules.load().outcome([as_record(data) for data in news[:2]]).pairs)


@pytest.fixture(scope="module")
def compiler():
    """One for all conditions, so that work shared between rules is put to the test."""
    return Compiler()


def test_the_sample_has_the_cases_that_a_join_must_handle(naive):
    edges = [edge for found in naive.edges.values() for edge in found]
    assert any(len(found) > 1 for found in naive.edges.values())
    assert {edge["inherited"] for edge in edges} == {True, False}
    both = s.And((s.Name("same_relation"), s.Name("partners_corefer")))
    assert 0 < len(naive.rows(both)) < len(naive.rows(s.Name("same_relation")))


@pytest.mark.parametrize("attributes", [PLAIN, PLAIN + RELATIONAL, FEW], ids=["pair", "all", "few"])
@settings(max_examples=40)
@given(data=st.data())
def test_compiled_conditions_agree_with_the_naive_evaluator(naive, compiler, attributes, data):
    condition = data.draw(conditions(attributes))
    assert compiler(condition).pairs(naive.pairs).tolist() == naive.rows(condition)


@settings(max_examples=25)
@given(conditions(FEW, max_leaves=4), conditions(FEW, max_leaves=4))
def test_a_named_test_is_its_condition_written_out(naive, named, other):
    compiler = Compiler(RuleSet(tests={"t": named}))
    fired = compiler(s.And((other, s.Not(s.Name("t"))))).pairs(naive.pairs)
    assert fired.tolist() == naive.rows(s.And((other, s.Not(named))))


@settings(max_examples=25)
@given(conditions(FEW, max_leaves=5))
def test_a_trace_finds_a_failed_test_exactly_where_the_rule_is_silent(naive, compiler, condition):
    fired = compiler(condition).pairs(naive.pairs).tolist()
    for row in [*fired[:5], *range(0, len(naive.pairs), 29)]:
        assert (trace(condition, compiler, naive.pairs, row).failed is None) == (row in fired)
