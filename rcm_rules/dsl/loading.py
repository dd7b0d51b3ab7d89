"""Laying rule files over one another, and checking what results."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TypeVar, get_args

from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.core.resources import RULES
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.checking import Checker
from rcm_rules.dsl.dependencies import check_dependencies
from rcm_rules.dsl.faults import error, with_excerpts
from rcm_rules.dsl.imports import Layer, Source
from rcm_rules.dsl.patterns import names_of
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.dsl.scope import divided, scope_faults
from rcm_rules.dsl.stage_checking import StageChecker

D = TypeVar(
    "D",
    s.Rule,
    s.Template,
    s.Test,
    s.Words,
    s.MentionRule,
    s.RelationRule,
    s.GroupRule,
    s.NamedPath,
)

_RULES = get_args(s.AnyRule)


def shipped(lang: str) -> list[Path]:
    """The layer that comes with rcm for a language."""
    packs = (sorted((RULES / folder).glob("*.rcm")) for folder in ("common", lang))
    return [*beneath_every_model(lang), *(path for pack in packs for path in pack)]


def beneath_every_model(lang: str) -> list[Path]:
    """The relation tagger, and the rules across documents."""
    return [*stock_patterns(lang), *sorted((RULES / "link").glob("*.rcm"))]


def stock_patterns(lang: str) -> list[Path]:
    """The language's relation tagger."""
    own = sorted((RULES / lang / "relations").glob("*.rcm"))
    return sorted((RULES / "common" / "relations").glob("*.rcm")) + own if own else []


def load(layers: Sequence[Sequence[Source]]) -> RuleSet:
    """The rules in force, a later layer beating an earlier. RcmError holds every fault."""
    stack = lay(layers, trusting=True)
    if stack.faults:
        raise RcmError(*stack.faults)
    return divided(stack.ruleset())


@dataclass
class Stack:
    """Files laid over one another, faulty or not. The linter and the editor read this."""

    files: list[s.RuleFile] = field(default_factory=list)
    # The last definition of each kind and name, with its layer.
    latest: dict[tuple[type, str], tuple[s.Definition, int]] = field(default_factory=dict)
    # The layer that each counts as: an unchanged copy keeps that of its original.
    standing: dict[tuple[type, str], int] = field(default_factory=dict)
    disabled: dict[str, int] = field(default_factory=dict)  # the last layer that disables a name
    threshold: float | None = None  # the last that a file sets
    faults: list[Diagnostic] = field(default_factory=list)

    def defined(self, kind: type[D]) -> dict[str, D]:
        return {d.name: d for d, _ in self.latest.values() if isinstance(d, kind)}

    def in_force(self, kind: type[D]) -> dict[str, D]:
        return {name: d for name, d in self.defined(kind).items() if not self.is_disabled(d)}

    def is_disabled(self, definition: s.Definition) -> bool:
        name = definition.name
        layer = self.latest[type(definition), name][1]
        if (
            isinstance(definition, s.Rule | s.MentionRule)
            and definition.origin
            and not definition.pinned
        ):
            # Only a person can bring a rule back, and a mined rule goes with its template.
            return name in self.disabled or self.disabled.get(definition.origin, -1) >= layer
        if isinstance(definition, s.Part) and any((kind, name) in self.latest for kind in _RULES):
            return False
        return self.disabled.get(name, -1) >= layer

    def ruleset(self) -> RuleSet:
        rules, tests = self.in_force(s.Rule), self.in_force(s.Test)
        gone = self.defined(s.Test).keys() - tests.keys()
        templates = {
            name: replace(t, refinements=tuple(r for r in t.refinements if r.name not in gone))
            for name, t in self.in_force(s.Template).items()
        }
        mention_rules, relation_rules = self.in_force(s.MentionRule), self.in_force(s.RelationRule)
        group_rules = self.in_force(s.GroupRule)
        present = {*group_rules, *rules, *templates, *mention_rules, *relation_rules}
        staged: list[s.AnyRule] = [*mention_rules.values(), *relation_rules.values()]
        staged += group_rules.values()
        layer = {rule.name: self.standing[type(rule), rule.name] for rule in staged}
        return RuleSet(
            rules=rules,
            templates=templates,
            tests={name: test.condition for name, test in tests.items()},
            words={name: words.words for name, words in self.in_force(s.Words).items()},
            disabled=frozenset(self.disabled.keys() - present),
            layer=layer | {name: self.standing[s.Rule, name] for name in rules},
            mention_rules=mention_rules,
            relation_rules=relation_rules,
            group_rules=group_rules,
            paths={name: path.pattern for name, path in self.in_force(s.NamedPath).items()},
            threshold=self.threshold,
            stock=tuple(
                name
                for name, rule in relation_rules.items()
                if rule.place and is_stock(rule.place.path)
            ),
        )

    def statements(self) -> Iterator[s.Statement]:
        return (statement for file in self.files for statement in file.statements)

    def may_be_mined(self, name: str) -> bool:
        """Whether the miner could write a rule of this name, which `disable` then forbids."""
        return name.startswith(tuple(f"{template}_" for template in self.defined(s.Template)))


@cache
def is_stock(path: str) -> bool:
    return Path(path).parent.name == "relations" and Path(path).is_relative_to(RULES)


