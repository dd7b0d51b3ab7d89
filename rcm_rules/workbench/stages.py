"""What the mention rules and relation rules made of one document, and why one did not fire."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from rcm_rules.core.document import Document, Mention, Span
from rcm_rules.core.heads import token_range
from rcm_rules.dsl.printing import show
from rcm_rules.dsl.syntax import MentionRule, RelationRule, StageRule
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.stages.mention_rules import MentionEditor
from rcm_rules.engine.stages.relation_rules import RULE, RelationSearch
from rcm_rules.engine.stages.staging import edited
from rcm_rules.tables.mentions import MentionEdit
from rcm_rules.tables.pairs import PairTable
from rcm_rules.workbench.explanation import StageNote
from rcm_rules.workbench.tracing import trace_mention


def span_of(mention: Mention) -> Span:
    return mention.start, mention.end


class StageExplainer:
    def __init__(self, engine: Engine, prepared: Document, pairs: PairTable) -> None:
        self.engine, self.prepared, self.table = engine, prepared, pairs.mentions
        self.text = prepared.text
        self.relations = pairs.relations.listed[0] if pairs.relations else []
        self.by_id = {mention.id: mention for mention in self.table.mentions}

    @property
    def dropped(self) -> list[Mention]:
        gone = (edit.before for edit in self.table.edits if edit.after is None)
        return list({mention.id: mention for mention in gone if mention}.values())

    def notes(self, mention: Mention, asked: Sequence[StageRule] = ()) -> tuple[StageNote, ...]:
        """What each rule did to the mention, and why each rule that was asked about did nothing."""
        notes = [*map(self._edit, self.edits_of(mention)), *self._relations(mention)]
        fired = {note.rule for note in notes}
        return (*notes, *(self.miss(rule, mention) for rule in asked if rule.name not in fired))

    def edits_of(self, mention: Mention) -> list[MentionEdit]:
        return [
            e for e in self.table.edits if mention.id in (m and m.id for m in (e.before, e.after))
        ]

    def _words(self, mention: Mention) -> str:
        return '"' + " ".join(self.text[mention.start : mention.end].split()) + '"'

    def _edit(self, edit: MentionEdit) -> StageNote:
        rule, verb = self.engine.ruleset.mention_rules[edit.rule], edit.verb
        if verb == "trim" and edit.before:
            verb = f"trimmed it from {self._words(edit.before)}"
        elif verb == "add":
            verb = "found it too" if edit.before else "added it"
        elif verb == "drop":
            verb = "dropped it"
        else:
            verb = next(show(a) for a in rule.actions if f"set {a.target}" == edit.verb)
        return StageNote(rule.name, True, verb, self._trace(rule, edit.before or edit.after)[0])

    def _relations(self, mention: Mention) -> Iterator[StageNote]:
        for relation in self.relations:
            if mention.id in (relation.arg1, relation.arg2) and RULE in relation.extra:
                one, other = (
                    self._words(self.by_id[arg]) for arg in (relation.arg1, relation.arg2)
                )
                yield StageNote(
                    relation.extra[RULE], True, f"{relation.label} ({one}, {other})", {}
                )

    @cached_property
    def _editor(self) -> MentionEditor:
        return edited([self.prepared], self.engine.model, self.engine.compiler)

    def _trace(self, rule: MentionRule, mention: Mention | None) -> tuple[dict, str | None]:
        """On the table that the rule saw. The reason is None if that lacks the mention."""
        table = self._editor.rounds.get(rule.name)
        rows = (
            []
            if table is None or mention is None
            else [
                row
                for row, m in enumerate(table.mentions)
                if m.id == mention.id or span_of(m) == span_of(mention)
            ]
        )
        if table is None or not rows:
            return {}, None
        found = trace_mention(rule.when, self.engine.compiler, table, rows[0])
        return found.values, found.reason

    def miss(self, rule: StageRule, mention: Mention, partner: Mention | None = None) -> StageNote:
        if isinstance(rule, RelationRule):
            return StageNote(rule.name, False, self._unrelated(rule, mention, partner), {})
        values, reason = self._trace(rule, mention)
        moves = all(action.verb != "set" for action in rule.actions)
        if not self.prepared.found and (rule.adds or moves):
            reason = "the mentions were given, and none is added, dropped or moved"
        elif rule.find and not self._is_found(rule, mention):
            reason = "its `find` does not match here"
        elif reason is None:
            reason = "there was no such mention when it ran"
        elif not reason and rule.actions[0].verb == "drop":
            reason = (
                "its condition holds, but a rule added the mention or a given relation needs it"
            )
        return StageNote(
            rule.name, False, reason or "its condition holds, but changes nothing", values
        )

    def _is_found(self, rule: MentionRule, mention: Mention) -> bool:
        assert rule.find
        start, end, _ = self._editor.matcher.find(rule.find)
        if rule.adds:
            return bool(((start == mention.start) & (end == mention.end)).any())
        head = mention.head or span_of(mention)
        return bool(((start < head[1]) & (end > head[0])).any())

    def _unrelated(self, rule: RelationRule, mention: Mention, partner: Mention | None) -> str:
        """The first part of the rule that fails in the mention's sentence."""
        if self.prepared.relations is not None:
            return "the relations were given, or turned off"
        search, tokens = RelationSearch(rule, self._editor.matcher), self.prepared.tokens
        assert tokens
        sentence = np.array(tokens.sentence)
        own = sentence[token_range(tokens, mention.start, mention.end)[0]]
        words = np.flatnonzero(sentence[search.word] == own)
        if not len(words):
            return "its `find` matches nothing in this sentence"
        reached = []
        for name, path in (("arg1", rule.arg1), ("arg2", rule.arg2)):
            reached.append(found := search.reach(path, words))
            if not found:
                return f'`{name}` leads from "{tokens.word[search.word[words[0]]]}" to no mention'
            words = words[np.isin(search.match[words], list(found))]
        if not (matches := reached[1].keys() - search.stopped(words)):
            return "`unless` stops it" if rule.unless else "the words are negated, or only supposed"
        mentions, match = self._editor.table.mentions, min(matches)
        one, other = (self._words(mentions[its[match][0]]) for its in reached)
        ids = {mentions[row].id for its in reached for m in matches for row in its[m]}
        if not ids >= {mention.id, (partner or mention).id}:
            return f"its paths lead to {one} and {other}"
        return f"{one} and {other} corefer, or another rule or tagger has related them"
