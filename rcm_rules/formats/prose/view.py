"""The prose of a text, with the place in the original of each of its characters."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from rcm_rules.core.document import Chains, Document, Original, Record, Span, Turn
from rcm_rules.core.pruning import without
from rcm_rules.formats.prose.moving import moved_chains, moved_document

R = TypeVar("R", bound=Record)
Piece = tuple[int, int, str]  # a span, and what stands for it
BREAK = "\n\n"  # between blocks; every analyser ends a sentence there


@dataclass
class Prose:
    """`text` is what the engine reads of `source`. The lists hold offsets of `source`."""

    source: str
    text: str
    starts: Sequence[int]  # by character of `text`, the span of `source` that it stands for
    ends: Sequence[int]
    markup: str | None = None
    turns: list[Turn] = field(default_factory=list)
    fixed: list[Span] = field(default_factory=list)  # read, but never to be rewritten
    code: list[Piece] = field(default_factory=list)  # inline code, which is read as one word
    escape: Callable[[str], str] = str

    @classmethod
    def of(cls, text: str) -> "Prose":
        return cls(text, text, range(len(text)), range(1, len(text) + 1))

    @property
    def is_plain(self) -> bool:
        return not (self.turns or self.fixed) and self.text == self.source

    def made_of(self, pieces: Iterable[Piece]) -> "Prose":
        """The prose that keeps only these pieces of this one's text. They come in order."""
        parts, starts, ends = [], array("i"), array("i")
        for start, end, words in pieces:
            parts.append(words)
            if len(words) == end - start:
                starts.extend(self.starts[start:end])
                ends.extend(self.ends[start:end])
            else:
                first, last = self.original(start, end)
                starts.extend([first] * len(words))
                ends.extend([last] * len(words))
        return replace(self, text="".join(parts), starts=starts, ends=ends)

    def changed(self, changes: Iterable[Piece]) -> "Prose":
        """The prose with these spans of its text replaced. They come in order."""
        listed = list(changes)
        return self.made_of(_with_the_rest(self.text, listed)) if listed else self

    def original(self, start: int, end: int) -> Span:
        """Where a span of `text` lies in `source`."""
        if start < end:
            return self.starts[start], self.ends[end - 1]
        place = self.ends[start - 1] if start else 0
        return place, place

    def place(self, start: int, end: int) -> Span:
        """Where a span of `source` lies in `text`. It is empty if none of it is prose."""
        first = bisect_right(self.ends, start)
        return first, max(first, bisect_left(self.starts, end))

    def holds_code(self, start: int, end: int) -> bool:
        return _touches(self._code, *self.original(start, end))

    def spelled(self, words: str) -> str:
        """Words of `text`, with code as it was written."""
        return re.sub(r"\bX\w*", lambda found: self._spellings.get(found[0], found[0]), words)

    def edit(self, start: int, end: int, words: str) -> Piece | None:
        """The edit of `source` that puts `words` in place of a span of `text`, if one may go there.

        An empty span inserts: after the word before it, or else before the next.
        """
        if start < end:
            near = span = self.original(start, end)
            if self.source[slice(*span)].split() != self.text[start:end].split():
                return None  # there is markup inside
        elif self.text[start - 1 : start].strip():
            near = self.original(start - 1, start)
            span = near[1], near[1]
        else:
            near = self.original(start, min(start + 1, len(self.text)))
            span = near[0], near[0]
        return None if _touches(self._fixed, *near) else (*span, self.escape(words))

    def inward(self, record: R) -> R:
        """A record of `source` as one of `text`."""
        if self.is_plain:
            return record
        return replace(
            record, document=self.document(record.document), chains=self.chains(record.chains)
        )

    def document(self, document: Document) -> Document:
        if self.is_plain:
            return document
        turns = [
            Turn(*self.place(start, end), speaker, addressee, tuple(self._near(*x) for x in labels))
            for start, end, speaker, addressee, labels in self.turns
        ]
        read, original = (
            moved_document(document, self.text, self._near),
            Original(self.source, self.starts, self.ends),
        )
        return replace(read, markup="plain", turns=turns, original=document.original or original)

    def chains(self, chains: Chains) -> Chains:
        return moved_chains(chains, self._near)

    def outward(self, result: Record, given: Document) -> Record:
        """The result on `text` as the result on the `given` document. Code is no mention."""
        if self.is_plain:
            return result
        document = moved_document(result.document, self.source, self.original)
        document.markup, document.turns = self.markup, given.turns or self.turns or None
        document.original = None
        chains = moved_chains(result.chains, self.original)
        if self.code:
            chains.entities = [
                entity._replace(
                    name=self.spelled(entity.name), aliases=tuple(map(self.spelled, entity.aliases))
                )
                for entity in chains.entities
            ]
        if not document.found:  # even the markup at the edges of given mentions stays theirs
            spans = {m.id: (m.start, m.end) for m in given.mentions or ()}
            for mention in document.mentions or ():
                mention.start, mention.end = spans[mention.id]
            return Record(document, chains)
        code = {piece[:2] for piece in self.code}
        gone = {
            m.id for m in document.mentions or () if m.start == m.end or (m.start, m.end) in code
        }
        return without(Record(document, chains), gone)

    def _near(self, start: int, end: int) -> Span:
        """Like `place`, but what is not prose gets the next character that is."""
        first, last = self.place(start, end)
        first = min(first, max(len(self.text) - 1, 0))
        return first, max(last, first + 1)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {stand_in(code): code for _, _, code in self.code}

    @cached_property
    def _code(self) -> list[int]:
        return _edges(piece[:2] for piece in self.code)

    @cached_property
    def _fixed(self) -> list[int]:
        labels = [label for turn in self.turns for label in turn.labels]
        return _edges([*self.fixed, *labels, *(piece[:2] for piece in self.code)])


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def stand_in(code: str) -> str:
    """One word for a stretch of code, which no analyser will split or take for a pronoun."""
    return "X" + "".join(filter(str.isalnum, code))[:30]


def _with_the_rest(text: str, changes: list[Piece]) -> Iterator[Piece]:
    done = 0
    for start, end, words in changes:
        yield done, start, text[done:start]
        yield start, end, words
        done = end
    yield done, len(text), text[done:]


def _edges(spans: Iterable[Span]) -> list[int]:
    """The starts and ends, in turn, of the stretches that the spans cover."""
    edges: list[int] = []
    for start, end in sorted(spans):
        if edges and start <= edges[-1]:
            edges[-1] = max(edges[-1], end)
        else:
            edges += start, end
    return edges


def _touches(edges: list[int], start: int, end: int) -> bool:
    after = bisect_right(edges, start)
    return after % 2 == 1 or (after < len(edges) and edges[after] < end)
