"""The prose of an e-mail: who writes to whom, in the message and in those that it quotes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple
from unicodedata import normalize

from rcm_rules.core.document import Span, Turn
from rcm_rules.formats.prose.elements import tidied
from rcm_rules.formats.prose.view import BREAK, Piece, Prose

_QUOTE_MARKS = re.compile(r"(?:[ \t]{0,4}>)*[ \t]?")
_FIELD = r"\*?[A-Z][\w-]{1,40}:.*(?:\n|\Z)(?:[ \t]+\S.*\n)*"
_HEADER = re.compile(
    rf"(?:^[ \t]*(?:[-_]{{2,}}.{{0,60}}|Begin forwarded message:)\s*\n)?^(?:{_FIELD}){{2,}}",
    re.MULTILINE,
)
_FIELDS = re.compile(r"^\*?([\w-]+):\*?[ \t]*(.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)
_ADDRESS = re.compile(
    r"""\s*(?:["']+(?P<quoted>[^"]+?)['"]+(?![\w'])|(?P<name>[^<>\[(,;"\s][^<>\[(,;"]*))?"""
    r"\s*(?:[<\[(](?:mailto:)?(?P<address>[^>\])]*)[>\])]+)?[^,;]*[,;]?"
)
_SURNAME_FIRST = re.compile(r"[^\s,;<@\"]+, [^\s,;<@\"]+(?: \w\.?)?(?=\s*(?:[<\[;]|\Z))")
# "On Mon, 4 Jan 2027 at 10:02, Ina Voss <ina@example.org> wrote:", which may be wrapped.
_ATTRIBUTION = re.compile(
    r"^(?:On (?:.{0,60}\d(?:\s?[AaPp]\.?[Mm]\.?)?(?: [A-Z]{2,5}\b)?"
    r"(?: (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*(?=,))?|.{0,60},),?\s)?"
    r"(?P<who>[^\s\d].{0,100}?(?:\s?<\s?[^<>]{1,100}>)?)\s(?:wrote|writes):[ \t\r]*$",
    re.MULTILINE,
)


class _Heading(NamedTuple):
    """A header or an attribution."""

    span: Span
    writer: Span
    readers: list[Span]
    subject: Span | None = None
    is_header: bool = False


@dataclass
class _Line:
    start: int  # after its quote marks
    end: int
    depth: int


def is_mail(text: str) -> bool:
    """Whether a text starts with a header, or quotes another under "… wrote:"."""
    header = _HEADER.match(text[:20_000].lstrip())
    return bool(header and _header(header)) or bool(re.search(r"wrote:\s*\n>", text))


def read(prose: Prose) -> Prose:
    lines = list(_lines(prose.text))
    runs = [(depth, list(run)) for depth, run in groupby(lines, lambda line: line.depth)]
    thread = _Thread(prose)
    for depth, run in runs:
        thread.add(depth, prose.made_of((x.start, x.end, prose.text[x.start : x.end]) for x in run))
    return thread.prose()


def _lines(text: str) -> Iterator[_Line]:
    for line in re.finditer(r".*\n|.+", text):
        marks = _QUOTE_MARKS.match(line[0])
        depth = marks[0].count(">") if marks else 0
        yield _Line(line.start() + (marks.end() if marks and depth else 0), line.end(), depth)


class _Thread:
    """Takes the runs of lines that are quoted equally deep, in order."""

    def __init__(self, prose: Prose) -> None:
        self._prose = prose
        self._pieces: list[Piece] = []
        self._turns: list[Turn] = []
        self._fixed: list[Span] = []
        self._voices: dict[int, tuple[str, str]] = {}  # by depth: the writer and the reader
        self._own = True  # until the header of an earlier message

    def add(self, depth: int, run: Prose) -> None:
        done = 0
        for heading in _headings(run.text):
            self._body(depth, run, done, heading.span[0])
            self._heading(depth, run, heading)
            done = heading.span[1]
        self._body(depth, run, done, len(run.text))

    def _body(self, depth: int, run: Prose, start: int, end: int) -> None:
        if not run.text[start:end].strip():
            return
        span = run.original(start, end)
        for line in re.compile(r".*\n|.+").finditer(run.text, start, end):
            self._pieces.append((*run.original(*line.span()), line[0]))
        self._pieces.append((span[1], span[1], BREAK))
        if voice := self._voices.get(depth) or (depth and (f"quoted writer {depth}", "")):
            self._turns.append(Turn(*span, *voice))
        if depth or not self._own:
            self._fixed.append(span)

    def _heading(self, depth: int, run: Prose, heading: _Heading) -> None:
        def words(span: Span) -> str:
            return normalize("NFC", " ".join(run.text[slice(*span)].split()))

        if heading.is_header:
            reader = words(heading.readers[0]) if len(heading.readers) == 1 else ""
            self._own = self._own and not self._pieces
            for deeper in [level for level in self._voices if level > depth]:
                del self._voices[deeper]
        else:  # what follows is quoted one deeper, or else it replaces the message's own text
            reader = self._voices.get(depth, ("", ""))[0]
            if run.text[heading.span[1] :].strip():
                self._own = False
            else:
                depth += 1
        self._voices[depth] = words(heading.writer), reader
        names = sorted([heading.writer, *heading.readers])
        for span in sorted([*names, *filter(None, [heading.subject])]):
            start, end = run.original(*span)
            self._pieces += [
                (start, end, words(span)),
                (end, end, ":" * (span != heading.subject) + BREAK),
            ]
        labels = tuple(run.original(*span) for span in names)
        self._turns.append(Turn(*run.original(*heading.span), *self._voices[depth], labels))
        self._fixed.append(run.original(*heading.span))

    def prose(self) -> Prose:
        kept = self._prose.made_of(self._pieces)
        return tidied(replace(kept, turns=self._turns, fixed=self._fixed))


def _headings(text: str) -> list[_Heading]:
    found = [heading for match in _HEADER.finditer(text) if (heading := _header(match))]
    for match in _ATTRIBUTION.finditer(text) if "wrote:" in text or "writes:" in text else ():
        names = _names(text, *match.span("who"))
        dated_or_last = match[0].startswith("On ") or not text[match.end() :].strip()
        if names and dated_or_last and len(text[slice(*names[0])].split()) < 7:
            found.append(_Heading(match.span(), names[0], []))
    headings: list[_Heading] = []
    for heading in sorted(found):
        headings += [heading] * (not headings or headings[-1].span[1] <= heading.span[0])
    return headings


def _header(match: re.Match[str]) -> _Heading | None:
    text = match.string
    found = list(_FIELDS.finditer(text, *match.span()))
    fields = {field[1].lower(): field.span(2) for field in found if field[2].strip()}
    writers = _names(text, *fields["from"]) if "from" in fields else []
    if not writers or not any(f[1].lower() in ("to", "subject", "sent", "date") for f in found):
        return None
    readers = _names(text, *fields["to"]) if "to" in fields else []
    subject = fields.get("subject")
    if subject and (prefix := re.match(r"(?i)(?:(?:re|fwd?): *)+", text[slice(*subject)])):
        subject = subject[0] + prefix.end(), subject[1]
    return _Heading(match.span(), writers[0], readers, subject, True)


def _names(text: str, start: int, end: int) -> list[Span]:
    """In a list of addresses, the name of each, or else the address itself."""
    names = []
    while start < end:
        found = _ADDRESS.match(text, start, end)
        assert found  # every part of the pattern is optional
        span = max(
            (found.span(part) for part in ("address", "name", "quoted")),
            key=lambda s: (s[0] >= 0, -s[0]),
        )
        if found["name"] and (inverted := _SURNAME_FIRST.match(text, span[0], end)):
            span, found = inverted.span(), _ADDRESS.match(text, inverted.end(), end) or found
        if words := text[max(span[0], 0) : max(span[1], 0)].rstrip():
            names.append((span[0], span[0] + len(words)))
        start = max(found.end(), start + 1)
    return names