def lay(
    layers: Sequence[Sequence[Source]],
    unsaved: Mapping[str, s.RuleFile] | None = None,
    *,
    trusting: bool = False,
) -> Stack:
    """Like `load`, but never raises. `unsaved` stands in for files on disk, by their identity.

    `trusting` leaves the shipped rules unchecked, which saves a tenth of a second at each start.
    """
    stack = Stack()
    for number, sources in enumerate(layers):
        layer = Layer(sources, unsaved or {})
        stack.files += layer.files
        stack.faults += layer.faults
        for file in layer.files:
            _apply(stack, file, number)
    files = _doubted(stack) if trusting else stack.files
    if files or stack.faults:
        stack.faults = with_excerpts([*stack.faults, *_check(stack, files)], stack.files)
    return stack


def _apply(stack: Stack, file: s.RuleFile, layer: int) -> None:
    own: dict[tuple[type, str], s.Definition] = {}
    for statement in file.statements:
        if isinstance(statement, s.Disable):
            stack.disabled[statement.name] = layer
        elif isinstance(statement, s.Threshold):
            stack.threshold = statement.score
        elif not isinstance(statement, s.Import):
            key = type(statement), statement.name
            if key in own:
                first = own[key].place
                message = f'"{statement.name}" is already defined'
                message += f" on line {first.line}" if first else ""
                stack.faults.append(error(statement.place, "duplicate-name", message, "rename one"))
            own[key] = statement
            original = stack.latest.get(key, (None,))[0]
            if isinstance(statement, s.Words) and statement.extends:
                statement = _extended(statement, original, stack)
            if statement != original or statement.name in stack.disabled:
                stack.standing[key] = layer
            stack.latest[key] = statement, layer


def _extended(more: s.Words, original: s.Definition | None, stack: Stack) -> s.Words:
    if not isinstance(original, s.Words):
        message = f'there is no word list "{more.name}" to add to'
        hint = did_you_mean(more.name, stack.defined(s.Words)) or 'write "="'
        stack.faults.append(error(more.place, "unknown-name", message, hint))
        return more
    words = replace(original.words, words=original.words.words + more.words.words)
    return replace(more, words=words, extends=False)


def _doubted(stack: Stack) -> list[s.RuleFile]:
    """The user's files; or all, if those replace a test or path that a shipped rule may use."""
    own = [file for file in stack.files if not Path(file.path).is_relative_to(RULES)]
    paths = {file.path for file in own}
    parts = {
        statement.name
        for file in stack.files
        if file.path not in paths
        for statement in file.statements
        if isinstance(statement, s.Test | s.NamedPath)
    }
    written = (d for file in own for d in file.statements if isinstance(d, s.Test | s.NamedPath))
    return stack.files if any(d.name in parts for d in written) else own


def _with_parts(chosen: list[s.Definition], users: Sequence[s.Definition]) -> list[s.Definition]:
    """The chosen ones, and the tests and paths that they lead to."""
    parts = [user for user in users if isinstance(user, s.Test | s.NamedPath)]
    taken, added = {id(definition) for definition in chosen}, chosen
    while added and len(taken) < len(users):
        names = set[str]().union(*map(names_of, added))
        added = [part for part in parts if part.name in names and id(part) not in taken]
        taken.update(map(id, added))
    return [user for user in users if id(user) in taken]


def _check(stack: Stack, files: Sequence[s.RuleFile]) -> Iterator[Diagnostic]:
    excused = frozenset(name for file in stack.files for name in file.broken)
    checker = Checker(stack.defined(s.Test).keys(), stack.defined(s.Words).keys(), excused)
    stages = StageChecker(checker, stack.defined(s.NamedPath).keys())
    written = [name for (_, name), (d, _) in stack.latest.items() if not getattr(d, "origin", None)]
    known = excused.union(name for _, name in stack.latest)
    for statement in (statement for file in files for statement in file.statements):
        if isinstance(statement, s.Disable):
            # The name of a mined rule may outlive the rule, but a near miss is a typing error.
            name = statement.name
            unknown = name not in known and not stack.may_be_mined(name)
            if unknown and (hint := did_you_mean(name, written)):
                message = f'there is no "{name}" to disable'
                yield error(statement.place, "unknown-name", message, hint)
        elif isinstance(statement, s.Definition) and not stack.is_disabled(statement):
            yield from checker.statement(statement)
            yield from stages.statement(statement)
    users = [d for d, _ in stack.latest.values() if not stack.is_disabled(d)]
    paths = {file.path for file in files}
    own = [user for user in users if not user.place or user.place.path in paths]
    yield from check_dependencies(_with_parts(own, users))
    tests = {name: test.condition for name, test in stack.in_force(s.Test).items()}
    for user in own:
        yield from scope_faults(user, tests) if isinstance(user, s.Rule | s.Template) else ()
    yield from _still_needed(stack, users)


def _still_needed(stack: Stack, users: Sequence[s.Definition]) -> Iterator[Diagnostic]:
    parts = [d for d, _ in stack.latest.values() if isinstance(d, s.Part)]
    gone = {part.name for part in parts if stack.is_disabled(part)}
    for statement in stack.statements():
        if isinstance(statement, s.Disable) and statement.name in gone:
            needing = [user.name for user in users if statement.name in names_of(user)]
            if needing:
                message = f'"{statement.name}" is still used by {", ".join(needing[:5])}'
                hint = "disable those too, or redefine it"
                yield error(statement.place, "still-used", message, hint)
