"""Whether a key agrees with what the mention rules, relation rules and group rules did."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from rcm_rules.core.document import Document, Mention, Record, Relation, Span
from rcm_rules.core.entity_types import category
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.outcome import Outcome
from rcm_rules.engine.stages.groups import groups
from rcm_rules.engine.stages.relation_rules import RULE
from rcm_rules.relations.ontology import Ontology
from rcm_rules.study.keys import Key, matched
from rcm_rules.tables.mentions import MentionEdit


class Act(NamedTuple):
    """One firing of a rule that is not about a pair."""

    rule: str
    document: int
    spans: tuple[Span, ...]  # the mention; two arguments; or a group and its members
    agrees: bool | None  # None if the key does not say


def acts(engine: Engine, outcome: Outcome, key: Key) -> Iterator[Act]:
    table, relations = outcome.pairs.mentions, outcome.pairs.relations
    edits: list[list[MentionEdit]] = [[] for _ in table.documents]
    for edit in table.edits:
        edits[edit.document].append(edit)
    judges = list(map(_DocumentKey, key.records, table.documents, edits))
    for place, judge in enumerate(judges):
        yield from judge.mention_acts(place)
        yield from judge.relation_acts(place, relations.listed[place] if relations else (), engine)
    for group in groups(outcome, engine.compiler):
        place = int(table["document"][group.anaphor])
        mentions = [table.mentions[row] for row in (group.anaphor, *group.members)]
        yield Act(group.rule, place, tuple(map(_span, mentions)), judges[place].has_group(mentions))


def _span(mention: Mention) -> Span:
    return mention.start, mention.end


class _DocumentKey:
    def __init__(self, key: Record, document: Document, edits: list[MentionEdit]) -> None:
        self.key, self.document, self.edits = key, document, edits
        self.complete = bool(key.document.mentions) and not key.chains.partial

    @cached_property
    def theirs(self) -> dict[str, Mention]:
        """By our id, the key's mention with the same span or head. Dropped mentions count."""
        listed = {mention.id: mention for mention in self.key.document.mentions or ()}
        ours = {e.before.id: e.before for e in self.edits if e.before and e.after is None}
        ours |= {m.id: replace(m, stands_for=None) for m in self.document.mentions or ()}
        each = replace(self.key, chains=replace(self.key.chains, entity={id: id for id in listed}))
        found = matched(each, replace(self.document, mentions=list(ours.values())))
        return {own: listed[id] for own, id in found.items()}

    def mention_acts(self, place: int) -> Iterator[Act]:
        """A rule that does several things to a mention is right if the key objects to none."""
        verdicts: dict[tuple[str, str], list[bool | None]] = {}
        shown = {}
        for edit in self.edits:
            mention = edit.after or edit.before
            assert mention
            verdicts.setdefault((edit.rule, mention.id), []).append(self._agrees(edit, mention))
            shown[edit.rule, mention.id] = _span(mention)
        for (rule, id), its in verdicts.items():
            judged = [verdict for verdict in its if verdict is not None]
            yield Act(rule, place, (shown[rule, id],), all(judged) if judged else None)

    def _agrees(self, edit: MentionEdit, ours: Mention) -> bool | None:
        theirs = self.theirs.get(ours.id)
        if edit.verb in ("add", "drop"):
            return (edit.verb == "add") == bool(theirs) if theirs or self.complete else None
        if theirs is None:
            return None
        if edit.verb == "trim":
            texts = (
                self.document.text[slice(*_span(ours))],
                self.key.document.text[slice(*_span(theirs))],
            )
            return "".join(texts[0].split()) == "".join(texts[1].split())
        if edit.verb == "set type" and theirs.type and ours.type:
            alike = category(theirs.type) == category(ours.type) != "unknown"
            return alike or theirs.type.casefold() == ours.type.casefold()
        return theirs.kind == ours.kind if edit.verb == "set kind" and theirs.kind else None

    def _entity(self, id: str) -> str:
        return self.key.chains.entity.get(id, id)

    def relation_acts(
        self, place: int, relations: Sequence[Relation], engine: Engine
    ) -> Iterator[Act]:
        """A relation is judged between two of the key's mentions, if the key uses its type."""
        rename = (engine.options.mapping or engine.model.label_mapping).apply
        ontology = Ontology("", {}, frozenset(engine.model.symmetric))
        stated = [rename(relation) for relation in self.key.document.relations or ()]
        facts = {(r.label, self._entity(r.arg1), self._entity(r.arg2)) for r in stated}
        types, spans = (
            {r.type for r in stated},
            {m.id: _span(m) for m in self.document.mentions or ()},
        )
        for relation in (
            r for r in relations if self.document.relations is None and RULE in r.extra
        ):
            ends, agrees = (relation.arg1, relation.arg2), None
            if relation.type in types and all(end in self.theirs for end in ends):
                one, other = (self._entity(self.theirs[end].id) for end in ends)
                ways = [(one, other), *[(other, one)] * ontology.is_symmetric(relation.label)]
                agrees = any(
                    (label, *way) in facts
                    for way in ways
                    for label in (relation.label, relation.type)
                )
            yield Act(relation.extra[RULE], place, tuple(spans[end] for end in ends), agrees)

    def has_group(self, mentions: list[Mention]) -> bool | None:
        listed = {e.id: set(e.members) for e in self.key.chains.entities if e.members}
        if not listed or not all(mention.id in self.theirs for mention in mentions):
            return None
        own, *members = (self._entity(self.theirs[mention.id].id) for mention in mentions)
        return listed.get(own) == set(members)
