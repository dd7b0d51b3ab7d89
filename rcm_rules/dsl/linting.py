"""Findings in rule files that load, but probably do not do what their author meant."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import regex

from rcm_rules.attributes import ATTRIBUTES
from rcm_rules.core.errors import Diagnostic, did_you_mean
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.digest import expand, is_stale
from rcm_rules.dsl.faults import warning, with_excerpts
from rcm_rules.dsl.imports import Source, identity
from rcm_rules.dsl.loading import Stack, lay
from rcm_rules.dsl.logic import can_hold
from rcm_rules.dsl.patterns import names_of, nodes_of
from rcm_rules.dsl.redundancy import redundant
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.dsl.strings import quote

if TYPE_CHECKING:
    from rcm_rules.relations.ontology import Ontology

Findings = Iterator[Diagnostic]
# Escapes, classes and groups may hold capitals that match none.
_NOT_LITERAL = regex.compile(
    r"\\[pPN]\{[^}]*\}|\\[xuU][0-9A-Fa-f]+|\\.|\[\[:\w+:\]\]|\[[^\]]*\]|\(\?P?[<=]\w+"
)
_UPPER = r"\\p\{(?:Lu|Upper\w*)\}|\[:upper:\]"
_ONLY_CAPITALS = regex.compile(rf"{_UPPER}|\[(?:{_UPPER}|\p{{Lu}}(?:-\p{{Lu}})?)+\]")


def lint(
    files: Sequence[Source],
    base: Sequence[Sequence[Source]],
    ontology: "Ontology | None" = None,
    unsaved: Mapping[str, s.RuleFile] | None = None,
) -> tuple[Stack, list[Diagnostic]]:
    """Lay `files` over `base`. Gives the errors if there are any, and else the warnings.

    A file that is part of `base` is checked where it stands.
    """
    below = {identity(source) for layer in base for source in layer}
    stack = lay([*base, [file for file in files if identity(file) not in below]], unsaved)
    if stack.faults:
        return stack, stack.faults
    given = {identity(file) for file in files}
    own = [f for f in stack.files if identity(f) in given or identity(f) not in below]
    ruleset = stack.ruleset()
    findings = [*redundant(ruleset, {file.path for file in own})]
    used = _used(stack)
    for file in own:
        for statement in file.statements:
            if isinstance(statement, s.Disable):
                findings += _idle_disable(statement, file, stack)
            elif not isinstance(statement, s.Definition) or stack.is_disabled(statement):
                continue
            elif stack.latest[type(statement), statement.name][0] is statement:
                findings += _definition(statement, ruleset, used, ontology)
            elif identity(file) not in below:
                findings += _replaced(statement, stack)
    return stack, with_excerpts(findings, stack.files)


def _used(stack: Stack) -> set[str]:
    used = {s.UNASSERTED, "word.designator"}  # the engine and the English analyser read these
    for definition, _ in stack.latest.values():
        used.update(names_of(definition))
        if isinstance(definition, s.Template):
            used.update(test.name for test in definition.refinements)
    return used


def _idle_disable(statement: s.Disable, file: s.RuleFile, stack: Stack) -> Findings:
    name, known = statement.name, {name for _, name in stack.latest}
    # Where the miner writes, `disable` may outlive the rule that it keeps out.
    mined_into = any(getattr(rule, "origin", None) for rule in file.statements)
    if name not in known and not stack.may_be_mined(name) and not mined_into:
        message = f'there is no "{name}" to disable'
        yield warning(statement.place, "unused", message, did_you_mean(name, known))


def _replaced(definition: s.Definition, stack: Stack) -> Findings:
    later = stack.latest[type(definition), definition.name][0]
    # Filling an empty list, and overriding what one imports, are what replacement is for.
    if not later.place or (isinstance(definition, s.Words) and not definition.words.words):
        return
    file = next(file for file in stack.files if file.path == later.place.path)
    if isinstance(definition, s.AnyRule) and not any(
        isinstance(statement, s.Import) for statement in file.statements
    ):
        message = f'"{definition.name}" is unused: {file.path}:{later.place.line} replaces it'
        yield warning(definition.place, "unused", message, "rename one")


def _definition(
    definition: s.Definition, ruleset: RuleSet, used: set[str], ontology: "Ontology | None"
) -> Findings:
    if isinstance(definition, s.Part) and definition.name not in used:
        kind = "word list" if isinstance(definition, s.Words) else s.keyword(definition)
        message = f'the {kind} "{definition.name}" is unused'
        yield warning(definition.place, "unused", message)
    if (
        isinstance(definition, s.Rule | s.MentionRule)
        and definition.evidence
        and is_stale(definition, ruleset)
    ):
        message = f'this evidence is stale: "{definition.name}" has changed since it was measured'
        hint = "remove the evidence, or undo the change"
        yield warning(definition.evidence.place, "stale-evidence", message, hint)
    if isinstance(definition, s.MentionRule | s.GroupRule) and not can_hold(
        expand(definition.when, ruleset)
    ):
        message = f'"{definition.name}" can never fire: its condition is impossible'
        yield warning(definition.place, "impossible", message)
    nodes = [node for node, _ in nodes_of(definition)]
    yield from (found for node in nodes if isinstance(node, s.Matches) for found in _capitals(node))
    if isinstance(definition, s.RelationRule):
        nodes.append(s.RelationIs(s.Name("relation"), definition.label, place=definition.place))
    if ontology:  # a relation rule may bring a type of its own
        own = {r.label.partition("/")[0] for r in ruleset.relation_rules.values()} - {
            *ontology.types
        }
        for node in nodes:
            if not (isinstance(node, s.RelationIs) and node.label.partition("/")[0] in own):
                yield from _labels(node, ontology)


def _capitals(node: s.Matches) -> Findings:
    folds = regex.compile(node.pattern).flags & regex.IGNORECASE or "(?i" in node.pattern
    literal = _NOT_LITERAL.sub(_capital_class, node.pattern)
    if ATTRIBUTES[node.value.name].lower_case and literal != literal.lower() and not folds:
        message = f"{node.value.name} is in lower case, so a capital in this pattern never matches"
        owner = node.value.name.rpartition(".")[0]
        hint = "write it in lower case" + f", or test {owner}.written" * (
            f"{owner}.written" in ATTRIBUTES
        )
        yield warning(node.place, "impossible", message, hint)


def _capital_class(found: regex.Match[str]) -> str:
    """ "A" for a class or escape that takes capitals and nothing else, such as [A-Z]."""
    return "A" if _ONLY_CAPITALS.fullmatch(found[0]) else ""


def _labels(node: s.Node, ontology: "Ontology") -> Findings:
    match node:
        case s.RelationIs(_, label, _) if not ontology.knows(label):
            yield _unknown(node, label, ontology.labels, ontology)
        case s.RelationIs(_, label, role) if role and ontology.is_symmetric(label):
            message = f"{quote(label)} is symmetric, so it has no direction"
            yield warning(node.place, "symmetric", message, f'remove "as {role}"')
        case s.Compare(s.Name(name), _, s.Constant(str(value))) | s.Compare(
            s.Constant(str(value)), _, s.Name(name)
        ):
            if (known := _parts(name, ontology)) and value not in known:
                yield _unknown(node, value, known, ontology)
        case s.In(s.Name(name), s.WordList(words)) if known := _parts(name, ontology):
            folded = {part.lower() for part in known}
            yield from (
                _unknown(node, w, known, ontology) for w in words if w.lower() not in folded
            )


def _parts(attribute: str, ontology: "Ontology") -> list[str]:
    if attribute.endswith(".relation.type"):
        return list(ontology.types)
    if attribute.endswith(".relation.subtype"):
        return ["", *(subtype for subtypes in ontology.types.values() for subtype in subtypes)]
    return []


def _unknown(node: s.Node, label: str, known: Sequence[str], ontology: "Ontology") -> Diagnostic:
    message = f"{quote(label)} is unknown to the ontology {ontology.name}"
    hint = did_you_mean(label, known) or did_you_mean(label.upper(), known)
    return warning(node.place, "unknown-relation", message, hint)
