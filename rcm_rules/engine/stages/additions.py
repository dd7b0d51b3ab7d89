"""The mentions that rules propose, and the found ones whose place they take."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from rcm_rules.core.document import Mention, Span
from rcm_rules.core.zeros import ZERO
from rcm_rules.dsl.stage_checking import GROUP
from rcm_rules.dsl.syntax import MentionRule
from rcm_rules.engine.stages.spans import crosses, fresh_ids, mention_at
from rcm_rules.firing.matching import PatternMatcher
from rcm_rules.tables.mentions import MentionTable


class Hit(NamedTuple):
    """A rule's firing on a mention, whose row changes from one table to the next."""

    rule: MentionRule
    document: int
    id: str
    match: Any  # of the regular expression that found it, if one did

    @property
    def key(self) -> tuple[int, str]:
        return self.document, self.id


class Proposals:
    def __init__(self, matcher: PatternMatcher) -> None:
        self.matcher, self.table = matcher, matcher.tokens.mentions
        self.new: dict[int, dict[Span, Mention]] = {}  # by document
        self._found: dict[int, dict[Span, Mention]] = {}
        self._ids: dict[int, Iterator[str]] = {}

    def of(self, rule: MentionRule) -> Iterator[Hit]:
        assert rule.find
        spans, tokens = self.matcher.find(rule.find), self.matcher.tokens
        first, stop = tokens.covered(spans.start, spans.end)
        fixed = {
            a.target: a.value
            for a in rule.actions
            if isinstance(a.value, str) and not GROUP.search(a.value)
        }
        for number in np.flatnonzero(first < stop).tolist():
            place = int(tokens.document[first[number]])
            if self.table.documents[place].found:
                offset = int(tokens.first_offset[place])
                span = int(spans.start[number]) - offset, int(spans.end[number]) - offset
                label = fixed.get("type") or self._type(tokens.headed[first[number] : stop[number]])
                mention = self._at(place, span, fixed.get("kind"), label)
                yield Hit(rule, place, mention.id, spans.matches[number] if spans.matches else None)

    def _type(self, rows: np.ndarray) -> str | None:
        """That of the found mentions whose heads it covers, if they agree."""
        types = {self.table.mentions[row].type for row in rows.tolist() if row >= 0}
        return types.pop() if len(types) == 1 else None

    def _at(self, place: int, span: Span, kind: str | None, label: str | None) -> Mention:
        document = self.table.documents[place]
        if place not in self._found:
            real = (m for m in document.mentions or () if m.kind != ZERO and not m.stands_for)
            self._found[place] = {(m.start, m.end): m for m in real}
            self._ids[place] = fresh_ids(document.mentions or ())
        if earlier := self.new.get(place, {}).get(span):
            return earlier
        mention, found = mention_at(document, span, "", kind), self._found[place].get(span)
        # "TCK-12" may have been found with the head "TCK", which all tickets share.
        if found and (mention.kind != "name" or (found.kind, found.head) == ("name", mention.head)):
            return found
        mention = replace(mention, id=next(self._ids[place]), type=label)
        if found:
            mention.type, mention.extra = label or found.type, found.extra
        self.new.setdefault(place, {})[span] = mention
        return mention


def displaced(table: MentionTable, added: Collection[int]) -> Iterator[int]:
    """The rows that have the head of an added one, cross it, or are a piece of its one word."""
    document, sentence, head = (table[c].tolist() for c in ("document", "sentence", "head_token"))
    whole, mentions = table["coordinated"].tolist(), table.mentions
    for row in added:
        own = mentions[row]
        unspaced = len(table.documents[document[row]].text[own.start : own.end].split()) == 1
        for near in (range(row - 1, -1, -1), range(row + 1, len(table))):
            for other in near:
                if (document[other], sentence[other]) != (document[row], sentence[row]):
                    break
                its = mentions[other]
                inside = own.start <= its.start and its.end <= own.end
                twin = (own.start, own.end) == (its.start, its.end)
                same_head = head[other] == head[row] and not whole[other]
                if same_head or twin or (inside and unspaced) or crosses(own, its):
                    yield other
