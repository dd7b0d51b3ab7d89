"""Mending text that was set in pages and lines, as when it is pasted from a PDF."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from unicodedata import normalize

from rcm_rules.formats.prose.view import Piece, Prose, word_set

_LINE_END = r"[ \t]*(?:\r?\n|\f)[ \t\f]*"
_PAGE_NUMBER = r"(?:(?:Page )?\d{1,4}(?: of \d{1,4})?|[-–] ?\d{1,4} ?[-–])"
# Blank lines or a form feed, perhaps around a page's number.
_PAGE_END = rf"(?:{_LINE_END}){{1,4}}(?:{_PAGE_NUMBER}(?:{_LINE_END}){{1,4}})?"
_SPLIT = re.compile(rf"[-‐\xad](?<=\w.){_PAGE_END}(?=[^\W_])")
_INTERRUPTED = re.compile(
    rf"[\r\n\f](?<=[^\n]{{40}}[a-z,][\s\S])"
    rf"\s{{0,9}}(?:{_PAGE_NUMBER}[\r\n\f]\s{{0,9}})?(?=[a-z])"
)
_LINE_BREAK = re.compile(
    r"(?<=\S)[ \t\r]{0,9}\n[ \t]{0,9}(?![-*•] |\d+[.)] )(?=(?P<next>\S{1,30}))"
)
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and Han
_UNSPACED_BREAK = re.compile(rf"[\r\n](?<=[{_UNSPACED}，、][\r\n])\n?(?=[{_UNSPACED}，、。])")
_NARROWEST = 18  # characters of a column
_TYPESET = re.compile("[\xadﬀ-ﬆ]|.[\u0300-\u036f\u3099\u309a]+")  # or an accent set apart
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")  # as in what a terminal has shown
_WORD = re.compile(r"\w+(?:-\w+)*")
_WORD_BEFORE = re.compile(r"[\w-]+\Z")

# Halves that are written with a hyphen far more often than a typesetter splits a word at them.
_FIRST_HALVES = word_set("""
    all cross eight eighty far fast fifty five forty four full half hard high ill large left
    long low nine ninety non one open part right second self seven seventy short six sixty small
    third thirty three top twenty two vice well
""")
_SECOND_HALVES = word_set("""
    aged based born bound built called century class day dependent driven elect free friendly
    funded haired held hour income known led level like linked looking made making month old
    oriented owned range related run scale sized specific style term time type up wide year
""")
_NOT_HALVES = frozenset({"and", "or"})  # "pre- and post-war"


def read(prose: Prose) -> Prose:
    prose = prose.changed(_joined(prose.text))
    prose = prose.changed(_joined_unspaced(prose.text))
    prose = prose.changed(
        (*found.span(), " ")
        for found in _INTERRUPTED.finditer(prose.text)
        if "\f" in found[0] or found[0].strip()  # a sentence goes on over a page's end
    )
    return cleaned(prose)


def cleaned(prose: Prose) -> Prose:
    """With the letters as they would be typed."""
    prose = prose.changed((*found.span(), "") for found in _COLOUR.finditer(prose.text))
    if prose.text.isascii():
        return prose
    return prose.changed(
        (*found.span(), normalize("NFKC", found[0]).replace("\xad", ""))
        for found in _TYPESET.finditer(prose.text)
    )


def unwrapped(prose: Prose) -> Prose:
    """With a space for each line end that the margin forced.

    Analysers tell those by the lines' even length, which is gone once anything is taken out.
    """
    if prose.text == prose.source:
        return prose
    lines = prose.source.split("\n")
    ends = list(accumulate(len(line) + 1 for line in lines))
    widths = [len(line.rstrip()) for line in lines]

    def is_wrap(found: re.Match[str]) -> bool:
        start, end = prose.original(*found.span())
        if "\n" not in prose.source[start:end]:
            return False
        line = bisect_right(ends, start)
        width = sorted(widths[max(line - 3, 0) : line + 4])[-2]  # the longest may hold a link
        least = _NARROWEST if found["next"][0].islower() else max(0.85 * width, 2 * _NARROWEST)
        return widths[line] + len(found["next"]) >= least

    return prose.changed((*f.span(), " ") for f in _LINE_BREAK.finditer(prose.text) if is_wrap(f))


def _joined(text: str) -> Iterator[Piece]:
    """The split words made whole, with their hyphen if it is their own."""
    splits = list(_SPLIT.finditer(text))
    words = set(_WORD.findall(_SPLIT.sub("_", text).lower())) if splits else set()
    for split in splits:
        start, end = split.span()
        before, after = _WORD_BEFORE.search(text, max(start - 50, 0), start), _WORD.match(text, end)
        if not before or not after or after[0] in _NOT_HALVES:
            continue
        if split[0].count("\n") > 1 and not after[0].islower():
            continue  # a dash that ends a paragraph
        keeps = text[start] != "\xad" and _is_compound(before[0], after[0], words)
        yield start + keeps, end, ""


def _joined_unspaced(text: str) -> Iterator[Piece]:
    """Chinese and Japanese lines break anywhere, and all that the margin ends are equally long."""
    for found in () if text.isascii() else _UNSPACED_BREAK.finditer(text):
        start, end = found.span()
        before = text[max(start - 200, 0) : start].splitlines()
        widest = max(map(len, before[-3:] + text[end : end + 200].splitlines()[:2]))
        if max(_NARROWEST, widest - 3) <= len(before[-1]) < 80:
            yield start, end, ""


def _is_compound(before: str, after: str, words: set[str]) -> bool:
    """`words` are those of the rest of the text, which is the best judge of its own spelling."""
    first, second = before.lower(), after.lower()
    if first + second in words or f"{first}-{second}" in words:
        return first + second not in words
    if before[-1].isdigit() or after[0].isdigit() or before[-1].isupper() != after[0].isupper():
        return True
    if second.startswith(("by-", "of-", "the-", "to-", "and-")):
        return True
    first, second = first.rpartition("-")[2], second.partition("-")[0]
    if (first in _FIRST_HALVES and len(second) > 3) or second in _SECOND_HALVES:
        return True
    shortest = 2 if "-" in before + after else 4
    return all(half in words and len(half) >= shortest for half in (first, second))
