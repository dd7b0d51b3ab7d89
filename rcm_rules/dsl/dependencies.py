"""Checks that follow tests and paths into those they use: cycles, size, and a rule's reach."""

from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from rcm_rules.attributes import ATTRIBUTES
from rcm_rules.core.errors import Diagnostic
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.faults import error
from rcm_rules.dsl.patterns import nodes_of

MAX_EXPANDED_SIZE = 10_000
MAX_EXPANDED_DEPTH = 100
_Key = tuple[type, str]  # a test is used by a Name, and a path by a Move
_SUBJECTS = {"pair": "a pair of mentions", "mention": "one mention", "token": "one word"}
_HINTS = {
    "pair": "write anaphor or antecedent",
    "mention": "write mention",
    "token": "write token or mention",
}


class _Expansion(NamedTuple):
    size: int = 1
    depth: int = 0


def check_dependencies(definitions: Sequence[s.Definition]) -> Iterator[Diagnostic]:
    named: dict[_Key, s.Definition] = {
        (s.Name if isinstance(d, s.Test) else s.Move, d.name): d
        for d in definitions
        if isinstance(d, s.Test | s.NamedPath)
    }
    uses = {
        key: [used for node, _ in nodes_of(d) if (used := _key(node)) in named]
        for key, d in named.items()
    }
    while cycle := _cycle(uses):
        first, names = named[cycle[0]], [name for _, name in cycle]
        kind = s.keyword(first)
        message = f'the {kind} "{names[0]}" uses itself: {" -> ".join(names)}'
        hint = f"to build on a {kind} of another file, give yours a new name" * (len(cycle) == 2)
        yield error(first.place, "cycle", message, hint or None)
        uses[cycle[0]] = []
    measured: dict[_Key, _Expansion] = {}
    read: dict[str, dict[str, str]] = {}
    for key in TopologicalSorter(uses).static_order():
        measured[key] = _measure(named[key], measured)
        if fault := _too_large(named[key], measured[key]):
            yield fault
            measured[key] = _Expansion()  # so that its users are not reported as well
        if isinstance(test := named[key], s.Test):
            each = [_reads(name.name, read) for name in s.names(test.condition)]
            read[test.name] = {sort: name for its in reversed(each) for sort, name in its.items()}
    for definition in definitions:
        if isinstance(definition, s.AnyRule) and (
            fault := _too_large(definition, _measure(definition, measured))
        ):
            yield fault
        yield from _out_of_reach(definition, read)


def _key(node: s.Node) -> _Key:
    return type(node), getattr(node, "name", "")


def _cycle(uses: Mapping[_Key, list[_Key]]) -> list[_Key]:
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as found:
        return list(reversed(found.args[1]))
    return []


def _reads(name: str, read: Mapping[str, dict[str, str]]) -> dict[str, str]:
    """For each subject, and for "late", an attribute of that sort that the name stands for."""
    if name in read or name not in ATTRIBUTES:
        return read.get(name, {})
    attribute = ATTRIBUTES[name]
    return dict.fromkeys([attribute.subject, *["late"] * attribute.after_first_pass], name)


def _measure(definition: s.Definition, measured: Mapping[_Key, _Expansion]) -> _Expansion:
    size = deepest = 0
    for node, depth in nodes_of(definition):
        inner = measured.get(_key(node), (1, 0))
        # However often a path passes a test, that test is worked out once.
        once = isinstance(node, s.Name) and isinstance(definition, s.NamedPath | s.RelationRule)
        size, deepest = size + (1 if once else inner[0]), max(deepest, depth + inner[1])
    return _Expansion(size, deepest)


def _too_large(definition: s.Definition, expansion: _Expansion) -> Diagnostic | None:
    start = f'with its tests written out, "{definition.name}"'
    if expansion.size > MAX_EXPANDED_SIZE:
        message = f"{start} has more than {MAX_EXPANDED_SIZE:,} parts"
        return error(definition.place, "limit", message, "use a word list, or split it")
    if expansion.depth > MAX_EXPANDED_DEPTH:
        message = f"{start} is nested more than {MAX_EXPANDED_DEPTH} deep"
        return error(definition.place, "limit", message, "flatten it")
    return None


def _uses(definition: s.Definition) -> Iterator[tuple[s.Name, tuple[str, ...]]]:
    """Each name in a rule or path, with the subjects that it can be about where it stands."""
    if isinstance(definition, s.Rule | s.Template | s.GroupRule):
        refinements = definition.refinements if isinstance(definition, s.Template) else ()
        yield from ((name, ("pair",)) for name in (*s.names(definition.when), *refinements))
    elif not isinstance(definition, s.Test):
        if isinstance(definition, s.MentionRule):
            yield from ((name, ("mention",)) for name in s.names(definition.when))
        for node, _ in nodes_of(definition):
            if isinstance(node, s.TokenTest):
                yield from ((name, ("token", "mention")) for name in s.names(node.condition))


def _out_of_reach(rule: s.Definition, read: Mapping[str, dict[str, str]]) -> Iterator[Diagnostic]:
    for name, subjects in _uses(rule):
        for sort, attribute in _reads(name.name, read).items():
            what = attribute + ("" if attribute == name.name else f" (in {name.name})")
            if sort == "late" and isinstance(rule, s.Rule) and rule.heuristic:
                message = f"a heuristic is part of the first pass, but {what} comes after it"
                yield error(name.place, "too-early", message, 'remove "heuristic"')
            elif sort in _SUBJECTS and sort not in subjects:
                message = f"this condition is about {_SUBJECTS[subjects[0]]}, but {what} is about"
                yield error(name.place, "type", f"{message} {_SUBJECTS[sort]}", _HINTS[subjects[0]])
