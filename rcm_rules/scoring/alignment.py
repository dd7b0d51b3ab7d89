"""Pairing the documents of a key and a response, and carrying offsets between their texts."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from typing import NamedTuple

from rcm_rules.core.document import Document, Record, Span
from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean

Shift = Callable[[Span], Span]

_SHOWN = 10  # unpaired documents that are named before the rest are only counted
_INVISIBLE = r"\s\u200b\ufeff"
_CHARACTER = re.compile(rf"[^{_INVISIBLE}]")
# Treebank tokenisers respell brackets and quotation marks.
_TREEBANK_UNIT = re.compile(rf"-[LR][RSC]B-|``|''|[^{_INVISIBLE}]")
_RESPELLED = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_RESPELLED |= dict.fromkeys(["``", "''", "“", "”"], '"') | dict.fromkeys("`‘’", "'")


class _Units(NamedTuple):
    """A text cut into the pieces that are compared."""

    word: list[str]
    start: list[int]
    end: list[int]


def fault(document: Document, message: str, hint: str | None = None) -> Diagnostic:
    return Diagnostic(message, document.path, document.line or 1, hint=hint)


def warning(document: Document, message: str) -> Diagnostic:
    return Diagnostic(message, document.path, document.line or 1, severity="warning")


def pair_documents(
    key: Iterable[Record], response: Iterable[Record]
) -> list[tuple[Record, Record]]:
    """Pairs by id, in the key's order. One document on each side pair whatever their ids."""
    keys, responses = _by_id(key, "key"), _by_id(response, "response")
    if len(keys) == len(responses) == 1:
        return list(zip(keys.values(), responses.values(), strict=True))
    # A CoNLL file's first part is read as "x", and e2e-coref calls it "x_0".
    for name in keys:
        for other in (f"{name}_0", name.removesuffix("_0")):
            if other in responses and other not in keys and name not in responses:
                responses[name] = responses.pop(other)
    if faults := _unpaired(keys, responses, "response") + _unpaired(responses, keys, "key"):
        raise RcmError(*faults)
    return [(record, responses[name]) for name, record in keys.items()]


def _by_id(records: Iterable[Record], side: str) -> dict[str, Record]:
    found: dict[str, Record] = {}
    faults = []
    for record in records:
        document = record.document
        if document.id in found:
            message = f'the {side} has a second document "{document.id}"'
            faults.append(fault(document, message, "documents are paired by id"))
        found[document.id] = record
    if faults:
        raise RcmError(*faults)
    if not found:
        raise RcmError(f"no documents were found in the {side}")
    return found


def _unpaired(these: dict[str, Record], others: dict[str, Record], side: str) -> list[Diagnostic]:
    alone = [record.document for name, record in these.items() if name not in others]
    spare = others.keys() - these.keys()
    faults = [
        fault(
            document,
            f'document "{document.id}" is not in the {side}',
            did_you_mean(document.id, spare),
        )
        for document in alone[:_SHOWN]
    ]
    if rest := alone[_SHOWN:]:
        faults.append(fault(rest[0], f"and {len(rest)} more documents are not in the {side}"))
    return faults


def align(key: Document, response: Document, notes: list[Diagnostic]) -> Shift:
    """A function that takes a span of the response's text to the key's."""
    if key.text == response.text:
        return lambda span: span
    for pattern in (_CHARACTER, _TREEBANK_UNIT):
        ours, theirs = _units(key.text, pattern), _units(response.text, pattern)
        if ours.word == theirs.word:
            return _shift(theirs, ours)
    difference = _first_difference(key, ours, response, theirs)
    a, b = key.tokens, response.tokens
    if a and b and a.sentence == b.sentence and _same_text(a.word, b.word):
        notes.append(warning(response, f"{difference}; the words were paired by position"))
        return _shift(_Units(b.word, b.start, b.end), _Units(a.word, a.start, a.end))
    raise RcmError(fault(response, difference, "only white space and tokenisation may differ"))


def _units(text: str, pattern: re.Pattern[str]) -> _Units:
    found = list(pattern.finditer(text))
    words = [_RESPELLED.get(unit[0], unit[0]) for unit in found]
    return _Units(words, [unit.start() for unit in found], [unit.end() for unit in found])


def _same_text(a: list[str], b: list[str]) -> bool:
    """Whether two word lists of one length are the same text, lightly edited or masked."""
    masked = len(a) > 1 and 1 in (len(set(a)), len(set(b)))
    return masked or sum(x == y for x, y in zip(a, b, strict=True)) >= 0.8 * len(a)


def _shift(source: _Units, target: _Units) -> Shift:
    def shift(span: Span) -> Span:
        first, last = bisect_right(source.end, span[0]), bisect_left(source.start, span[1]) - 1
        if first > last:  # only white space
            place = target.end[last] if last >= 0 else 0
            return place, place
        return target.start[first], target.end[last]

    return shift


def _first_difference(key: Document, ours: _Units, response: Document, theirs: _Units) -> str:
    pairs = enumerate(zip(ours.word, theirs.word, strict=False))
    at = next((i for i, (a, b) in pairs if a != b), min(len(ours.word), len(theirs.word)))

    def excerpt(text: str, units: _Units) -> str:
        if at == len(units.word):
            return "ends"
        start = units.start[at]
        before = re.split(r"\s", text[max(0, start - 15) : start])[-1]
        return f'has "{" ".join((before + text[start : start + 25]).split())}" at character {start}'

    return (
        f'the texts of document "{key.id}" differ: the response '
        f"{excerpt(response.text, theirs)} where the key {excerpt(key.text, ours)}"
    )
