"""Laying rule files over one another, and checking what results."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.core.resources import RULES
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.checking import Checker
from rcm_rules.dsl.dependencies import check_dependencies
from rcm_rules.dsl.faults import error, with_excerpts
from rcm_rules.dsl.imports import Layer, Source
from rcm_rules.dsl.ruleset import RuleSet

D = TypeVar("D", s.Rule, s.Template, s.Test, s.Words)


def shipped(lang: str) -> list[Path]:
    """The layer that comes with rcm for a language."""
    return sorted((RULES / "common").glob("*.rcm")) + sorted((RULES / lang).glob("*.rcm"))


def load(layers: Sequence[Sequence[Source]]) -> RuleSet:
    """The rules in force, a later layer beating an earlier. RcmError holds every fault."""
    stack = lay(layers)
    if stack.faults:
        raise RcmError(*stack.faults)
    return stack.ruleset()


@dataclass
class Stack:
    """Files laid over one another, faulty or not. The linter and the editor read this."""

    files: list[s.RuleFile] = field(default_factory=list)
    # The last definition of each kind and name, with its layer.
    latest: dict[tuple[type, str], tuple[s.Definition, int]] = field(default_factory=dict)
    # The layer that each counts as: an unchanged copy keeps that of its original.
    standing: dict[tuple[type, str], int] = field(default_factory=dict)
    disabled: dict[str, int] = field(default_factory=dict)  # the last layer that disables a name
    faults: list[Diagnostic] = field(default_factory=list)

    def defined(self, kind: type[D]) -> dict[str, D]:
        return {d.name: d for d, _ in self.latest.values() if isinstance(d, kind)}

    def in_force(self, kind: type[D]) -> dict[str, D]:
        return {name: d for name, d in self.defined(kind).items() if not self.is_disabled(d)}

    def is_disabled(self, definition: s.Definition) -> bool:
        name = definition.name
        layer = self.latest[type(definition), name][1]
        if isinstance(definition, s.Rule) and definition.origin and not definition.pinned:
            # Only a person can bring a rule back, and a mined rule goes with its template.
            return name in self.disabled or self.disabled.get(definition.origin, -1) >= layer
        is_rule = (s.Rule, name) in self.latest or (s.Template, name) in self.latest
        if isinstance(definition, s.Test | s.Words) and is_rule:
            return False
        return self.disabled.get(name, -1) >= layer

    def ruleset(self) -> RuleSet:
        rules, tests = self.in_force(s.Rule), self.in_force(s.Test)
        gone = self.defined(s.Test).keys() - tests.keys()
        templates = {
            name: replace(t, refinements=tuple(r for r in t.refinements if r.name not in gone))
            for name, t in self.in_force(s.Template).items()
        }
        return RuleSet(
            rules=rules,
            templates=templates,
            tests={name: test.condition for name, test in tests.items()},
            words={name: words.words.words for name, words in self.in_force(s.Words).items()},
            disabled=frozenset(self.disabled.keys() - rules.keys() - templates.keys()),
            layer={name: self.standing[s.Rule, name] for name in rules},
        )

    def statements(self) -> Iterator[s.Statement]:
        return (statement for file in self.files for statement in file.statements)

    def may_be_mined(self, name: str) -> bool:
        """Whether the miner could write a rule of this name, which `disable` then forbids."""
        return name.startswith(tuple(f"{template}_" for template in self.defined(s.Template)))


def lay(
    layers: Sequence[Sequence[Source]], unsaved: Mapping[str, s.RuleFile] | None = None
) -> Stack:
    """Like `load`, but never raises. `unsaved` stands in for files on disk, by their identity."""
    stack = Stack()
    for number, sources in enumerate(layers):
        layer = Layer(sources, unsaved or {})
        stack.files += layer.files
        stack.faults += layer.faults
        for file in layer.files:
            _apply(stack, file, number)
    stack.faults = with_excerpts([*stack.faults, *_check(stack)], stack.files)
    return stack


def _apply(stack: Stack, file: s.RuleFile, layer: int) -> None:
    own: dict[tuple[type, str], s.Definition] = {}
    for statement in file.statements:
        if isinstance(statement, s.Disable):
            stack.disabled[statement.name] = layer
        elif not isinstance(statement, s.Import):
            key = type(statement), statement.name
            if key in own:
                first = own[key].place
                message = f'"{statement.name}" is already defined'
                message += f" on line {first.line}" if first else ""
                stack.faults.append(error(statement.place, "duplicate-name", message, "rename one"))
            own[key] = statement
            original = stack.latest.get(key, (None,))[0]
            if statement != original or statement.name in stack.disabled:
                stack.standing[key] = layer
            stack.latest[key] = statement, layer


def _check(stack: Stack) -> Iterator[Diagnostic]:
    excused = frozenset(name for file in stack.files for name in file.broken)
    checker = Checker(stack.defined(s.Test).keys(), stack.defined(s.Words).keys(), excused)
    written = [name for (_, name), (d, _) in stack.latest.items() if not getattr(d, "origin", None)]
    known = excused.union(name for _, name in stack.latest)
    for statement in stack.statements():
        if isinstance(statement, s.Disable):
            # The name of a mined rule may outlive the rule, but a near miss is a typing error.
            name = statement.name
            unknown = name not in known and not stack.may_be_mined(name)
            if unknown and (hint := did_you_mean(name, written)):
                message = f'there is no "{name}" to disable'
                yield error(statement.place, "unknown-name", message, hint)
        elif not isinstance(statement, s.Import) and not stack.is_disabled(statement):
            yield from checker.statement(statement)
    rules: list[s.Rule | s.Template] = [*stack.in_force(s.Rule).values()]
    rules += stack.in_force(s.Template).values()
    yield from check_dependencies(stack.in_force(s.Test), rules)
    yield from _still_needed(stack, [*rules, *stack.in_force(s.Test).values()])


def _still_needed(stack: Stack, users: Sequence[s.Definition]) -> Iterator[Diagnostic]:
    parts = [d for d, _ in stack.latest.values() if isinstance(d, s.Test | s.Words)]
    gone = {part.name for part in parts if stack.is_disabled(part)}
    for statement in stack.statements():
        if isinstance(statement, s.Disable) and statement.name in gone:
            needing = [
                user.name
                for user in users
                if (condition := s.condition_of(user))
                and s.Name(statement.name) in s.names(condition)
            ]
            if needing:
                message = f'"{statement.name}" is still used by {", ".join(needing[:5])}'
                hint = "disable those too, or redefine it"
                yield error(statement.place, "still-used", message, hint)
