"""The prose of WebVTT and SubRip, in which a sentence may run through several cues."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rcm_rules.core.document import Span
from rcm_rules.formats.prose import html
from rcm_rules.formats.prose.elements import tidied
from rcm_rules.formats.prose.transcripts import label_at, with_turns
from rcm_rules.formats.prose.view import BREAK, Piece, Prose

_CUE = re.compile(r"^[ \t]*[\d:.,]+[ \t]*-->.*\n((?:.*\S.*\n?)*)", re.MULTILINE)
_LINE = re.compile(r"^.+", re.MULTILINE)
_TAG = re.compile(r"<v(?:\.[^\s>]*)?[ \t]+(?P<voice>[^<>]*[^\s<>])\s*>|<[^<>]*>|\{\\[^{}]*\}")


def read(prose: Prose) -> Prose:
    text = prose.text
    pieces: list[Piece] = []
    names: list[Span] = []
    for start, end, is_name in _stretches(text):
        if not is_name:
            pieces += html.unescaped(text, start, end) if start < end else [(start, end, " ")]
        elif not names or text[slice(*names[-1])] != text[start:end]:
            names.append((start, end))
            pieces += [(start, start, BREAK), *html.unescaped(text, start, end)]
            pieces.append((end, end, ":" + BREAK))
    spoken = tidied(prose.made_of(pieces))
    names = [spoken.place(*prose.original(*name)) for name in names]
    spoken = with_turns(spoken, names, [*(start for start, _ in names[1:]), len(spoken.text)])
    return replace(spoken, escape=html.escape)


def _stretches(text: str) -> Iterator[tuple[int, int, bool]]:
    """What is said, and the names of those who say it. An empty stretch ends each line."""
    for cue in _CUE.finditer(text):
        for line in _LINE.finditer(text, *cue.span(1)):
            start, end = line.span()
            if (label := label_at(text, start)) and not label.timed:
                yield *label.name, True
                start = min(label.span[1], end)
            for tag in _TAG.finditer(text, start, end):
                yield from [(start, tag.start(), False)] * (start < tag.start())
                yield from [(*tag.span("voice"), True)] * bool(tag["voice"])
                start = tag.end()
            yield from [(start, end, False), (end, end, False)]
