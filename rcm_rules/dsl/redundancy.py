"""Lints that need logic: rules that never fire, always fire, or add nothing to another."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from rcm_rules.attributes import ATTRIBUTES
from rcm_rules.core.errors import Diagnostic
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.digest import expand
from rcm_rules.dsl.faults import warning
from rcm_rules.dsl.logic import can_hold, implies
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.dsl.scope import is_across


class _Meaning(NamedTuple):
    rule: s.Rule
    layer: int
    when: s.Condition  # expanded
    joins: frozenset[str]
    # These two spare the search for most pairs of rules.
    offers: frozenset[str]  # the attributes and quoted strings in it
    needs: list[frozenset[str]]  # a rule that implies it offers something of each
    across: bool  # a rule across documents never meets one within them


def redundant(ruleset: RuleSet, paths: Collection[str]) -> Iterator[Diagnostic]:
    """Findings on the rules and templates that stand in the files at `paths`."""
    for template in ruleset.templates.values():
        if _path(template) in paths and not can_hold(expand(template.when, ruleset)):
            yield _impossible(template)
    meanings = [_meaning(rule, ruleset) for rule in ruleset.rules.values()]
    # Mined rules overlap by design, as their weights are fitted together: only twins are faults.
    twins: dict[tuple[str | None, s.Condition], list[tuple[int, _Meaning]]] = {}
    for index, this in enumerate(meanings):
        if _path(this.rule) not in paths:
            continue
        if not can_hold(this.when):
            yield _impossible(this.rule)
        elif not this.joins and not can_hold(s.Not(this.when)):
            yield warning(this.rule.place, "constant", f'"{this.rule.name}" fires on every pair')
        else:
            rivals: Iterable[tuple[int, _Meaning]] = enumerate(meanings)
            if this.rule.origin:
                rivals = twins.setdefault((_path(this.rule), this.when), [])
                rivals.append((index, this))
            findings = (
                _compare(this, other, position < index or _path(other.rule) not in paths)
                for position, other in rivals
                if other is not this
                and other.across == this.across
                and other.joins <= this.joins
                and not any(map(this.offers.isdisjoint, other.needs))
            )
            if finding := next(filter(None, findings), None):
                yield finding


def _path(node: s.Node) -> str | None:
    return node.place and node.place.path


def _impossible(rule: s.Rule | s.Template) -> Diagnostic:
    message = f'"{rule.name}" can never fire: its condition is impossible'
    return warning(rule.place, "impossible", message)


def _meaning(rule: s.Rule, ruleset: RuleSet) -> _Meaning:
    when = expand(rule.when, ruleset)
    names = frozenset(name.name for name in s.names(when))
    joins = frozenset[str]().union(*(ATTRIBUTES[name].joins for name in names))
    offers = names.union(*(_strings(node) for node, _ in s.walk(when)))
    across = is_across(rule, ruleset.tests)
    return _Meaning(rule, ruleset.layer[rule.name], when, joins, offers, _needs(when), across)


def _strings(node: s.Condition) -> frozenset[str]:
    """The strings that a leaf looks for, with a quote in front so that they sort before names."""
    found: Iterable[str] = ()
    match node:
        case s.In(_, s.WordList(words)) | s.Has(_, s.WordList(words)):
            found = words
        case s.Compare(_, _, s.Constant(str(text))) | s.Compare(s.Constant(str(text))):
            found = [text]
        case s.Matches(_, text) | s.RelationIs(_, text):
            found = [text.partition("/")[0]]
    return frozenset(f'"{text.lower()}' for text in found)


def _needs(node: s.Condition) -> list[frozenset[str]]:
    match node:
        case s.And(operands):
            return [need for operand in operands for need in _needs(operand)]
        case s.Or(operands):
            each = [_needs(operand) for operand in operands]
            rarest = (min(needs, key=sorted) for needs in each)
            return [frozenset[str]().union(*rarest)] if all(each) else []
        case s.RelationIs() | s.Matches():
            return [_strings(node)]
        case s.In(s.Name(name)) | s.Has(s.Name(name)) | s.Compare(s.Name(name), "==", s.Constant()):
            # Ruling out the rest of a closed set implies a value without naming it.
            if _strings(node) and not ATTRIBUTES[name].values:
                return [_strings(node), frozenset([name])]
    # One relation is read under several names.
    names = frozenset(name.name for name in s.names(node))
    return [names] if names and not any(ATTRIBUTES[name].joins for name in names) else []


def _compare(this: _Meaning, other: _Meaning, other_is_first: bool) -> Diagnostic | None:
    rule, rival = this.rule, other.rule
    alike = (rule.verdict, rule.heuristic) == (rival.verdict, rival.heuristic)
    place = rival.place and f"{rival.place.path}:{rival.place.line}"
    named = f'"{rival.name}"' + (f" ({place})" if place else "")
    useless = not rule.origin and _outweighs(other, this)
    if not (alike or useless) or not implies(this.when, other.when):
        return None
    if alike and this.joins == other.joins and implies(other.when, this.when):
        # A copy of a decision in a higher layer is no waste: it wins where the original loses.
        promoted = rule.decides and this.layer > other.layer
        if promoted or not (other_is_first or (rival.origin and not rule.origin)):
            return None
        message = f'"{rule.name}" is a duplicate of {named}'
        return warning(rule.place, "duplicate", message, "remove one")
    if not useless:
        return None
    message = f'"{rule.name}" is subsumed by {named}, which fires wherever it does'
    adds = alike and rule.verdict in ("more_likely", "less_likely")
    hint = "give it a weight if the two should add up" if adds else "it changes nothing"
    return warning(rule.place, "subsumed", message, hint)


def _outweighs(wide: _Meaning, narrow: _Meaning) -> bool:
    """Whether a rule is pointless, given that `wide` fires wherever it does."""
    rule, rival = narrow.rule, wide.rule
    if rule.heuristic or rival.heuristic:
        return rule.heuristic and rival.heuristic and rule.verdict == rival.verdict
    if rule.decides:
        wins = wide.layer > narrow.layer or rival.verdict in (rule.verdict, "never")
        return rival.decides and wide.layer >= narrow.layer and wins
    if rival.decides:
        return rival.verdict == "never"
    by_hand = rival.origin is None and wide.layer == narrow.layer
    return by_hand and rule.verdict == rival.verdict and rule.weight is None
