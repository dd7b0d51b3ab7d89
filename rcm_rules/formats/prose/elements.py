"""Gathering the prose from a stream of HTML's elements, which Markdown's are too."""

import re
from dataclasses import dataclass, replace

from rcm_rules.core.document import Span, Turn
from rcm_rules.formats.prose.view import BREAK, Piece, Prose, stand_in, word_set

_BLOCKS = word_set("""
    address article aside blockquote body caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr label legend li main menu
    nav ol p pre section summary table td th tr ul
""")
_NOT_PROSE = word_set("""
    audio button canvas datalist iframe math nav noscript object pre rp rt script select style
    svg template textarea title video
""")
# These may go without an end tag, so that hiding one could hide the rest of the page.
_OPEN_ENDED = word_set("""
    area base body br col dd dt embed head hr html img input li link meta option p source tbody
    td tfoot th thead tr track wbr
""")
_CODE = frozenset({"code", "kbd", "samp", "tt", "var"})
_WATCHED = _CODE | {"a", "blockquote", "sup"}
_FOOTNOTE = re.compile(r"[\d\s,*†‡–-]*|\[.*\]")
_LOOSE_SPACE = re.compile(r"\A\s+|\s{2,}|[^\S\n ]|\s\Z")


@dataclass
class _Open:
    tag: str
    start: int
    first_piece: int


class Elements:
    """Takes a parser's tags and text in order, with their offsets in `prose.text`."""

    def __init__(self, prose: Prose) -> None:
        self._prose = prose
        self._pieces: list[Piece] = []
        self._open: list[_Open] = []
        self._skipped: list[str] = []  # the element that is not prose, and others of its name in it
        self._code: list[Piece] = []
        self._quotations: list[Span] = []
        self.fixed: list[Span] = []

    def start(self, tag: str, at: int, *, hidden: bool = False) -> None:
        if self._skipped:
            if tag in ("rt", "rp") or tag != self._skipped[0]:
                return
            self._skipped.append(tag)
            return
        self._separate(tag, at, "“")
        if tag in _NOT_PROSE or (hidden and tag not in _OPEN_ENDED):
            self._skipped.append(tag)
        elif tag in _WATCHED:
            self._open.append(_Open(tag, at, len(self._pieces)))

    def end(self, tag: str, at: int) -> None:
        if self._skipped:
            if tag == self._skipped[0] or (tag == "ruby" and self._skipped[0] in ("rt", "rp")):
                self._skipped.pop()
            return
        if tag in _BLOCKS:  # a browser ends a link or code that was left open with its block
            while self._open and self._open[-1].tag != "blockquote":
                self._close(self._open.pop(), at)
        if any(element.tag == tag for element in self._open[-20:]):
            while (element := self._open.pop()).tag != tag:
                self._close(element, at)
            self._close(element, at)
        self._separate(tag, at, "”")

    def text(self, start: int, end: int, words: str) -> None:
        if not self._skipped:
            self._pieces.append((start, end, words))

    def _separate(self, tag: str, at: int, quotation_mark: str) -> None:
        if mark := BREAK if tag in _BLOCKS else {"br": "\n", "q": quotation_mark}.get(tag):
            self._add(mark)

    def _add(self, mark: str) -> None:
        place = self._pieces[-1][1] if self._pieces else 0
        self._pieces.append((place, place, mark))

    def _close(self, element: _Open, at: int) -> None:
        if element.tag in ("a", "blockquote"):
            self.fixed.append((element.start, at))
            if element.tag == "blockquote":
                self._quotations.append((element.start, at))
            return
        inside = self._pieces[element.first_piece :]
        words = "".join(piece[2] for piece in inside).strip()
        if element.tag == "sup":
            if _FOOTNOTE.fullmatch(words):
                del self._pieces[element.first_piece :]
        elif words and not any(outer.tag in _CODE for outer in self._open[-20:]):
            start, end = next(p[0] for p in inside if p[0] < p[1]), inside[-1][1]
            self._pieces[element.first_piece :] = [(start, end, stand_in(words))]
            self._code.append((start, end, words))

    def prose(self) -> Prose:
        while self._open:
            self._close(self._open.pop(), len(self._prose.text))
        original = self._prose.original
        # Whoever is quoted says "I" of someone else than the author.
        quotations = sorted(self._quotations, key=lambda span: (span[0], -span[1]))
        prose = replace(
            self._prose.made_of(self._pieces),
            fixed=[original(*span) for span in self.fixed],
            code=[(*original(start, end), words) for start, end, words in self._code],
            turns=[Turn(*original(*q), f"block quote {n}") for n, q in enumerate(quotations, 1)],
        )
        return tidied(prose)


def tidied(prose: Prose) -> Prose:
    """With one space, line end or blank line between words, and nothing around them."""

    def tidy(found: re.Match[str]) -> Piece:
        if found.start() == 0 or found.end() == len(prose.text):
            return *found.span(), ""
        return *found.span(), BREAK[: found[0].count("\n")] or " "

    return prose.changed(map(tidy, _LOOSE_SPACE.finditer(prose.text)))
