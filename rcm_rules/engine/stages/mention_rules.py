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
from rcm_rules.engine.stages.revision import redescribed, without
from rcm_rules.engine.stages.spans import crosses, fresh_ids, mention_at, trimmed
from rcm_rules.firing.compiler import Compiler
from rcm_rules.firing.matching import PatternMatcher
from rcm_rules.tables.mentions import MentionEdit, MentionTable
from rcm_rules.tables.tokens import TokenTable

STATED = "rcm:stated"  # among a mention's `extra`, the columns that an example states
FIELDS = ("type", "kind")  # of a Mention; the rest that can be set are only columns
# A rule, a mention's document and id, and the match of a regular expression around it, if any.
Hit = tuple[MentionRule, int, str, Any]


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
            (place, mention.id, *setting)
            for place, document in enumerate(analysed)
            for mention in document.mentions or ()
            if STATED in mention.extra
            for setting in mention.extra[STATED].items()
        ]
        self._redescribe({})

    def run(self) -> MentionTable:
        rules = list(self.compiler.ruleset.mention_rules.values())
        dropping = [rule for rule in rules if rule.actions[0].verb == "drop"]
        hits = self._add([rule for rule in rules if rule.adds])
        hits += [hit for r in rules if not r.adds and r not in dropping for hit in self._hits(r)]
        place = {rule.name: number for number, rule in enumerate(rules)}
        self._change(sorted(hits, key=lambda hit: place[hit[0].name]))
        self._drop(dropping, {hit[1:3] for hit in hits if hit[0].adds})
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
            yield rule, int(self.table["document"][row]), self.table.mentions[row].id, match

    def _log(self, rule: MentionRule, verb: str, place: int, *change: Mention | None) -> None:
        self.table.edits.append(MentionEdit(rule.name, verb, place, *change))

    def _add(self, rules: list[MentionRule]) -> list[Hit]:
        """Each match becomes a mention for its rule's condition to see, and stays if that holds."""
        new: dict[int, dict[tuple[int, int], Mention]] = {}
        proposed = [hit for rule in rules for hit in self._propose(rule, new)]
        if not proposed:
            return []
        old = self.table.documents
        made = {(place, m.id) for place, spans in new.items() for m in spans.values()}
        made -= {(place, m.id) for place in new for m in old[place].mentions or ()}
        self._redescribe({place: list(new[place].values()) for place, _ in made})
        row_of, holds = self._rows(), {rule.name: self._holds(rule) for rule in rules}
        hits = [hit for hit in proposed if holds[hit[0].name][row_of[hit[1:3]]]]
        for rule, place, id, _ in hits:
            mention = self.table.mentions[row_of[place, id]]
            self._log(rule, "add", place, None if (place, id) in made else mention, mention)
        added = {hit[1:3] for hit in hits}
        gone = [row_of[key] for key in made - added]
        gone += self._displaced(
            [row_of[key] for key in made & added], {row_of[key] for key in added | made}
        )
        self.table = without(self.table, sorted(set(gone)), self.language)
        return hits

    def _propose(
        self, rule: MentionRule, new: dict[int, dict[tuple[int, int], Mention]]
    ) -> Iterator[Hit]:
        assert rule.find
        spans, tokens = self.matcher.find(rule.find), self.matcher.tokens
        first, stop = tokens.covered(spans.start, spans.end)
        settings = {a.target: a.value for a in rule.actions if not GROUP.search(str(a.value))}
        ids: dict[int, Iterator[str]] = {}
        for number in np.flatnonzero(first < stop).tolist():
            place = int(tokens.document[first[number]])
            document, offset = self.table.documents[place], int(tokens.first_offset[place])
            if not document.found:
                continue
            span = int(spans.start[number]) - offset, int(spans.end[number]) - offset
            if place not in new:
                new[place] = {
                    (m.start, m.end * (m.kind != ZERO)): m for m in document.mentions or ()
                }
            if place not in ids:
                ids[place] = fresh_ids(new[place].values())
            if span not in new[place] or new[place][span].stands_for:
                kind, label = settings.get("kind"), settings.get("type")
                mention = mention_at(document, span, next(ids[place]), str(kind) if kind else None)
                heads = tokens.headed[first[number] : stop[number]]
                inside = [self.table.mentions[row].type for row in heads[heads >= 0].tolist()]
                mention.type = (
                    str(label) if label else inside[-1] if len(set(inside)) == 1 else None
                )
                new[place][span] = mention
            yield rule, place, new[place][span].id, spans.matches[number] if spans.matches else None

    def _displaced(self, rows: list[int], own: set[int]) -> Iterator[int]:
        """The found mentions that have the head of an added one, or that cross it."""
        table = self.table
        document, sentence, head = (
            table[c].tolist() for c in ("document", "sentence", "head_token")
        )
        free, whole = self._movable(), table["coordinated"]
        for row in rows:
            for step in (-1, 1):
                other = row + step
                while (
                    0 <= other < len(table)
                    and document[other] == document[row]
                    and abs(sentence[other] - sentence[row]) < 1
                ):
                    same = head[other] == head[row] and not whole[other]
                    if (
                        other not in own
                        and free[other]
                        and (same or crosses(table.mentions[other], table.mentions[row]))
                    ):
                        yield other
                    other += step

    def _movable(self) -> np.ndarray:
        """By row: the user gave neither the mention nor a relation of it."""
        table = self.table
        found = np.array([document.found for document in table.documents], bool)
        free = (found[table["document"]] | (table["stands_for"] != 0)) & ~table.equals("kind", ZERO)
        for document, rows in zip(table.documents, table.rows(), strict=True):
            if used := {arg for r in document.relations or () for arg in (r.arg1, r.arg2)}:
                free[rows] &= [table.mentions[row].id not in used for row in rows]
        return free

    def _change(self, hits: list[Hit]) -> None:
        if not hits:
            return
        row_of, free, mentions = self._rows(), self._movable(), list(self.table.mentions)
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
        fired = [(rule, row) for rule in rules for row, _ in self._fire(rule)]
        free, gone = self._movable(), set()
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
