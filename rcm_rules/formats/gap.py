"""GAP: a table with a passage, a pronoun and two names on each row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TextIO

from rcm_rules.core.document import Document, Mention, Record, Span
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.formats.numbering import Found, numbered
from rcm_rules.formats.source import Result, Source, attempt

HOLDS = {"kinds", "document keys"}

_KINDS = {"Pronoun": "pronoun", "A": "name", "B": "name"}
_COLUMNS = "ID Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref URL"
_ANSWERS = {"true": True, "false": False, "1": True, "0": False, "": None}
_BREAKS = str.maketrans("\t\r\n", "   ")


class GapLayout(NamedTuple):
    spans: dict[str, Span]  # of the pronoun and the names, even if mentions are found anew


def read(source: Source) -> Iterator[Result]:
    rows = ((n, line.rstrip("\r\n")) for n, line in source.lines() if line.strip())
    number, header = next(rows, (1, _COLUMNS.replace(" ", "\t")))
    names = [re.sub(r"[ _]", "-", name.strip().strip('"').lower()) for name in header.split("\t")]
    needed = ["Text", *_KINDS, *(f"{role}-offset" for role in _KINDS)]
    if missing := [name for name in needed if name.lower() not in names]:
        hint = "the first line names the columns, with tabs between them"
        raise source.fault(f"GAP needs the columns {', '.join(missing)}", number, hint)
    for index, (number, line) in enumerate(rows):
        yield attempt(_document, source, names, line, number, index)


def _unquoted(cell: str) -> str:
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if quoted else cell


def _document(source: Source, names: list[str], line: str, number: int, index: int) -> Record:
    source.check(line, number)
    cells = line.split("\t")
    if any(cell.strip() for cell in cells[len(names) :]):
        raise source.fault(f"the row has {len(cells)} columns, not {len(names)}", number)
    row = dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
    # The published files quote nothing, but a spreadsheet that saves them does.
    cell = row["text"]
    row = {name: _unquoted(cell.strip()).strip() for name, cell in row.items()}
    readings = [cell, cell.strip(), _unquoted(cell.strip()), row["text"]]
    text = max(readings, key=lambda text: sum(bool(_span(row, role, text)) for role in _KINDS))
    spans, found = {}, []
    for role, kind in _KINDS.items():
        if (span := _span(row, role, text)) is None:
            words, offset = row[role.lower()][:40], row[f"{role.lower()}-offset"][:20]
            message = f'{role} is "{words}", which is not at offset "{offset}"'
            raise source.fault(message, number, "offsets count the characters of Text from 0")
        spans[role] = span
        found.append(Found(Mention(role, *span, kind=kind), _entity(source, row, role, number)))
    id = row.get("id") or source.default_id(index)
    extra = {"url": row["url"]} if row.get("url") else {}
    record = numbered(Document(id, text, extra=extra, line=number), found, layout=GapLayout(spans))
    record.chains.partial = True
    return record


def _span(row: dict[str, str], role: str, text: str) -> Span | None:
    words, offset = row[role.lower()], row[f"{role.lower()}-offset"].removesuffix(".0")
    if words and offset.isdecimal() and len(offset) < 12 and text.startswith(words, int(offset)):
        return int(offset), int(offset) + len(words)
    return None


def _entity(source: Source, row: dict[str, str], role: str, number: int) -> str | None:
    if role == "Pronoun":
        return "e0" if row.get("a-coref") or row.get("b-coref") else None
    answer = row.get(f"{role.lower()}-coref", "")
    if answer.lower() not in _ANSWERS:
        raise source.fault(f'{role}-coref is "{answer[:20]}", not TRUE or FALSE', number)
    corefers = _ANSWERS[answer.lower()]
    return None if corefers is None else "e0" if corefers else {"A": "e1", "B": "e2"}[role]


def write(records: Iterable[Record], stream: TextIO, losses: Counter[str]) -> None:
    stream.write(_COLUMNS.replace(" ", "\t") + "\n")
    for record in records:
        document = record.document
        spans = _asked(record)
        entity = {role: entity_at(record, span) for role, span in spans.items()}
        cells = [document.id, document.text]
        for role in _KINDS:
            cells += [document.text[slice(*spans[role])], str(spans[role][0])]
            if role != "Pronoun":
                corefers = entity[role] is not None and entity[role] == entity["Pronoun"]
                cells.append(str(corefers).upper() if record.chains.entity else "")
        cells.append(str(document.extra.get("url", "")))
        stream.write("\t".join(cell.translate(_BREAKS) for cell in cells) + "\n")
        losses["further mentions"] += max(len(document.mentions or ()) - len(_KINDS), 0)
        losses["other keys"] += len(document.extra.keys() - {"url"})
        losses["documents' exact spacing"] += document.text.translate(_BREAKS) != document.text


def _asked(record: Record) -> dict[str, Span]:
    if isinstance(record.layout, GapLayout):
        return record.layout.spans
    document = record.document
    spans = {m.id: (m.start, m.end) for m in document.mentions or () if m.id in _KINDS}
    if len(spans) < len(_KINDS):
        message = 'GAP needs mentions with the ids "Pronoun", "A" and "B"'
        raise RcmError(Diagnostic(message, document.path, document.line))
    return spans


def entity_at(record: Record, span: Span) -> str | None:
    """The entity of the mention on the span, or else of the widest whose head touches it."""
    touching = [
        ((m.start, m.end) == span, m.end - m.start, m.id)
        for m in record.document.mentions or ()
        if (head := m.head or (m.start, m.end))[0] < span[1] and head[1] > span[0]
    ]
    return record.chains.entity.get(max(touching)[2]) if touching else None
