"""Reading CoNLL-U, with coreference in CorefUD's Entity attribute."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from rcm_rules.core.document import Chains, Document, EmptyNode, Mention, Record
from rcm_rules.formats import brackets
from rcm_rules.formats.brackets import Bracket
from rcm_rules.formats.conllu_words import ConlluWordReader, ConlluWords
from rcm_rules.formats.numbering import Found, numbered
from rcm_rules.formats.source import Result, Source, attempt

NEWDOC = re.compile(r"#[ \t]*newdoc\b(?:[ \t]+id[ \t]*=[ \t]*(.*))?")
HEADER = re.compile(r"#[ \t]*global\.Entity[ \t]*=[ \t]*(\S+)")
FIELDS = "eid-etype-head-other"
TYPE_FIELDS = ("etype", "entity")  # GUM 2.8 and 2.9 have the second
OWN_TYPE, GUESSED = "label", "guessed"  # in the field `other`, as in "label:GPE,head:guessed"
LINKS = ("Bridge=", "SplitAnte=", "Split=")

_CHUNK = re.compile(r"\(([^()]+)(\)?)|([^()]+)\)|.+")
_PART = re.compile(r"(.+)\[(\d{1,4})/(\d{1,4})\]")


@dataclass(slots=True)
class ConlluLayout:
    lines: list[str]
    words: ConlluWords
    fields: str = FIELDS
    # The coreference as it was read, to tell a plain copy from a new response.
    chains: Chains | None = None
    as_read: list[Any] = field(default_factory=list)
    empty_mentions: int = 0

    def left_behind(self, format: str | None = None) -> dict[str, int]:
        if format == "conllu":
            return {}
        nodes = "\n".join(line for line in self.lines if line[:1] != "#")
        further = set(self.fields.split("-")) - {"GRP", *TYPE_FIELDS, *FIELDS.split("-")}
        lost = {
            "Bridge and SplitAnte values": sum(map(nodes.count, LINKS)),
            "mentions of empty nodes": self.empty_mentions,
            "documents' further Entity fields": int(bool(further)),
        }
        return lost | ({"documents' CoNLL-U comments and MISC values": 1} if format else {})


def coreference(record: Record) -> list[Any]:
    entity, mentions = record.chains.entity, record.document.mentions or ()
    return [(m.start, m.end, m.head, m.type, entity.get(m.id)) for m in mentions]


def read(source: Source) -> Iterator[Result]:
    fields = None
    for index, (first, lines) in enumerate(_documents(source)):
        # A header holds for the rest of the file.
        fields = _comment(lines, HEADER) or fields
        id = _comment(lines, NEWDOC) or source.default_id(index)
        yield attempt(_document, source, first, lines, fields, id)


def _comment(lines: list[str], pattern: re.Pattern[str]) -> str | None:
    """The value of a comment above the first word."""
    for line in lines:
        if line[:1].isdigit():
            break
        if found := pattern.match(line):
            return found[1]
    return None


def _documents(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Comments just above "# newdoc" belong to the document that it starts."""
    above: list[str] = []
    for first, text in source.blocks(NEWDOC):
        own = list(map(str.rstrip, text.removesuffix("\n").split("\n")))
        end = len(own)
        if any(line and line[0] != "#" for line in own):
            while own[end - 1].startswith("#"):
                end -= 1
        elif not NEWDOC.match(text):
            above += own
            continue
        yield first - len(above), above + own[:end]
        above = own[end:]


def _document(source: Source, first: int, lines: list[str], fields: str | None, id: str) -> Record:
    source.check("\n".join(lines), first)
    reader = ConlluWordReader(source, first, lines)
    text, entities = reader.read(), reader.entities()
    layout = ConlluLayout(lines, reader.words, fields or FIELDS)
    record = Record(Document(id, text, reader.words.tokens, line=first), layout=layout)
    if fields or entities:
        empty: list[tuple[Mention, EmptyNode]] = []
        found = _mentions(source, layout, _brackets(source, first, entities), empty)
        record = numbered(record.document, found, source, layout)
        record.chains.empty_nodes = [
            node._replace(mention=mention.id or f"∅{n}") for n, (mention, node) in enumerate(empty)
        ]
    layout.chains, layout.as_read = record.chains, coreference(record)
    return record


