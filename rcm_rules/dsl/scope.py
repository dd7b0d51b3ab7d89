"""Which rules hold across documents: those that read an attribute of the collection."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from rcm_rules.attributes import ATTRIBUTES
from rcm_rules.attributes.across import SUBJECT, works_across
from rcm_rules.core.errors import Diagnostic
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.faults import error
from rcm_rules.dsl.ruleset import RuleSet

Tests = Mapping[str, s.Condition]
R = TypeVar("R", s.Rule, s.Template)
_SWAPPED = {"antecedent": "anaphor", "anaphor": "antecedent"}
_WORDS = {f"{side}.{name}" for side in _SWAPPED for name in ("text", "head")}
_BOTH_NAMED = [s.Compare(s.Name(f"{side}.kind"), "==", s.Constant("name")) for side in _SWAPPED]


def leaves(condition: s.Condition, tests: Tests) -> Iterator[s.Condition]:
    """The parts of a condition and of the tests that it uses."""
    waiting, seen = [condition], set()
    while waiting:
        for node, _ in s.walk(waiting.pop()):
            if not (isinstance(node, s.Name) and node.name in tests):
                yield node
            elif node.name not in seen:
                seen.add(node.name)
                waiting.append(tests[node.name])


def _read(condition: s.Condition, tests: Tests) -> list[s.Name]:
    parts = (part for node in leaves(condition, tests) for part in (node, *vars(node).values()))
    return [part for part in parts if isinstance(part, s.Name) and part.name in ATTRIBUTES]


def is_across(rule: s.Rule | s.Template, tests: Tests) -> bool:
    return any(ATTRIBUTES[name.name].subject == SUBJECT for name in _read(rule.when, tests))


def scope_faults(rule: s.Rule | s.Template, tests: Tests) -> Iterator[Diagnostic]:
    if not is_across(rule, tests):
        return
    refinements = rule.refinements if isinstance(rule, s.Template) else ()
    read = {n.name: n for condition in (rule.when, *refinements) for n in _read(condition, tests)}
    for name in read:
        if not works_across(name):
            message = f'"{rule.name}" is a rule across documents, where there is no {name}'
            yield error(rule.place, "type", message, "docs/linking.md lists what there is")


def divided(ruleset: RuleSet) -> RuleSet:
    """The rules within documents, with those across them as its `across`."""

    def sides(definitions: dict[str, R]) -> tuple[dict[str, R], dict[str, R]]:
        far = {name: d for name, d in definitions.items() if is_across(d, ruleset.tests)}
        return {name: d for name, d in definitions.items() if name not in far}, far

    (rules, far), (templates, far_templates) = sides(ruleset.rules), sides(ruleset.templates)
    own = (rule for name, rule in rules.items() if ruleset.layer[name] and rule.decides)
    far |= {rule.name: its for rule in own if (its := _carried_over(rule, ruleset.tests))}
    across = RuleSet(
        far, far_templates, ruleset.tests, ruleset.words, ruleset.disabled, ruleset.layer
    )
    return replace(ruleset, rules=rules, templates=templates, across=across)


def _carried_over(rule: s.Rule, tests: Tests) -> s.Rule | None:
    """A rule that tells two mentions by their words alone is true of the whole collection."""
    read = {name.name for name in _read(rule.when, tests)}
    if {name.partition(".")[0] for name in read} != _SWAPPED.keys():
        return None
    if not rule.positive:
        return rule if read <= _WORDS | _SWAPPED.keys() else None
    # "The company" is another in each document, and a loose test would join them all.
    exact = all(
        not isinstance(node, s.Not | s.Matches | s.Has) and getattr(node, "operator", "==") == "=="
        for node in leaves(rule.when, tests)
    )
    return (
        replace(rule, when=s.And((rule.when, *_BOTH_NAMED))) if exact and read <= _WORDS else None
    )


def mirrored(condition: s.Condition, tests: Tests) -> s.Condition:
    """With the antecedent and the anaphor in each other's place."""
    match condition:
        case s.Name(name) if name in tests:
            other = mirrored(tests[name], tests)
            return condition if other == tests[name] else other
        case s.Name(name):
            side, dot, rest = name.partition(".")
            return s.Name(_SWAPPED.get(side, side) + dot + rest)
        case s.Not(operand):
            return s.Not(mirrored(operand, tests))
        case s.And(operands) | s.Or(operands):
            swapped = tuple(mirrored(operand, tests) for operand in operands)
            same = set(swapped) == set(operands)
            return condition if same else replace(condition, operands=swapped)
    names = {
        field: mirrored(value, {})
        for field, value in vars(condition).items()
        if isinstance(value, s.Name) and field != "words"
    }
    return replace(condition, **names)  # type: ignore[arg-type]
