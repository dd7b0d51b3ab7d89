"""Between characters and tokens, for the formats that count in tokens."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from rcm_rules.core.document import Document, Mention, Record, Span, Tokens

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and Han, taken one character at a time
_WORD = re.compile(rf"(?:[^\W{_UNSPACED}]|[\u0300-\u036f])+|\S")
_PARAGRAPH = re.compile(r"\n\s*\n")
_STOPS = frozenset(".!?。！？")
_CLOSERS = frozenset("\"”’')）」』") | _STOPS
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES |= {"/.": ".", "/?": "?"}


class Placed(NamedTuple):
    """A mention on tokens, with inclusive ends. Entities count from 0 as they first appear."""

    first: int
    last: int
    entity: int
    mention: Mention


def joined(sentences: Iterable[Sequence[str]]) -> tuple[str, Tokens]:
    """The text that bare tokens stand for, with a space between each two."""
    filled = [sentence for sentence in sentences if sentence]
    words = [_ESCAPES.get(word, word) for sentence in filled for word in sentence]
    starts = list(accumulate((len(word) + 1 for word in words), initial=0))
    numbers = [number for number, sentence in enumerate(filled) for _ in sentence]
    return " ".join(words), Tokens(words, starts[:-1], [s - 1 for s in starts[1:]], numbers)


def sentence_ranges(tokens: Tokens) -> list[range]:
    sizes = (len(list(run)) for _, run in groupby(tokens.sentence))
    return [range(*ends) for ends in pairwise(accumulate(sizes, initial=0))]


def guess_sentences(tokens: Tokens, text: str) -> list[int]:
    """Sentence numbers from full stops and blank lines, where a file marks no sentences."""
    numbers, number, stopped = [], 0, False
    for index, word in enumerate(tokens.word):
        gap = text[tokens.end[index - 1] : tokens.start[index]] if index else ""
        inside = not gap and tokens.word[index - 1] == "."  # as in 3.5
        goes_on = word in _CLOSERS or word[0].islower() or inside
        if (stopped and not goes_on) or _PARAGRAPH.search(gap):
            number += 1
        stopped = word in _STOPS or (stopped and word in _CLOSERS)
        numbers.append(number)
    return numbers


def starts_paragraph(tokens: Tokens, text: str, index: int) -> bool:
    return index > 0 and bool(_PARAGRAPH.search(text, tokens.end[index - 1], tokens.start[index]))


def parts(mention: Mention) -> list[Span]:
    """The stretches of a discontinuous mention, or else its one span."""
    given = mention.extra.get("parts")
    if isinstance(given, list) and all(isinstance(p, list | tuple) and len(p) == 2 for p in given):
        edges = [edge for part in given for edge in part]
        rising = all(type(e) is int for e in edges) and all(a < b for a, b in pairwise(edges))
        if rising and edges and (edges[0], edges[-1]) == (mention.start, mention.end):
            return [(start, end) for start, end in given]
    return [(mention.start, mention.end)]


def tokens_for(document: Document) -> Tokens:
    """The document's tokens, or simple ones that fit its mentions.

    No mention spans a sentence break, and no relation spans one that was only guessed.
    """
    spans = {mention.id: (mention.start, mention.end) for mention in document.mentions or ()}
    unbroken = list(spans.values())
    if (tokens := document.tokens) is None:
        tokens = _split(document)
        edges = (spans[r.arg1] + spans[r.arg2] for r in document.relations or ())
        unbroken += [(min(four), max(four)) for four in edges]
    inside: set[int] = set()
    for span in unbroken:
        first, last = covering(tokens, *span)
        if first < last:
            inside.update(range(tokens.sentence[first] + 1, tokens.sentence[last] + 1))
    breaks = (a != b and b not in inside for a, b in pairwise(tokens.sentence))
    return replace(tokens, sentence=list(accumulate(breaks, initial=0))[: len(tokens)])


def _split(document: Document) -> Tokens:
    spans = [span for m in document.mentions or () for span in (*parts(m), m.head or ())]
    cuts = sorted({edge for span in spans for edge in span} | {0, len(document.text)})
    found = [word for ends in pairwise(cuts) for word in _WORD.finditer(document.text, *ends)]
    tokens = Tokens([w[0] for w in found], [w.start() for w in found], [w.end() for w in found], [])
    tokens.sentence = guess_sentences(tokens, document.text)
    return tokens


def covering(tokens: Tokens, start: int, end: int) -> tuple[int, int]:
    """The first and last token that a span touches. The first is greater if it touches none."""
    return bisect_right(tokens.end, start), bisect_left(tokens.start, end) - 1


def place(record: Record, tokens: Tokens, losses: Counter[str]) -> list[Placed]:
    """The mentions in text order, outer ones first, with one mention on any run of tokens."""
    spans: dict[tuple[int, int], Mention] = {}
    for mention in record.document.mentions or ():
        first, last = covering(tokens, mention.start, mention.end)
        if first > last:
            losses["mentions that cover no token"] += 1
        elif (first, last) in spans:
            losses["mentions on the same tokens as another"] += 1
        else:
            spans[first, last] = mention
            if tokens.start[first] < mention.start or tokens.end[last] > mention.end:
                losses["mention edges inside a token (widened)"] += 1
    numbers: dict[object, int] = {}
    placed = []
    for (first, last), mention in sorted(spans.items(), key=lambda i: (i[0][0], -i[0][1])):
        entity = record.chains.entity.get(mention.id, (first, last))
        placed.append(Placed(first, last, numbers.setdefault(entity, len(numbers)), mention))
    return placed


def count_respacing(document: Document, written: str, losses: Counter[str]) -> None:
    losses["documents' exact spacing"] += written != document.text
