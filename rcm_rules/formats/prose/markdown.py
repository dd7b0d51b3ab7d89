"""The prose of Markdown: CommonMark, with GitHub's tables, footnotes and front matter."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import pyromark

from rcm_rules.formats.prose import html
from rcm_rules.formats.prose.elements import Elements
from rcm_rules.formats.prose.view import Prose

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_GFM
)
# The HTML element that is read as each of Markdown's is. An image's description is not shown.
_TAGS = dict.fromkeys(["Paragraph", "Heading", "Item", "List", "TableCell", "HtmlBlock"], "p")
_TAGS |= {"BlockQuote": "blockquote", "Link": "a", "Image": "object", "CodeBlock": "pre"}
# The parser's own option would also take the prose between any two rules.
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t\r]*\n(?:#.*\n)*[\w\"-]+ ?[:=](?:.*\n)+?(?:\1|\.\.\.)[ \t\r]*$", re.MULTILINE
)
_OPENING = re.compile(r"<(?!br\b)(\w+)", re.IGNORECASE)
_SPECIAL = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|\A[#>+=-]|\$(?!\d)")
_LIST_NUMBER = re.compile(r"\A(\d+)([.)]\s)")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read(prose: Prose, *, indented_code: bool = True) -> Prose:
    """Text that only looks like Markdown indents its paragraphs more often than its code."""
    text, elements = prose.text, Elements(prose)
    tags = _TAGS
    for kind, value, start, end in _events(text):
        if kind in ("Start", "End"):
            if value == {"CodeBlock": "Indented"} and not indented_code:
                tags = _TAGS | {"CodeBlock": "p"}
            name = value if isinstance(value, str) else next(iter(value))
            if kind == "End":
                elements.end(tags.get(name, ""), end)
                tags = _TAGS
            else:
                elements.start(tags.get(name, ""), start)
            if kind == "Start" and name == "HtmlBlock":
                html.feed(elements, text[start:end], start)
                elements.fixed.append((start, end))  # Markdown's escapes do not hold there
        else:
            _add_inline(elements, text, kind, value, start, end)
    return replace(elements.prose(), escape=escape)


def escape(words: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _SPECIAL.sub(r"\\\g<0>", words))


def _add_inline(elements: Elements, text: str, kind: str, value: Any, start: int, end: int) -> None:
    if kind == "Text":
        elements.text(start, end, value)
    elif kind == "InlineMath" and value[:1].isdigit():  # "US$5 or A$7"
        elements.text(start, end, text[start:end])
    elif kind in ("Code", "InlineMath", "DisplayMath"):
        elements.start("code", start)
        elements.text(start, end, value)
        elements.end("code", end)
    elif kind == "InlineHtml":
        opening = _OPENING.match(value)
        # A tag that never closes, as in "the <select> menu", must not hide what follows.
        if not opening or f"</{opening[1].lower()}" in text[end : end + 2000].lower():
            html.feed(elements, text[start:end], start)
    elif kind in ("SoftBreak", "HardBreak"):
        elements.text(start, end, "\n")


def _events(text: str) -> Iterator[tuple[str, Any, int, int]]:
    """The parser's events, with its offsets in bytes turned into offsets in characters."""
    text = _SURROGATE.sub("\ufffd", text)
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front.end() + text[front.end() :]
    events: Any = list(pyromark.events_with_range(text, options=_OPTIONS))
    data, characters = text.encode(), {0: 0}
    for before, edge in pairwise(sorted({0, *(e for _, span in events for e in span.values())})):
        characters[edge] = characters[before] + len(data[before:edge].decode())
    for event, span in events:
        [(kind, value)] = [(event, None)] if isinstance(event, str) else event.items()
        yield kind, value, characters[span["start"]], characters[span["end"]]
