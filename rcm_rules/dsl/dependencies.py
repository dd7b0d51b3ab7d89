"""Checks that follow tests into the tests they use: cycles, size, and a heuristic's reach."""

from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from rcm_rules.attributes import ATTRIBUTES
from rcm_rules.core.errors import Diagnostic
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.faults import error

MAX_EXPANDED_SIZE = 10_000
MAX_EXPANDED_DEPTH = 100


class _Expansion(NamedTuple):
    size: int = 1
    depth: int = 0
    late: str | None = None  # an attribute in it that exists only after the first pass


def check_dependencies(
    tests: Mapping[str, s.Test], rules: Iterable[s.Rule | s.Template]
) -> Iterator[Diagnostic]:
    uses = {
        name: [
            n.name for n, _ in s.walk(test.condition) if isinstance(n, s.Name) and n.name in tests
        ]
        for name, test in tests.items()
    }
    while cycle := _cycle(uses):
        message = f'the test "{cycle[0]}" uses itself: {" -> ".join(cycle)}'
        hint = "to build on a test of another file, give yours a new name" * (len(cycle) == 2)
        yield error(tests[cycle[0]].place, "cycle", message, hint or None)
        uses[cycle[0]] = []
    measured: dict[str, _Expansion] = {}
    for name in TopologicalSorter(uses).static_order():
        measured[name] = _measure(tests[name].condition, measured)
        if fault := _too_large(tests[name], measured[name]):
            yield fault
            measured[name] = _Expansion()  # so that its users are not reported as well
    for rule in rules:
        if fault := _too_large(rule, _measure(rule.when, measured)):
            yield fault
        if isinstance(rule, s.Rule) and rule.heuristic:
            yield from _out_of_reach(rule, measured)


def _cycle(uses: Mapping[str, list[str]]) -> list[str]:
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as found:
        return list(reversed(found.args[1]))
    return []


def _late(name: str, measured: Mapping[str, _Expansion]) -> str | None:
    if name in ATTRIBUTES:
        return name if ATTRIBUTES[name].after_first_pass else None
    return measured.get(name, _Expansion()).late


def _measure(condition: s.Condition, measured: Mapping[str, _Expansion]) -> _Expansion:
    size = deepest = 0
    for node, depth in s.walk(condition):
        inner = measured.get(node.name, _Expansion()) if isinstance(node, s.Name) else _Expansion()
        size, deepest = size + inner.size, max(deepest, depth + inner.depth)
    late = (_late(name.name, measured) for name in s.names(condition))
    return _Expansion(size, deepest, next(filter(None, late), None))


def _too_large(definition: s.Definition, expansion: _Expansion) -> Diagnostic | None:
    start = f'with its tests written out, "{definition.name}"'
    if expansion.size > MAX_EXPANDED_SIZE:
        message = f"{start} has more than {MAX_EXPANDED_SIZE:,} parts"
        return error(definition.place, "limit", message, "use a word list, or split it")
    if expansion.depth > MAX_EXPANDED_DEPTH:
        message = f"{start} is nested more than {MAX_EXPANDED_DEPTH} deep"
        return error(definition.place, "limit", message, "flatten it")
    return None


def _out_of_reach(rule: s.Rule, measured: Mapping[str, _Expansion]) -> Iterator[Diagnostic]:
    for name in s.names(rule.when):
        if late := _late(name.name, measured):
            through = "" if late == name.name else f" (in {name.name})"
            message = f"a heuristic is part of the first pass, but {late}{through} comes after it"
            yield error(name.place, "too-early", message, 'remove "heuristic"')
