"""Whether conditions can hold together.

The search knows the order of numbers, closed sets of values, word lists and relation types. It
takes all else to be independent, so it may miss a contradiction but never claims a false one.
"""

import operator
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from rcm_rules.attributes import ATTRIBUTES, Type
from rcm_rules.dsl import syntax as s

_STEPS = 2000  # beyond this, the answer is "it may hold"
_OPERATORS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le}
_OPERATORS |= {">": operator.gt, ">=": operator.ge}
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


class _Fact(NamedTuple):
    subject: Any  # an attribute's name, or a whole condition of which nothing more is known
    test: str  # an operator, "in", "has" or "is"
    value: Any
    true: bool


_Goal = tuple[s.Condition, bool]


def can_hold(*conditions: s.Condition) -> bool:
    """Whether some pair could meet all of these expanded conditions."""
    branches: list[tuple[list[_Goal], dict[Any, list[_Fact]]]]
    branches = [([(condition, True) for condition in conditions], {})]
    for _ in range(_STEPS):
        if not branches:
            return False
        goals, facts = branches.pop()
        choices = _settle(goals, facts)
        if choices == []:
            return True
        if choices:
            (node, true), *rest = choices
            branches += [([*rest, (part, true)], dict(facts)) for part in s.children(node)]
    return True


def implies(narrow: s.Condition, wide: s.Condition) -> bool:
    return not can_hold(narrow, s.Not(wide))


def _settle(goals: list[_Goal], facts: dict[Any, list[_Fact]]) -> list[_Goal] | None:
    """Add to `facts` all that needs no choice. The choices that remain, or None for a clash."""
    choices = []
    while goals:
        node, true = goals.pop()
        match node:
            case s.Not(operand):
                goals.append((operand, not true))
            case s.And(operands) | s.Or(operands) if isinstance(node, s.And) == true:
                goals += [(operand, true) for operand in operands]
            case s.And() | s.Or():
                choices.append((node, true))
            case s.RelationIs(s.Name("relation"), label, role):
                sides = (s.Name(f"{side}.relation") for side in ("antecedent", "anaphor"))
                goals.append((s.And(tuple(s.RelationIs(n, label, role) for n in sides)), true))
            case s.Constant(value):
                if bool(value) != true:
                    return None
            case _:
                fact = _fact(node, true)
                facts[fact.subject] = [*facts.get(fact.subject, ()), fact]
                if not _consistent(facts[fact.subject]):
                    return None
    return sorted(choices, key=lambda choice: len(s.children(choice[0])))


def _fact(node: s.Condition, true: bool) -> _Fact:
    match node:
        case s.Name(name):
            return _Fact(name, "==", True, true)
        case s.Compare(s.Name(name), sign, s.Constant(value)):
            return _Fact(name, sign, value, true)
        case s.Compare(s.Constant(value), sign, s.Name(name)):
            return _Fact(name, _MIRRORED[sign], value, true)
        case s.Compare(s.Name(left), sign, s.Name(right)):
            # As a test of their difference, which is 0 for an attribute and itself.
            sign = sign if left <= right else _MIRRORED[sign]
            return _Fact((min(left, right), max(left, right)), sign, 0, true)
        case s.In(s.Name(name), s.WordList(words)):
            return _Fact(name, "in", frozenset(words), true)
        case s.Has(s.Name(name), s.WordList(words)):
            return _Fact(f"{name} has", "has", frozenset(words), true)
        case s.RelationIs(s.Name(name), label, role):
            return _Fact(name, "is", (label, role), true)
    return _Fact(node, "==", True, true)


def _consistent(facts: Sequence[_Fact]) -> bool:
    """Whether one attribute can meet all that is said of it."""
    held = [fact.value for fact in facts if fact.true]
    denied = [fact.value for fact in facts if not fact.true]
    if facts[0].test == "has":
        absent = frozenset().union(*denied)
        return all(words - absent for words in held)
    if facts[0].test == "is":
        alike = all(_covers(a, b[0], a[1]) or _covers(b, a[0], b[1]) for a in held for b in held)
        roles = {role for _, role in held if role}
        return alike and len(roles) < 2 and not any(_covers(d, *h) for d in denied for h in held)
    return any(all(_meets(value, fact) for fact in facts) for value in _candidates(facts))


def _covers(wide: tuple[str, str | None], label: str, role: str | None) -> bool:
    return wide[1] in (None, role) and (label == wide[0] or label.startswith(wide[0] + "/"))


class _OtherCase(str):
    """A word in some mix of capitals that no comparison names."""

    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        return False

    def __ne__(self, other: object) -> bool:
        return True


def _candidates(facts: Sequence[_Fact]) -> Iterator[Any]:
    """One value for each way in which the facts can come out."""
    subject = facts[0].subject
    attribute = ATTRIBUTES.get(subject)
    named = [fact.value for fact in facts if fact.test != "in"]
    if isinstance(subject, tuple):
        yield from (0,) if subject[0] == subject[1] else (-1, 0, 1)
    elif attribute is None or attribute.type is Type.BOOLEAN:
        yield from (True, False)
    elif attribute.type is Type.NUMBER:
        named.sort()
        yield from (float("-inf"), float("inf"), *named)
        yield from (low / 2 + high / 2 for low, high in pairwise(named))
    elif attribute.values:
        yield from attribute.values
    else:
        yield from (_OtherCase(""), *named)
        listed = (word for fact in facts if fact.test == "in" and fact.true for word in fact.value)
        yield from listed if attribute.lower_case else map(_OtherCase, listed)


def _meets(value: Any, fact: _Fact) -> bool:
    if fact.test == "in":
        return (value.lower() in fact.value) == fact.true
    return bool(_OPERATORS[fact.test](value, fact.value)) == fact.true
