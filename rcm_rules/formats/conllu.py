"""Reading CoNLL-U, with coreference in CorefUD's Entity attribute."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from rcm_rules.document import Chains, Document, Mention, Record, Span, Tokens
from rcm_rules.formats import brackets
from rcm_rules.formats.brackets import Bracket, Found
from rcm_rules.formats.source import Result, Source, attempt

NEWDOC = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(.*))?")
HEADER = re.compile(r"#\s*global\.Entity\s*=\s*(\S+)")
FIELDS = "eid-etype-head-other"

_COMMENT = re.compile(r"#\s*(newpar|speaker)(?:\s*=\s*(.*)|\s+id\b.*|\s*)")
_ENTITY = re.compile(r"(?:^|\|)Entity=([^|]*)")
_CHUNK = re.compile(r"\(([^()]+)(\)?)|([^()]+)\)")
_PART = re.compile(r"(.+)\[(\d{1,4})/(\d{1,4})\]")
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")
_EMPTY_NODE = re.compile(r"\d+\.\d+")


@dataclass(slots=True)
class Layout:
    """The lines as they were read, and where each word and empty node lies in them."""

    lines: list[str]
    tokens: Tokens
    fields: str = FIELDS
    rows: list[int] = field(default_factory=list)  # the line of each word
    empty_rows: list[int] = field(default_factory=list)
    # The coreference as it was read, to tell a plain copy from a new response.
    chains: Chains | None = None
    as_read: list[Any] = field(default_factory=list)
    empty_mentions: int = 0


def coreference(record: Record) -> list[Any]:
    entity = record.chains.entity
    return [
        (m.start, m.end, m.head, m.type, entity.get(m.id)) for m in record.document.mentions or ()
    ]


def read(source: Source) -> Iterator[Result]:
    fields, index = None, 0
    above: list[str] = []
    for first, lines in source.blocks(NEWDOC.match):
        first, lines = first - len(above), above + lines
        # Comments above "# newdoc" belong to the document that it starts.
        end = len(lines)
        while end and lines[end - 1].startswith("#") and not NEWDOC.match(lines[end - 1]):
            end -= 1
        starts = any(map(NEWDOC.match, lines[: len(above) + 1]))
        if not starts and not any(line.strip() and line[0] != "#" for line in lines):
            end = 0
        elif not any(line[:1].isdigit() for line in lines):
            end = len(lines)
        lines, above = lines[:end], lines[end:]
        if lines:
            # A header holds for the rest of the file.
            fields = next((m[1] for m in map(HEADER.match, lines) if m), fields)
            yield attempt(_document, source, first, lines, fields, source.default_id(index))
            index += 1


def _document(source: Source, first: int, lines: list[str], fields: str | None, id: str) -> Record:
    source.check("\n".join(lines), first)
    reader = _Words(source, first, lines)
    reader.read()
    layout = reader.layout
    layout.fields = fields or FIELDS
    id = next(((m[1] or "").strip() for m in map(NEWDOC.match, lines) if m), "") or id
    document = Document(id, "".join(reader.text), layout.tokens, layout=layout, line=first)
    record = Record(document)
    if fields or reader.entities:
        found = list(_mentions(source, first, layout, reader.entities))
        record = brackets.numbered(document, found, source)
    layout.chains, layout.as_read = record.chains, coreference(record)
    return record


class _Words:
    """Builds the text and the tokens of one document."""

    def __init__(self, source: Source, first: int, lines: list[str]) -> None:
        self.source, self.first = source, first
        self.layout = Layout(lines, Tokens([], [], [], []))
        self.text: list[str] = []
        self.entities: list[tuple[int, str]] = []  # the row and value of each Entity attribute
        self.table: list[list[str]] = []
        self.parents: list[int] = []
        self.speakers: list[str] = []
        self.size = 0
        self.gap = ""

    def fault(self, message: str, row: int, hint: str | None = None) -> Exception:
        return self.source.fault(message, self.first + row, hint)

    def read(self) -> None:
        sentence: list[tuple[int, list[str]]] = []
        speaker = ""
        for row, line in enumerate([*self.layout.lines, ""]):
            if not line or line.isspace():
                if sentence:
                    self.add_sentence(sentence, speaker)
                    sentence, speaker = [], ""
            elif line[0] != "#":
                sentence.append((row, line.rstrip().split("\t")))
            elif comment := _COMMENT.fullmatch(line):
                if comment[1] == "speaker":
                    speaker = (comment[2] or "").strip()
                elif self.size:
                    self.gap = "\n\n"
        self.fill_columns()

    def add_sentence(self, rows: list[tuple[int, list[str]]], speaker: str) -> None:
        tokens, table, text = self.layout.tokens, self.table, self.text
        base, size, gap = len(table), self.size, self.gap
        ready: list[Span] = []  # the spans of a multiword token's words, last first
        for index, (row, columns) in enumerate(rows):
            if len(columns) != 10 or not columns[1]:
                message = f"a word needs 10 filled columns between tabs; this has {len(columns)}"
                raise self.fault(message, row)
            misc = columns[9]
            is_word = columns[0] == str(len(table) - base + 1)
            if "Entity=" in misc and (value := _ENTITY.search(misc)):
                self.entities.append((row, value[1]))
            if is_word and ready:
                start, end = ready.pop()
            elif is_word or not _EMPTY_NODE.fullmatch(columns[0]):
                start = size + len(gap)
                end = size = start + len(columns[1])
                text.append(gap + columns[1])
                gap = "" if "SpaceAfter=No" in misc else " "
                if not is_word:
                    ready = self.multiword(rows, index, len(table) - base + 1, start)[::-1]
                    continue
            else:
                self.layout.empty_rows.append(row)
                continue
            table.append(columns)
            tokens.start.append(start)
            tokens.end.append(end)
            self.layout.rows.append(row)
        count = len(table) - base
        tokens.sentence += [tokens.sentence[-1] + 1 if base else 0] * count
        self.speakers += [speaker] * count
        self.size, self.gap = size, " "
        self.add_parents(base)

    def multiword(
        self, rows: list[tuple[int, list[str]]], index: int, expected: int, start: int
    ) -> list[Span]:
        """A share of the surface token for each word: "del" gives "de" and "l" to de and el."""
        row, (id, surface, *_) = rows[index]
        ids = _RANGE.fullmatch(id)
        if not ids or int(ids[1]) != expected:
            hint = "a blank line must end each sentence" if id == "1" else None
            raise self.fault(f'expected word {expected}, not "{id[:20]}"', row, hint)
        count = int(ids[2]) - expected + 1
        forms = [
            c[1] for _, c in rows[index + 1 : index + 1 + 2 * count] if c[0].isdigit() and c[1:]
        ]
        if not 0 < count <= len(forms):
            raise self.fault(f'the multiword token "{id}" lacks its words', row)
        end = start + len(surface)
        if count > len(surface):
            return [(start, end)] * count
        spans = []
        for left, form in zip(reversed(range(count)), forms, strict=False):
            stop = min(start + len(form), end - left) if left else end
            spans.append((start, stop))
            start = stop
        return spans

    def add_parents(self, base: int) -> None:
        heads = [columns[6] for columns in self.table[base:]]
        known = {str(n + 1): base + n for n in range(len(heads))} | {"0": -1, "_": -1}
        try:
            self.parents += [known[head] for head in heads]
        except KeyError as error:
            row = self.layout.rows[base + heads.index(error.args[0])]
            raise self.fault(f'the head "{error.args[0]}" is not in the sentence', row) from None
        # Whatever walks up the tree would never come back from a cycle.
        reached: dict[int, int] = {-1: -1}
        for start in range(base, len(self.parents)):
            word = start
            while word not in reached:
                reached[word], word = start, self.parents[word]
            if reached[word] == start:
                raise self.fault("the heads form a cycle", self.layout.rows[word])

    def fill_columns(self) -> None:
        if not self.table:
            return
        tokens = self.layout.tokens
        _, word, lemma, upos, xpos, feats, heads, deprel, _, _ = map(
            list, zip(*self.table, strict=True)
        )
        tokens.word = word
        tokens.lemma, tokens.upos, tokens.xpos = _known(lemma), _known(upos), _known(xpos)
        if tokens.upos:
            tokens.feats = ["" if value == "_" else value for value in feats]
        if _known(heads):
            tokens.parent, tokens.deprel = self.parents, _known(deprel)
        tokens.speaker = self.speakers if any(self.speakers) else None


def _known(column: list[str]) -> list[str] | None:
    return column if any(value != "_" for value in column) else None


def _brackets(source: Source, first: int, entities: list[tuple[int, str]]) -> list[Bracket]:
    matcher = brackets.Matcher(source)
    for row, value in entities:
        size = 0
        for opening, closes, closing in _CHUNK.findall(value):
            size += len(opening) + len(closes) + len(closing) + 1
            if opening:
                fields = opening.split("-")
                matcher.open(Bracket(fields[0], row, first + row, fields))
                closing = closes and fields[0]
            if closing:
                matcher.close(closing, row, first + row)
        if size != len(value):
            raise source.fault(f'"Entity={value[:60]}" has unmatched brackets', first + row)
    return matcher.finish()


def _mentions(
    source: Source, first: int, layout: Layout, entities: list[tuple[int, str]]
) -> Iterator[Found]:
    names = layout.fields.split("-")
    nodes = sorted(layout.rows + layout.empty_rows) if "head" in names else []
    for entity, pieces in _grouped(source, _brackets(source, first, entities)):
        ranges = [range(*_between(layout.rows, piece)) for piece in pieces]
        spans = [(layout.tokens.start[r[0]], layout.tokens.end[r[-1]]) for r in ranges if r]
        if not spans:
            layout.empty_mentions += 1
            continue
        values = dict(zip(names, pieces[0].fields, strict=False))
        mention = Mention("", spans[0][0], max(end for _, end in spans))
        mention.type = unquote(values.get("etype") or values.get("entity") or "") or None
        if len(spans) > 1:
            mention.extra["parts"] = [list(span) for span in spans]
        if head := values.get("head"):
            rows = [row for piece in pieces for row in nodes[slice(*_between(nodes, piece))]]
            if not (head.isdecimal() and len(head) < 9 and 0 < int(head) <= len(rows)):
                message = f'the head "{head[:20]}" is not among the mention\'s {len(rows)} words'
                raise source.fault(message, pieces[0].line)
            word = bisect_left(layout.rows, rows[int(head) - 1])
            if layout.rows[word : word + 1] == [rows[int(head) - 1]]:
                mention.head = layout.tokens.start[word], layout.tokens.end[word]
        yield Found(mention, entity, pieces[0].line)


def _between(rows: list[int], bracket: Bracket) -> tuple[int, int]:
    return bisect_left(rows, bracket.first), bisect_right(rows, bracket.last)


def _grouped(source: Source, found: list[Bracket]) -> list[tuple[str, list[Bracket]]]:
    """Each mention's entity and brackets. A discontinuous one has "e5[1/2]" and "e5[2/2]"."""
    mentions: list[tuple[str, list[Bracket]]] = []
    waiting: dict[tuple[str, int, int], list[list[Bracket]]] = {}
    for bracket in found:
        if not (part := bracket.label[-1:] == "]" and _PART.fullmatch(bracket.label)):
            mentions.append((bracket.label, [bracket]))
            continue
        entity, number, total = part[1], int(part[2]), int(part[3])
        if number == 1:
            mentions.append((entity, pieces := []))
        elif waiting.get((entity, number, total)):
            pieces = waiting[entity, number, total].pop()
        else:
            raise source.fault(f'"{bracket.label}" follows no earlier part', bracket.line)
        pieces.append(bracket)
        if number < total:
            waiting.setdefault((entity, number + 1, total), []).append(pieces)
    for pieces in (pieces for stack in waiting.values() for pieces in stack):
        raise source.fault(f'"{pieces[-1].label}" lacks its next part', pieces[-1].line)
    return mentions
