"""Checking patterns, paths and actions: what mention rules and relation rules add."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import regex

from rcm_rules.core.errors import did_you_mean
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.checking import Checker, Faults, pattern_faults, value_faults
from rcm_rules.dsl.faults import error
from rcm_rules.dsl.patterns import parts
from rcm_rules.tables.tokens import LABELLED_MOVES, MOVES

GROUP = re.compile(r"\\([0-9])")  # in a value that is set, a group of the rule's `find`


@dataclass(frozen=True)
class StageChecker:
    checker: Checker
    paths: Collection[str]

    def statement(self, node: s.Statement) -> Faults:
        match node:
            case s.MentionRule(_, find):
                yield from self._sequence(find) if find else ()
                yield from self._actions(node)
            case s.RelationRule(_, find, arg1, arg2, unless):
                yield from self._sequence(find)
                for path in filter(None, (arg1, arg2, unless)):
                    yield from self._path(path)
            case s.NamedPath(name, pattern):
                yield from self._path(pattern)
                if name in MOVES:
                    message = f'"{name}" is a built-in name'
                    yield error(node.place, "duplicate-name", message, "give the path another name")

    def _sequence(self, node: s.Node) -> Faults:
        match node:
            case s.TextPattern(pattern):
                yield from pattern_faults(pattern, node.place)
            case s.Look(path) | (s.TokenTest() | s.WordList() as path):
                yield from self._path(path)
            case s.Move(name, labels) if labels is not None or name in MOVES or name in self.paths:
                if labels is not None or name not in self.checker.words:
                    message = '"find" takes a run of words, and this is a step of a path'
                    yield error(node.place, "type", message, 'put "with" before it')
            case s.Move(name):
                yield from self.checker.word_list(s.Name(name, place=node.place), None)
            case _:
                for part in parts(node):
                    yield from self._sequence(part)

    def _path(self, node: s.Node) -> Faults:
        match node:
            case s.TokenTest(condition):
                yield from self.checker.condition(condition)
            case s.WordList():
                yield from self.checker.word_list(node, None)
            case s.Move(name) if not (name in MOVES or name in self.paths):
                hint = did_you_mean(name, [*MOVES, *self.paths])
                hint = (
                    f"a test stands in brackets: [{name}]" if name in self.checker.tests else hint
                )
                if name not in self.checker.excused:
                    yield error(node.place, "unknown-name", f'there is no path "{name}"', hint)
            case s.Move(name, str()) if name not in LABELLED_MOVES:
                yield error(node.place, "type", "only child and parent take a dependency label")
            case _:
                for part in parts(node):
                    yield from self._path(part)

    def _actions(self, rule: s.MentionRule) -> Faults:
        for action in rule.actions:
            value, place = action.value, action.place
            if action.verb == "drop" and len(rule.actions) > 1:
                yield error(place, "action", "a rule that drops a mention does nothing else to it")
            elif action.verb == "add" and value is not None:
                hint = f'write add, set type "{value}"'
                yield error(place, "action", 'in a mention rule, "add" takes no label', hint)
            elif action.verb == "add" and rule.find is None:
                yield error(place, "action", '"add" needs a "find" that says what to add')
            elif action.verb == "trim" and isinstance(value, str):
                yield from pattern_faults(value, place)
            elif isinstance(value, s.WordList | s.Name):
                yield from self.checker.word_list(value, None)
            elif action.target and value is not None:
                yield from value_faults(action, action.target, value)
                yield from _groups(action, value, rule.find)


def _groups(action: s.Action, value: str, find: s.Node | None) -> Faults:
    if not (numbers := GROUP.findall(value)):
        return
    pattern = find.pattern if isinstance(find, s.TextPattern) else None
    if pattern is not None and any(pattern_faults(pattern, None)):
        return
    if pattern is None or int(max(numbers)) > regex.compile(pattern).groups:
        message = f'\\{max(numbers)} stands for a group that this rule\'s "find" does not have'
        yield error(action.place, "value", message)
