"""Patterns over words and dependencies, run from all their starting points at once."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rcm_rules.core.columns import distinct, pack, ranges, unpack
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.pieces import piece_spans, pieces
from rcm_rules.dsl import syntax as s
from rcm_rules.firing.compiler import Compiler
from rcm_rules.firing.leaves import MATCH_SECONDS
from rcm_rules.tables.tokens import TokenTable

MOST_REPEATS = 40
_CHARACTERS_A_SECOND = 100_000  # a regular expression has this much longer on a long text
_NONE = np.zeros(0, np.int64)
# Each walk's origin, and the word that it has come to.
Walks = tuple[np.ndarray, np.ndarray]


class Spans(NamedTuple):
    """In the offsets of a token table, in order, and with no overlap."""

    start: np.ndarray
    end: np.ndarray
    matches: Sequence[Any] = ()  # of a regular expression, for its groups


class _Arcs:
    """Where a move leads from each word."""

    def __init__(self, source: np.ndarray, target: np.ndarray, size: int) -> None:
        self.counts = np.bincount(source, minlength=size)
        self.single = self.counts.max(initial=0) <= 1
        if self.single:
            self.target = np.full(size, -1)
            self.target[source] = target
        else:
            self.target = target[source.argsort(kind="stable")]
            self.ends = self.counts.cumsum()

    def follow(self, origin: np.ndarray, word: np.ndarray) -> Walks:
        if self.single:
            to = self.target[word]
            kept = (to >= 0).nonzero()[0]
            return origin[kept], to[kept]
        counts = self.counts[word]
        shift = (self.ends[word] - counts.cumsum()).repeat(counts)
        return origin.repeat(counts), self.target[shift + np.arange(len(shift))]


class PatternMatcher:
    def __init__(self, compiler: Compiler, tokens: TokenTable) -> None:
        self.compiler, self.tokens = compiler, tokens
        self._moves: dict[tuple[str, str | None], _Arcs] = {}

    def find(self, pattern: s.Pattern | s.TextPattern) -> Spans:
        """The matches from left to right, each as long as it can be."""
        tokens = self.tokens
        if isinstance(pattern, s.TextPattern):
            return self._search(pattern)
        if isinstance(pattern, s.WordList | s.Move):  # with no regard to where words end
            return _leftmost(*self._phrases(pattern))
        if (words := self._single(pattern)) is not None:
            return Spans(tokens.start[words], tokens.end[words])
        every = np.arange(len(tokens))
        first, last = self._walk(pattern, (every, every - 1), taking=True)
        return _leftmost(tokens.start[first[first <= last]], tokens.end[last[first <= last]])

    def words(self, pattern: s.Pattern | s.TextPattern) -> Walks:
        """The words of all the matches, each with the number of its match."""
        if (words := self._single(pattern)) is not None:
            return np.arange(len(words)), words
        first, stop = self.tokens.covered(*self.find(pattern)[:2])
        counts = np.maximum(stop - first, 0)
        return np.repeat(np.arange(len(first)), counts), ranges(first, counts)

    def _single(self, pattern: s.Pattern | s.TextPattern) -> np.ndarray | None:
        """The matches of a pattern that takes one word. Most do, and need no search."""
        test, *looks = pattern.parts if isinstance(pattern, s.Steps) else [pattern]
        if not isinstance(test, s.TokenTest) or not all(isinstance(x, s.Look) for x in looks):
            return None
        words = self._test(test).nonzero()[0]
        return self._walk(s.Steps(tuple(looks)), (words, words))[1] if looks else words  # type: ignore[arg-type]

    def follow(self, path: s.Pattern, words: np.ndarray) -> Walks:
        """Where a path leads from each word, with that word's place among `words`."""
        return self._walk(path, (np.arange(len(words)), words))

    def leads_anywhere(self, path: s.Pattern, words: np.ndarray) -> np.ndarray:
        found = np.zeros(len(words), bool)
        found[self.follow(path, words)[0]] = True
        return found

    def _walk(self, node: s.Pattern, walks: Walks, *, taking: bool = False) -> Walks:
        """When `taking`, a test is of the next word, and the walk goes on to it."""
        origin, word = walks
        if not len(word):
            return walks
        match node:
            case s.Steps(parts):
                for part in parts:
                    walks = self._walk(part, walks, taking=taking)
                    if not len(walks[0]):
                        break
                return walks
            case s.Either(parts):
                return _together([self._walk(part, walks, taking=taking) for part in parts])
            case s.Repeat(part, times):
                return self._repeat(part, times, walks, taking)
            case s.Look(path, wanted):
                # Before `find` has taken a word, it looks from the first that it will take.
                kept = (
                    self.leads_anywhere(path, np.maximum(origin, word) if taking else word)
                    == wanted
                )
            case _ if taking:
                return self._take(node, origin, word)
            case s.Move():
                return self._move(node, origin, word)
            case _:
                kept = self._test(node)[word].nonzero()[0]
        return origin[kept], word[kept]

    def _repeat(self, part: s.Pattern, times: str, walks: Walks, taking: bool) -> Walks:
        found = [] if times == "+" else [walks]
        for turn in range(1 if times == "?" else MOST_REPEATS):
            found.append(walks := self._walk(part, walks, taking=taking))
            if not len(walks[0]):
                break
            if turn % 4 == 3:  # a path may go round in circles
                before, found = _together([*found[:-1], found[0]]), [_together(found)]
                if len(found[0][0]) == len(before[0]):
                    break
        return _together(found)

    def _test(self, node: s.TokenTest | s.WordList) -> np.ndarray:
        return self.compiler.of_step(node).words(self.tokens)

    def _take(
        self, node: s.TokenTest | s.WordList | s.Move, origin: np.ndarray, last: np.ndarray
    ) -> Walks:
        word = np.where(last < origin, origin, self.tokens.next[last])
        origin, word = origin[word >= 0], word[word >= 0]
        if isinstance(node, s.TokenTest):
            kept = self._test(node)[word]
            return origin[kept], word[kept]
        start, end = self._phrases(node)
        first, stop = self.tokens.covered(start, end)
        return _Arcs(first[first < stop], stop[first < stop] - 1, len(self.tokens)).follow(
            origin, word
        )

    def _move(self, move: s.Move, origin: np.ndarray, word: np.ndarray) -> Walks:
        if (key := (move.name, move.labels)) not in self._moves:
            self._moves[key] = _Arcs(*self._from_every_word(move), len(self.tokens))
        walks = self._moves[key].follow(origin, word)
        # Walks that part and meet again would multiply with each step.
        return _distinct(*walks) if len(walks[0]) > max(len(word), 2 * len(self.tokens)) else walks

    def _from_every_word(self, move: s.Move) -> Walks:
        """Many rules share a move or a named path, so it is worked out once."""
        tokens, every = self.tokens, np.arange(len(self.tokens))
        if (path := self.compiler.ruleset.paths.get(move.name)) is not None:
            return self._walk(path, (every, every))
        to = getattr(tokens, "parent" if move.name == "child" else move.name)
        kept = to >= 0
        if move.labels is not None:
            vocabulary, column = tokens.mentions.vocabulary, tokens.column("token.dependency")
            kept &= vocabulary.among(column, {label.strip() for label in move.labels.split("|")})
        return (to[kept], every[kept]) if move.name == "child" else (every[kept], to[kept])

    @cached_property
    def _pieces(self) -> tuple[list[str], np.ndarray]:
        """Those of the whole batch with their spans. No phrase holds the mark between two texts."""
        text = "\0".join(document.text for document in self.tokens.mentions.documents)
        spans, lowered = piece_spans(text), pieces(text)
        if len(lowered) != len(spans):  # "İ" is two characters in lower case
            lowered = [text[start:end].lower().replace("’", "'") for start, end in spans]
        return lowered, np.array(spans, np.int64).reshape(-1, 2)

    def _phrases(self, words: s.WordList | s.Move) -> tuple[np.ndarray, np.ndarray]:
        text, spans = self._pieces
        found = list(self.compiler.ruleset.word_list(words).phrases.find(text))
        first, stop = np.array(found, np.int64).reshape(-1, 2).T
        return spans[first, 0], spans[stop - 1, 1]

    def _search(self, node: s.TextPattern) -> Spans:
        import regex

        pattern, found, matches = regex.compile(node.pattern), [], []
        group = "mention" if "mention" in pattern.groupindex else 0
        offsets = self.tokens.first_offset.tolist()
        for document, offset in zip(self.tokens.mentions.documents, offsets, strict=False):
            seconds = MATCH_SECONDS + len(document.text) / _CHARACTERS_A_SECOND
            try:
                own = list(pattern.finditer(document.text, timeout=seconds))
            except TimeoutError:
                message = f'this pattern took over {seconds:.0f} s on document "{document.id}"'
                raise RcmError(Diagnostic(message, *(node.place or ()))) from None
            for match in sorted(own, key=lambda match: match.start(group)):
                if words := (match[group] or "").strip():
                    start = offset + match.start(group) + match[group].index(words[0])
                    found.append((start, start + len(words)))
                    matches.append(match)
        starts, ends = np.array(found, np.int64).reshape(-1, 2).T
        return Spans(starts, ends, matches)


def _together(walks: Sequence[Walks]) -> Walks:
    alive = [each for each in walks if len(each[0])]
    if len(alive) < 2:
        return alive[0] if alive else (_NONE, _NONE)
    return _distinct(*(np.concatenate(column) for column in zip(*alive, strict=True)))


def _distinct(origin: np.ndarray, word: np.ndarray) -> Walks:
    # A walk that has taken nothing stands before its origin, which may be at -1.
    origin, word = unpack(distinct(pack(origin, word + 1)))
    return origin, word - 1


def _leftmost(start: np.ndarray, end: np.ndarray) -> Spans:
    order = np.lexsort((-end, start))
    kept, reached = [], 0
    for row, opens, closes in zip(
        *(c.tolist() for c in (order, start[order], end[order])), strict=True
    ):
        if opens >= reached:
            kept.append(row)
            reached = closes
    return Spans(start[kept], end[kept])
