"""A condition on one pair: the values that it saw, and the first test that failed.

Every answer comes from the compiled operations that resolution ran.
"""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from rcm_rules.attributes import ATTRIBUTES, Type
from rcm_rules.attributes.mention import SIDES
from rcm_rules.dsl.printing import show
from rcm_rules.dsl.syntax import And, Condition, Name, Not, Or, names
from rcm_rules.firing.compiler import Compiler, View
from rcm_rules.firing.leaves import Column, column_of, value_of
from rcm_rules.tables.mentions import MentionTable
from rcm_rules.tables.pairs import PairTable
from rcm_rules.tables.relations import Join

Values = dict[str, str | float | bool]

# What a comparison compares, where its name does not say. `same_number` needs no entry.
_COMPARED = {
    "agree": ("number", "gender", "person", "animacy"),
    "relation": ("relation",),
    "same_relation_type": ("relation",),
    "partners_corefer": ("partner.text",),
    "partners_score": ("partner.text",),
    "partners_incompatible": ("partner.text",),
    "partners_same_lemma": ("partner.lemma",),
    "text_within": ("text",),
    "acronym": ("head",),
    "head_similarity": ("lemma",),
    "names_differ": ("head",),
    "shared_name_word": ("head",),
}


class Trace(NamedTuple):
    values: Values
    failed: str | None = None  # None if the condition holds
    within: tuple[str, ...] = ()  # the named tests around the one that failed, outermost first
    reason: str = ""


def trace(condition: Condition, compiler: Compiler, pairs: PairTable, row: int) -> Trace:
    """Of several choices of relations, it follows the one that passes the most tests in a row."""
    joins = compiler(condition).joins
    view: View = pairs.join(joins) if joins else pairs
    rows = np.array([row])
    if isinstance(view, Join):
        rows = np.arange(*np.searchsorted(view.pair, [row, row + 1]))
        if not len(rows):
            return _no_relation(pairs, row, joins)
    for test, within in _conjuncts(condition, compiler, ()):
        passed = rows[compiler(test).holds(view)[rows]]
        if not len(passed):
            return Trace(
                _values(test, compiler, view.column, view.mentions, rows[0]),
                *_failure(test, within),
            )
        rows = passed
    return Trace(_values(condition, compiler, view.column, view.mentions, rows[0]))


def trace_mention(condition: Condition, compiler: Compiler, table: MentionTable, row: int) -> Trace:
    """The same for a mention rule's condition."""
    column = partial(column_of, table)
    for test, within in _conjuncts(condition, compiler, ()):
        if not compiler(test).mentions(table)[row]:
            return Trace(_values(test, compiler, column, table, row), *_failure(test, within))
    return Trace(_values(condition, compiler, column, table, row))


def _failure(test: Condition, within: tuple[str, ...]) -> tuple[str, tuple[str, ...], str]:
    return (
        show(test),
        within,
        f"`{show(test)}` is false" + "".join(f", in {name}" for name in within[::-1]),
    )


def _no_relation(pairs: PairTable, row: int, joins: frozenset[str]) -> Trace:
    for side in SIDES:
        if side in joins and row not in pairs.join(frozenset({side})).pair:
            return Trace({}, f"{side}.relation", (), f"the {side} stands in no relation")
    return Trace({}, "relation", (), "each needs a relation to some third mention")


def _conjuncts(
    condition: Condition, compiler: Compiler, within: tuple[str, ...]
) -> Iterator[tuple[Condition, tuple[str, ...]]]:
    """The tests that must all hold, in the order in which they are written."""
    match condition:
        case Name(name) if name in compiler.ruleset.tests:
            yield from _conjuncts(compiler.ruleset.tests[name], compiler, (*within, name))
        case And(operands):
            for operand in operands:
                yield from _conjuncts(operand, compiler, within)
        case Not(Or(operands)):
            for operand in operands:
                yield from _conjuncts(Not(operand), compiler, within)
        case _:
            yield condition, within


def _values(
    condition: Condition, compiler: Compiler, column: Column, table: MentionTable, row: int
) -> Values:
    values: Values = {}
    for name in _read(condition, compiler):
        value = value_of(name, column(name)[row], table.vocabulary)
        values[name] = round(value, 3) if isinstance(value, float) else value
    values.pop("relation", None)  # it stands for the two that follow it
    return values


def _read(condition: Condition, compiler: Compiler) -> Iterator[str]:
    for node in names(condition):
        if node.name in compiler.ruleset.tests:
            yield from _read(compiler.ruleset.tests[node.name], compiler)
        elif node.name in ATTRIBUTES:
            yield from _with_sources(node.name)


def _with_sources(name: str) -> Iterator[str]:
    """An attribute, and those of the two mentions from which it is computed."""
    attribute = ATTRIBUTES[name]
    yield f"{name.removesuffix('.entity')}.text" if attribute.type is Type.MENTION else name
    if attribute.type is Type.RELATION and f"{name}.role" in ATTRIBUTES:
        yield f"{name}.role"
    stem = re.sub(r"^same_|_clash$", "", name).replace("entity_", "entity.")
    for part in _COMPARED.get(name, (stem,) if stem != name else ()):
        for source in (f"{side}.{part}" for side in SIDES):
            if source in ATTRIBUTES:
                yield from _with_sources(source)
