"""The parts of a text that are someone's exact words, and so are never rewritten."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from rcm_rules.core.document import Span

_MARK = re.compile(r"""(?P<opens>[“„«「『]|``)|(?P<closes>[”»」』]|'')|"|(?P<gap>\n[^\S\n]*\n)""")
# A single mark is often an apostrophe, so it must open before a word and close after one.
_SINGLE = re.compile(
    r"""(?P<opens> (?<![\w.,!?]) [‘'] (?=\w) (?!(?:s|d|ll|re|ve|m|em|tis|\d\ds?)\b) )
    | (?P<unsure> (?<=s) [’'] (?=\s\w) )  # as in "the rowers' coach"
    | (?P<closes> (?<=\S) [’'] (?!\w) )
    | \n [^\S\n]* \n""",
    re.VERBOSE,
)
_LONGEST = 5000  # characters between two marks that may not belong together


class Quotations:
    """Where the marks do not pair up, the doubtful stretch counts as quoted."""

    def __init__(self, text: str) -> None:
        self._edges: list[int] = []
        for start, end in sorted([*_double(text), *_single(text)]):
            if self._edges and start <= self._edges[-1]:
                self._edges[-1] = max(self._edges[-1], end)
            else:
                self._edges += [start, end]

    def __contains__(self, place: object) -> bool:
        return isinstance(place, int) and bisect_right(self._edges, place) % 2 == 1


def _single(text: str) -> Iterator[Span]:
    opened = None
    for mark in _SINGLE.finditer(text):
        if opened is not None and mark.start() - opened > _LONGEST:
            opened = None
        if mark.lastgroup == "opens":
            opened = mark.start() if opened is None else opened
            continue
        if opened is not None and mark.lastgroup:
            yield opened, mark.end()
        if mark.lastgroup != "unsure":
            opened = None


def _double(text: str) -> Iterator[Span]:
    opened = unclosed = None  # in this paragraph, and in an earlier one
    since = 0  # the last mark or paragraph break
    loose: list[int] = []  # this paragraph's marks that could open or close
    for mark in _MARK.finditer(text + "\n\n"):
        role = mark.lastgroup or _leaning(text, mark.start())
        if role is None:
            loose.append(mark.start())
            role = "opens" if opened is None else "closes"
        if role == "gap":
            if opened is not None:
                yield min([opened, *loose]), mark.start()
                unclosed = opened
            opened, loose = None, []
        elif role == "opens":
            opened, unclosed = mark.start() if opened is None else opened, None
        elif opened is not None:
            yield opened, mark.end()
            opened = None
        elif text[mark.start() - 1 : mark.start()].isdigit():  # 12" is a length
            continue
        else:
            continued = unclosed is not None and mark.start() - unclosed < _LONGEST
            yield (unclosed or 0) if continued else since, mark.end()
            unclosed = None
        since = mark.end()


def _leaning(text: str, place: int) -> str | None:
    """A straight mark opens if it leans on the next word alone, and closes if on the last."""
    before, after = text[place - 1 : place] or " ", text[place + 1 : place + 2] or " "
    free_before, free_after = before.isspace() or before in "([", after.isspace()
    if free_before != (free_after or after in ".,;:!?)]"):
        return "opens" if free_before else "closes"
    return None