def _brackets(source: Source, first: int, entities: list[tuple[int, str]]) -> list[Bracket]:
    matcher = brackets.Matcher(source)
    for row, value in entities:
        for opening, closed, closing in _CHUNK.findall(value):
            if opening:
                fields = opening.split("-")
                matcher.open(Bracket(fields[0], row, first + row, fields, row if closed else -1))
            elif closing:
                matcher.close(closing, row, first + row)
            else:
                raise source.fault(f'"Entity={value[:60]}" has unmatched brackets', first + row)
    return matcher.finish()


def _mentions(
    source: Source,
    layout: ConlluLayout,
    found: list[Bracket],
    empty: list[tuple[Mention, EmptyNode]],
) -> Iterator[Found]:
    """Those that have words. `empty` gains each that an empty node heads, with or without words."""
    names, words = layout.fields.split("-"), layout.words
    rows, starts, ends = words.rows, words.tokens.start, words.tokens.end
    nodes = sorted(rows + words.empty_rows)
    for entity, pieces in _grouped(source, found):
        spans = []
        for piece in pieces:
            first = bisect_left(rows, piece.first)
            if first < (stop := bisect_right(rows, piece.last, first)):
                spans.append([starts[first], ends[stop - 1]])
        values, (start, end) = _values(names, pieces[0].fields), spans[0] if spans else (0, 0)
        mention = Mention("", start, end, type=values["type"] or None)
        if len(spans) > 1:
            mention.end, mention.extra["parts"] = max(end for _, end in spans), spans
        if values["head"] or not spans:
            row = _head_row(source, nodes, pieces, values["head"] or "1")
            word = bisect_left(rows, row)
            if rows[word : word + 1] == [row]:
                mention.head = starts[word], ends[word]
            else:
                empty.append((mention, _empty_node(layout, row, entity)))
        if spans:
            yield Found(mention, entity, pieces[0].line)
        else:
            layout.empty_mentions += 1


def _values(names: list[str], fields: list[str]) -> dict[str, str]:
    """A mention's type and head. In `other`, rcm notes where the two are not as the fields say."""
    values = dict(zip(names, fields, strict=False))
    other = dict(item.partition(":")[::2] for item in values.get("other", "").split(","))
    type = other.get(OWN_TYPE, values.get("etype") or values.get("entity", ""))
    head = "" if other.get("head") == GUESSED else values.get("head", "")
    return {"type": unquote(type) if "%" in type else type, "head": head}


def _head_row(source: Source, nodes: list[int], pieces: list[Bracket], head: str) -> int:
    """`head` counts the mention's own nodes from 1."""
    left = int(head) if head.isdecimal() and len(head) < 9 else 0
    for piece in pieces:
        first, stop = bisect_left(nodes, piece.first), bisect_right(nodes, piece.last)
        if 0 < left <= stop - first:
            return nodes[first + left - 1]
        left -= stop - first
    raise source.fault(f'the head "{head[:20]}" is not among the mention\'s words', pieces[0].line)


def _empty_node(layout: ConlluLayout, row: int, entity: str) -> EmptyNode:
    tokens, columns = layout.words.tokens, layout.lines[row].split("\t")
    id, opens = columns[0], columns[0].startswith("0.")
    word = min(max(bisect_left(layout.words.rows, row) - (not opens), 0), len(tokens) - 1)
    offset = (tokens.start if opens else tokens.end)[word] if tokens else 0
    links = frozenset(d.partition(":")[::2] for d in columns[8].split("|") if d != "_")
    return EmptyNode("", entity, offset, tokens.sentence[word] if tokens else 0, id, links)


def _grouped(source: Source, found: list[Bracket]) -> list[tuple[str, list[Bracket]]]:
    """Each mention's entity and brackets. A discontinuous one has "e5[1/2]" and "e5[2/2]"."""
    mentions: list[tuple[str, list[Bracket]]] = []
    waiting: dict[tuple[str, int, int], list[list[Bracket]]] = {}
    for bracket in found:
        if not (part := _PART.fullmatch(bracket.label) if "[" in bracket.label else None):
            mentions.append((bracket.label, [bracket]))
            continue
        entity, number, total = part[1], int(part[2]), int(part[3])
        if number == 1:
            pieces: list[Bracket] = []
            mentions.append((entity, pieces))
        elif waiting.get((entity, number, total)):
            pieces = waiting[entity, number, total].pop()
        else:
            raise source.fault(f'"{bracket.label}" follows no earlier part', bracket.line)
        pieces.append(bracket)
        if number < total:
            waiting.setdefault((entity, number + 1, total), []).append(pieces)
    if unfinished := [pieces[-1] for stack in waiting.values() for pieces in stack]:
        raise source.fault(f'"{unfinished[0].label}" lacks its next part', unfinished[0].line)
    return mentions
