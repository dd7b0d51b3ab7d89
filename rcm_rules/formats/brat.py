"""Reading brat standoff: an .ann file of annotations over the .txt file beside it."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import combinations, islice, pairwise
from typing import NamedTuple
from unicodedata import normalize

from rcm_rules.core import files
from rcm_rules.core.document import KINDS, Document, Mention, Record, Relation, Span
from rcm_rules.formats.losses import Unread
from rcm_rules.formats.numbering import Closure, Found, in_text_order, numbered
from rcm_rules.formats.source import Result, Source

COREFERENCE = re.compile(r"co-?ref[\w-]*|anaphor(a|ic)?|ident(ity)?", re.IGNORECASE)
# A "*" line holds any symmetric relation, such as Spouse. These say that its members are one.
_EQUIVALENCE = re.compile(
    r".*([ck]o-?ref|chain|cluster).*|(equiv|equal|alias|same|ident).*", re.IGNORECASE
)
UNTYPED = "Mention"
SUBTYPE = "__"  # brat allows neither "/" nor "." in a name

_SPANS = re.compile(
    r"(\S+) +(\d{1,10} +\d{1,10}(?: *; *\d{1,10} +\d{1,10})*)(?:\s(.*))?", re.DOTALL
)
_DECLARED = re.compile(rf"^({COREFERENCE.pattern})\s+\w+:", re.IGNORECASE | re.MULTILINE)
# LitBank tags each span twice: with a kind and type, and with the name of its chain.
_LITBANK_TYPE = re.compile(r"(PROP|NOM|PRON)_([A-Z]+)")
_LITBANK_CHAIN = re.compile(r".*-\d+")
_LITBANK_KINDS = dict(zip(("PROP", "NOM", "PRON"), KINDS, strict=True))
_NOT_READ = {"E": "events", "N": "normalisations", "#": "notes"}


class _Line(NamedTuple):
    number: int
    id: str
    rest: str

    @property
    def fields(self) -> list[str]:
        return self.rest.partition("\t")[0].split()


def read(source: Source) -> Iterator[Result]:
    if source.suffix == ".txt":
        yield _Reader(source.beside(".ann"), source).record()
    else:
        yield _Reader(source, source.beside(".txt")).record()


class _Reader:
    def __init__(self, source: Source, text_source: Source) -> None:
        self.source, self.text = source, text_source.text()
        self.has_mark = text_source.codec == "utf-8-sig"
        self.lines = list(self._lines())
        self.found: dict[str, Found] = {}
        self.closure = Closure()
        self.has_chains = False
        self.unread: Counter[str] = Counter()

    def _lines(self) -> Iterator[_Line]:
        lines = deque(self.source.lines())
        for number, line in lines:
            self.source.check(line, number)
        while lines:
            number, line = lines.popleft()
            if not (pieces := line.split(maxsplit=1)):
                continue
            if len(pieces) < 2 or pieces[0][0] not in "TRAMEN#*":
                hint = "a line starts with an id such as T1 or R1, and a tab"
                raise self.source.fault("this is not a brat annotation", number, hint)
            rest = pieces[1] + self._run_on(pieces[1], lines) if line[0] == "T" else pieces[1]
            yield _Line(number, pieces[0], rest.rstrip("\r\n"))

    def _run_on(self, rest: str, lines: deque[tuple[int, str]]) -> str:
        """Take the further lines of a quoted text, which some tools write with its line ends."""
        if not (match := _SPANS.fullmatch(rest)) or not match[3]:
            return ""
        spans, more = _offsets(match[2]), ""
        breaks = sum(self.text.count("\n", start, end) for start, end in spans)
        for taken, (_, line) in enumerate(islice(lines, breaks), 1):
            more += line
            if line.strip() and self._located(spans, match[3] + more):
                return "".join([lines.popleft()[1] for _ in range(taken)])
        return ""

    def _located(self, spans: list[Span], quoted: str | None) -> list[Span] | None:
        """The spans at which the text holds what is quoted. brat counts a byte-order mark."""
        readings = [spans, [(start - 1, end - 1) for start, end in spans]][: 1 + self.has_mark]
        return next((reading for reading in readings if _holds(self.text, reading, quoted)), None)

    def _of(self, letters: str) -> list[_Line]:
        return [line for line in self.lines if line.id[0] in letters]

    def record(self) -> Record:
        document = Document(self.source.stem, self.text, path=self.source.name)
        if not self.lines:  # brat makes an empty file for each text that awaits annotation
            return Record(document)
        self.unread.update(_NOT_READ[line.id[0]] for line in self._of("EN#"))
        self._spans()
        self._litbank_chains()
        relations = self._links()
        self._attributes()
        known = self.has_chains or self._declares_coreference()
        for line in [] if known else self._of("*")[:1]:
            message = f'"{line.fields[0]}" is read as a relation, and not as a chain'
            self.source.warn(message, line.number, 'a chain is named like "Coreference" or "Equiv"')
        distinct = {found.mention.id: found for found in self.found.values()}
        found = [
            item._replace(entity=self.closure.entity(id) if known else None)
            for id, item in distinct.items()
        ]
        record = numbered(document, found, self.source)
        document.relations = in_text_order(relations, document) or None
        record.layout = Unread(self.unread)
        return record

    def _declares_coreference(self) -> bool:
        """Whether a document without links is all singletons, rather than unlabelled."""
        path = self.source.path and self.source.path.with_name("annotation.conf")
        return bool(path and path.is_file() and _DECLARED.search(files.read_text(path)))

    def _spans(self) -> None:
        triggers = {field.partition(":")[2] for e in self._of("E") for field in e.fields[:1]}
        for line in self._of("T"):
            if line.id in self.found:
                raise self.source.fault(f'two annotations have the id "{line.id}"', line.number)
            if not (match := _SPANS.fullmatch(line.rest)):
                raise self.source.fault("a span needs a type, a start and an end", line.number)
            if line.id in triggers:
                continue
            spans = self._fragments(line, match[2], match[3])
            mention = Mention(line.id, spans[0][0], spans[-1][1])
            mention.type = None if match[1] == UNTYPED else match[1]
            if len(spans) > 1:
                mention.extra["parts"] = [list(span) for span in spans]
            self.found[line.id] = Found(mention, None, line.number)

    def _fragments(self, line: _Line, offsets: str, quoted: str | None) -> list[Span]:
        """The stretches of a span. Fragments with only white space between them are one."""
        if not (spans := self._located(_offsets(offsets), quoted)):
            spans = _offsets(offsets)
            actual = " ".join(self.text[max(a, 0) : b][:60] for a, b in spans[:3])
            message = f"{line.id} quotes {(quoted or '')[:60]!r}, but {offsets} holds {actual!r}"
            raise self.source.fault(message, line.number, _likely_cause(self.text, spans, quoted))
        spans.sort()
        merged = spans[:1]
        for (_, previous), (start, end) in pairwise(spans):
            if self.text[previous:start].strip():
                merged.append((start, end))
            else:
                merged[-1] = merged[-1][0], max(end, previous)
        return merged

    def _litbank_chains(self) -> None:
        typed = {}
        for found in self.found.values():
            mention = found.mention
            if match := _LITBANK_TYPE.fullmatch(mention.type or ""):
                mention.kind, mention.type = _LITBANK_KINDS[match[1]], match[2]
                typed[mention.start, mention.end] = found
        for id, found in self.found.items():
            mention = found.mention
            if typed and _LITBANK_CHAIN.fullmatch(chain := mention.type or ""):
                mention.type = None
                self.found[id] = typed.get((mention.start, mention.end), found)
                self.closure.link(self.found[id].mention.id, (chain,))
                self.has_chains = True

    def _targets(self, line: _Line, ids: list[str]) -> list[str] | None:
        """The mentions with these ids, or None if one is an event or the like."""
        if unknown := [id for id in ids if id not in self.found]:
            if missing := set(unknown) - {other.id for other in self.lines}:
                raise self.source.fault(f'there is no annotation "{min(missing)}"', line.number)
            self.unread["annotations of events"] += 1
            return None
        return [self.found[id].mention.id for id in ids]

    def _links(self) -> list[Relation]:
        relations: list[Relation] = []
        for line in self._of("R*"):
            if len(line.fields) < 3 or (line.id[0] == "R" and len(line.fields) > 3):
                raise self.source.fault("a relation needs a type and two arguments", line.number)
            label, *arguments = line.fields
            if arguments[0].lower().startswith("arg2:"):
                arguments.reverse()
            if not (ids := self._targets(line, [a.rpartition(":")[2] for a in arguments])):
                continue
            if COREFERENCE.fullmatch(label) or (
                line.id[0] == "*" and _EQUIVALENCE.fullmatch(label)
            ):
                self.has_chains = True
                for id in ids:
                    self.closure.link(id, ids[0])
            else:
                type, _, subtype = label.partition(SUBTYPE)
                relations += (
                    Relation(type, *pair, subtype or None) for pair in combinations(ids, 2)
                )
        return relations

    def _attributes(self) -> None:
        for line in self._of("AM"):
            name, target, value = [*line.fields, "", "", ""][:3]
            if name == "Kind" and value in KINDS and self._targets(line, [target]):
                self.found[target].mention.kind = value
            else:
                self.unread["attributes"] += 1


def _offsets(written: str) -> list[Span]:
    return [(int(start), int(end)) for start, end in map(str.split, written.split(";"))]


def _holds(text: str, spans: list[Span], quoted: str | None) -> bool:
    if not all(0 <= start < end <= len(text) for start, end in spans):
        return False
    actual = "".join(text[start:end] for start, end in spans)
    return not quoted or "".join(actual.split()) == "".join(quoted.split())


def _likely_cause(text: str, spans: list[Span], quoted: str | None) -> str:
    wide = re.compile("[\U00010000-\U0010ffff]")
    causes = {
        "the offsets count each CRLF line ending as one character: save the text with LF": (
            text.replace("\r\n", "\n"),
            quoted,
        ),
        "the offsets count CRLF line endings, but the text has LF": (
            text.replace("\n", "\r\n"),
            quoted,
        ),
        "the offsets count UTF-16 units, where an emoji takes two; brat counts characters": (
            wide.sub("??", text),
            quoted and wide.sub("??", quoted),
        ),
        "the offsets count an accented letter as one character: save the text as NFC": (
            normalize("NFC", text),
            quoted,
        ),
    }
    fitting = (cause for cause, (other, words) in causes.items() if _holds(other, spans, words))
    return next(fitting, "was the text changed after it was annotated?")
