"""CSV and TSV: a document on each row, with the other columns passing through."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import islice

from rcm_rules.core.document import Record
from rcm_rules.core.errors import RcmError, did_you_mean
from rcm_rules.formats import jsonl, records
from rcm_rules.formats.source import MAX_MARKUP, Result, Source, attempt

_DELIMITERS = "\t,;|"  # the tab comes first, so that a lone column may hold bare commas
_TITLE_ROWS = 20  # that may stand above the header


def read(source: Source) -> Iterator[Result]:
    csv.field_size_limit(MAX_MARKUP)
    lines = source.lines()
    waiting = deque(islice(lines, _TITLE_ROWS + 1))
    if not any(line.strip() for _, line in waiting):
        return
    delimiter, padded, names, text_field = _header(source, waiting)
    for index, row in enumerate(_rows(source, waiting, lines, delimiter, padded)):
        if isinstance(row, RcmError):
            yield row
        else:
            yield attempt(_document, source, names, text_field, *row, index)


def _header(source: Source, lines: deque[tuple[int, str]]) -> tuple[str, bool, list[str], str]:
    """The delimiter, whether a space follows it, the columns' names and the text's."""
    wanted, seen = (source.text_field or "text").strip(), []
    while lines:
        number, line = lines.popleft()
        readings = {
            d: [n.strip() for n in next(csv.reader([line], delimiter=d, skipinitialspace=True))]
            for d in _DELIMITERS
        }
        for delimiter, names in sorted(readings.items(), key=lambda item: -len(item[1])):
            matches = [name for name in names if name.casefold() == wanted.casefold()]
            if matches:
                source.check(line, number)
                text_field = wanted if wanted in names else matches[0]
                return delimiter, f"{delimiter} " in line, _distinct(names), text_field
        seen.append(max(readings.values(), key=len))
    names = max(seen[:3], key=len)
    hint = did_you_mean(wanted, names) or records.choices(dict.fromkeys(filter(None, names), ""))
    raise source.fault(f'the table has no column "{wanted}"', 1, hint)


def _distinct(names: list[str]) -> list[str]:
    """A column without a name has one that is blank, so that it is kept only where it is filled."""
    distinct: list[str] = []
    for number, name in enumerate(names, 1):
        distinct.append(f"{name} {number}" if not name or name in distinct else name)
    return distinct


def _rows(
    source: Source,
    waiting: deque[tuple[int, str]],
    lines: Iterator[tuple[int, str]],
    delimiter: str,
    padded: bool,
) -> Iterator[tuple[int, list[str]] | RcmError]:
    """Each row that is not empty, with its line. A stray quotation mark costs only its own row."""
    taken: list[tuple[int, str]] = []

    def take() -> Iterator[str]:
        while item := waiting.popleft() if waiting else next(lines, None):
            taken.append(item)
            yield item[1]

    while True:
        taken.clear()
        try:
            reader = csv.reader(take(), delimiter=delimiter, skipinitialspace=padded, strict=True)
            cells = next(reader, None)
        except csv.Error:
            waiting.extendleft(reversed(taken[1:]))
            if delimiter != "\t":
                hint = 'a cell in quotation marks ends with one, and doubles those inside: ""'
                yield source.fault("the row's quotation marks do not pair up", taken[0][0], hint)
                continue
            cells = taken[0][1].rstrip("\r\n").split("\t")  # most TSV quotes nothing
        if cells is None:
            return
        if any(cell.strip() for cell in cells):
            yield taken[0][0], cells


def _document(
    source: Source, names: list[str], text_field: str, line: int, cells: list[str], index: int
) -> Record:
    source.check("".join(cells), line)
    if any(cell.strip() for cell in cells[len(names) :]) or len(cells) <= names.index(text_field):
        hint = "a cell that holds the delimiter or a line end needs quotation marks around it"
        raise source.fault(f"the row has {len(cells)} cells, not {len(names)}", line, hint)
    row = {n.strip(): c for n, c in zip(names, cells, strict=False) if c or not n.startswith(" ")}
    id = next((cell.strip() for name, cell in row.items() if name.lower() == "id"), "")
    record = jsonl.from_dict(
        records.as_document(row, text_field) | {"id": id}, source.default_id(index)
    )
    record.document.line = line
    return record
