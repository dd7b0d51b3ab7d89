"""The prose of HTML."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from html.parser import HTMLParser
from itertools import accumulate

from rcm_rules.formats.prose.elements import Elements
from rcm_rules.formats.prose.view import Piece, Prose

_REFERENCE = re.compile(r"&(?:#\d{1,8}|#[xX][\da-fA-F]{1,8}|[A-Za-z]\w{1,31});?")
_HIDDEN = re.compile(r"hidden=|role=navigation|style=.*display\s*:\s*none", re.IGNORECASE)
_SPACES = str.maketrans("\t\r\n\f", "    ")


def read(prose: Prose) -> Prose:
    elements = Elements(prose)
    feed(elements, prose.text, 0)
    return replace(elements.prose(), escape=escape)


def escape(words: str) -> str:
    return html.escape(words, quote=False)


def unescaped(text: str, start: int, end: int) -> Iterator[Piece]:
    """A stretch of text without tags, in which a line end is a space and "&amp;" is "&"."""
    for found in _REFERENCE.finditer(text, start, end):
        yield start, found.start(), text[start : found.start()].translate(_SPACES)
        yield *found.span(), html.unescape(found[0]).translate(_SPACES)
        start = found.end()
    yield start, end, text[start:end].translate(_SPACES)


def feed(elements: Elements, markup: str, offset: int) -> None:
    """Parse HTML that stands at `offset` in the text of `elements`."""
    parser = _Parser(elements, markup, offset)
    # The parser of older Pythons raises on a "<![" that starts no section, and takes quadratic
    # time over each "<" that never closes.
    tags, last, rest = markup.replace("<![", "<!?").rpartition(">")
    parser.feed(tags + last + rest.replace("<", " "))
    parser.close()
    parser.arrive(len(markup))


class _Parser(HTMLParser):
    """It tells only where each thing starts, so text is passed on when the next thing does."""

    def __init__(self, elements: Elements, markup: str, offset: int) -> None:
        super().__init__()
        self._elements, self._markup, self._offset = elements, markup, offset
        self._lines = [0, *accumulate(len(line) + 1 for line in markup.split("\n"))]
        self._text_start: int | None = None

    def arrive(self, at: int | None = None) -> int:
        if at is None:
            line, column = self.getpos()
            at = self._lines[line - 1] + column
        if self._text_start is not None:
            for start, end, words in unescaped(self._markup, self._text_start, at):
                self._elements.text(start + self._offset, end + self._offset, words)
        self._text_start = None
        return at + self._offset

    def handle_data(self, data: str) -> None:
        self._text_start = self.arrive() - self._offset

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        hidden = any(_HIDDEN.match(f"{name}={value}") for name, value in attrs)
        self._elements.start(tag, self.arrive(), hidden=hidden)

    def handle_endtag(self, tag: str) -> None:
        at = self.arrive()
        if tag != "br":  # "<br/>" is one break
            self._elements.end(tag, at)

    def handle_comment(self, data: str) -> None:
        self.arrive()

    def handle_decl(self, decl: str) -> None:
        self.arrive()

    def handle_pi(self, data: str) -> None:
        self.arrive()
