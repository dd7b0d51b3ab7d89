"""Mention rules, in three rounds: add, then trim and set, then drop.

All the rules of a round see the mentions as the round before left them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rcm_rules.analysis.language import Language
from rcm_rules.core.document import Document, Mention
from rcm_rules.core.zeros import ZERO
from rcm_rules.dsl.stage_checking import GROUP
from rcm_rules.dsl.syntax import Action, MentionRule
from rcm_rules.engine.stages.additions import Hit, Proposals, displaced
from rcm_rules.engine.stages.revision import movable, redescribed, without
from rcm_rules.engine.stages.spans import mention_at, trimmed
from rcm_rules.firing.compiler import Compiler
from rcm_rules.firing.matching import PatternMatcher
from rcm_rules.tables.mentions import MentionEdit, MentionTable
from rcm_rules.tables.tokens import TokenTable

STATED = "rcm:stated"  # among a mention's `extra`, the columns that an example states
FIELDS = ("type", "kind")  # of a Mention; the rest that can be set are only columns


class MentionEditor:
    """Applies the rules to one batch. `table` is always its latest state."""

    def __init__(
        self, analysed: Sequence[Document], compiler: Compiler, language: Language
    ) -> None:
        self.analysed, self.compiler, self.language = analysed, compiler, language
        self.table = MentionTable.of(analysed, language)
        self.rounds: dict[str, MentionTable] = {}  # by rule, the table that it saw
        self._matcher: PatternMatcher | None = None
        self._settings: list[tuple[int, str, str, str]] = [  # document, id, column, value
            (place, mention.id, column, value)
            for place, document in enumerate(analysed)
            for mention in document.mentions or ()
            if STATED in mention.extra
            for column, value in mention.extra[STATED].items()
        ]
        self._redescribe({})

    def run(self) -> MentionTable:
        rules = list(self.compiler.ruleset.mention_rules.values())
        dropping = [rule for rule in rules if rule.actions[0].verb == "drop"]
        hits = self._add([rule for rule in rules if rule.adds])
        hits += [hit for r in rules if not r.adds and r not in dropping for hit in self._hits(r)]
        place = {rule.name: number for number, rule in enumerate(rules)}
        self._change(sorted(hits, key=lambda hit: place[hit.rule.name]))
        self._drop(dropping, {hit.key for hit in hits if hit.rule.adds})
        return self.table

    @property
    def matcher(self) -> PatternMatcher:
        if self._matcher is None or self._matcher.tokens.mentions is not self.table:
            self._matcher = PatternMatcher(self.compiler, TokenTable(self.table, self.language))
        return self._matcher

    def _rows(self) -> dict[tuple[int, str], int]:
        keys = zip(
            self.table["document"].tolist(), (m.id for m in self.table.mentions), strict=True
        )
        return {key: row for row, key in enumerate(keys)}

    def _holds(self, rule: MentionRule) -> np.ndarray:
        self.rounds[rule.name] = self.table
        return self.compiler(rule.when).mentions(self.table) & ~self.table.equals("kind", ZERO)

    def _fire(self, rule: MentionRule) -> Iterator[tuple[int, Any]]:
        """The rows that meet the condition and have their heads inside a match."""
        rows = np.flatnonzero(self._holds(rule))
        if rule.find is None or not len(rows):
            return ((row, None) for row in rows.tolist())
        spans, tokens = self.matcher.find(rule.find), self.matcher.tokens
        heads = tokens.head_of[rows]
        around = np.searchsorted(spans.start, tokens.end[heads]) - 1
        inside = tokens.start[heads] < np.append(spans.end, 0)[around]
        found = zip(rows[inside].tolist(), around[inside].tolist(), strict=True)
        return ((row, spans.matches[at] if spans.matches else None) for row, at in found)

    def _hits(self, rule: MentionRule) -> Iterator[Hit]:
        for row, match in self._fire(rule):
            yield Hit(rule, int(self.table["document"][row]), self.table.mentions[row].id, match)

    def _log(self, rule: MentionRule, verb: str, place: int, *change: Mention | None) -> None:
        self.table.edits.append(MentionEdit(rule.name, verb, place, *change))

    def _add(self, rules: list[MentionRule]) -> list[Hit]:
        """Each match becomes a mention for its rule's condition to see, and stays if that holds."""
        proposals = Proposals(self.matcher)
        if not (proposed := [hit for rule in rules for hit in proposals.of(rule)]):
            return []
        old, new = self.table.documents, proposals.new
        made = {(place, mention.id) for place in new for mention in new[place].values()}
        self._redescribe({i: [*(old[i].mentions or ()), *new[i].values()] for i in new})
        row_of, holds = self._rows(), {rule.name: self._holds(rule) for rule in rules}
        hits = [hit for hit in proposed if holds[hit.rule.name][row_of[hit.key]]]
        for hit in hits:
            mention = self.table.mentions[row_of[hit.key]]
            self._log(hit.rule, "add", hit.document, None if hit.key in made else mention, mention)
        added, fresh = ({row_of[key] for key in keys} for keys in ((h.key for h in hits), made))
        free = movable(self.table)
        gone = fresh | {row for row in displaced(self.table, added) if free[row]}
        self.table = without(self.table, sorted(gone - added), self.language)
        return hits

    def _change(self, hits: list[Hit]) -> None:
        if not hits:
            return
        row_of, free, mentions = self._rows(), movable(self.table), list(self.table.mentions)
        for rule, place, id, match in hits:
            row = row_of[place, id]
            for action in rule.actions:
                if action.verb == "set" or (action.verb == "trim" and free[row]):
                    mentions[row] = self._acted(rule, action, place, mentions[row], match)
        changed = {}
        for place, rows in enumerate(self.table.rows()):
            own = mentions[rows.start : rows.stop]
            if own != self.table.mentions[rows.start : rows.stop]:
                # Of two that a trim has put on one span, the one that was there stays.
                by_span = sorted(rows, key=lambda row: mentions[row] is self.table.mentions[row])
                latest = {(mentions[row].start, mentions[row].end): row for row in by_span}
                staying = set(latest.values())
                changed[place] = [mentions[row] for row in rows if row in staying or not free[row]]
        self._redescribe(changed)

    def _acted(
        self, rule: MentionRule, action: Action, place: int, mention: Mention, match: Any
    ) -> Mention:
        document = self.table.documents[place]
        if action.verb == "trim":
            after = trimmed(document, mention, action, self.compiler.ruleset)
            if after is not mention:
                self._log(rule, "trim", place, mention, after)
            return after
        value = GROUP.sub(lambda group: match[int(group[1])] or "", str(action.value)).strip()
        if not value or action.target is None:
            return mention
        after = mention
        if action.target == "type":
            after = replace(mention, type=value)
        elif action.target == "kind" and value != mention.kind:
            head = mention_at(document, (mention.start, mention.end), "", value).head
            after = replace(mention, kind=value, head=mention.head if not document.found else head)
        elif action.target not in FIELDS:
            self._settings.append(
                (place, mention.id, action.target, " ".join(value.lower().split()))
            )
        self._log(rule, f"set {action.target}", place, mention, after)
        return after

    def _set(self, row: int, column: str, value: str) -> None:
        """With what follows from it, as when a mention is first described."""
        table, code = self.table, self.table.vocabulary.code
        values = {column: value}
        if column == "category" and value != "unknown":
            values["animacy"] = "animate" if value in ("person", "animal") else "inanimate"
        if column == "gender" and value in ("male", "female"):
            values["animacy"] = "animate"
        if column != "gender" and values.get("animacy") == "inanimate":
            values["gender"] = "neuter"
        elif column != "gender" and "animacy" in values and table["gender"][row] == code("neuter"):
            values["gender"] = "unknown"
        for name, string in values.items():
            table[name][row] = code(string)

    def _drop(self, rules: list[MentionRule], added: set[tuple[int, str]]) -> None:
        if not (fired := [(rule, row) for rule in rules for row, _ in self._fire(rule)]):
            return
        free, gone = movable(self.table), set()
        for rule, row in fired:
            place, mention = int(self.table["document"][row]), self.table.mentions[row]
            if free[row] and (place, mention.id) not in added:
                self._log(rule, "drop", place, mention, None)
                gone.add(row)
        self.table = without(self.table, sorted(gone), self.language)

    def _redescribe(self, changed: dict[int, list[Mention]]) -> None:
        self.table = redescribed(self.table, changed, self.analysed, self.language)
        if self._settings:
            columns = {name: column.copy() for name, column in self.table.columns.items()}
            self.table, row_of = replace(self.table, columns=columns, memo={}), self._rows()
            for place, id, column, value in self._settings:
                if (place, id) in row_of:
                    self._set(row_of[place, id], column, value)
