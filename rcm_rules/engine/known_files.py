"""Reading a list of known entities from CSV, TSV, JSON lines or YAML."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.files import read_text, uncompressed_name
from rcm_rules.engine.known import KnownEntity

# A row's line, and the values under each of its headings.
Row = tuple[int, list[tuple[str, list[str]]]]

_FIELDS = {
    "id": re.compile(r"(entity|known)?id"),
    "type": re.compile(r"(entity)?type"),
    "aliases": re.compile(r"(alias(es)?|synonyms?|(entity)?names?)\d*"),
}
_BETWEEN_ALIASES = re.compile(r"[|;\r\n]")


def read_known(path: Path) -> list[KnownEntity]:
    """Rows that repeat an id add aliases to it."""
    reader = _READERS.get(Path(uncompressed_name(path)).suffix.lower())
    if reader is None:
        hint = f"name it {', '.join(_READERS)}"
        raise RcmError(Diagnostic("the format of this list is not known", str(path), 1, hint=hint))
    faults: list[Diagnostic] = []
    known: dict[str, KnownEntity] = {}
    for line, cells in reader(path, faults):
        fields: dict[str | None, list[str]] = {name: [] for name in (*_FIELDS, None)}
        for heading, values in cells:
            fields[_field(heading)] += filter(None, map(str.strip, values))
        if problem := _add(known, fields["id"], fields["type"], fields["aliases"]):
            faults.append(Diagnostic(problem, str(path), line))
    if faults or not known:
        raise RcmError(*faults or [Diagnostic("the list has no entities", str(path), 1)])
    return list(known.values())


@lru_cache(maxsize=256)  # every row asks about its headings
def _field(heading: str) -> str | None:
    plain = re.sub(r"[\W_]", "", heading.casefold())
    return next((name for name, pattern in _FIELDS.items() if pattern.fullmatch(plain)), None)


def _add(
    known: dict[str, KnownEntity], ids: list[str], types: list[str], aliases: list[str]
) -> str | None:
    """Add a row, or say what is wrong with it."""
    if len(ids) != 1:
        return "this entry has more than one id" if ids else "this entry has no id"
    if not aliases:
        return f'"{ids[0]}" has no name or aliases'
    earlier = known.get(ids[0], KnownEntity(ids[0], None, ()))
    types = [earlier.type, *types] if earlier.type else types
    if len({name.casefold() for name in types}) > 1:
        return f'"{ids[0]}" is given the types {" and ".join(types)}'
    merged = tuple(dict.fromkeys([*earlier.aliases, *aliases]))
    known[ids[0]] = KnownEntity(ids[0], types[0] if types else None, merged)
    return None


def _table_rows(path: Path, faults: list[Diagnostic]) -> Iterator[Row]:
    text = read_text(path, guess=True)
    try:
        # The header shows the delimiter, and whatever stands above it is a title.
        for delimiter in ",\t;|":
            rows = csv.reader(
                io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
            )
            if header := next((row for row in rows if _is_header(row)), None):
                break
        else:
            hint = "the first row should read id,type,aliases"
            raise RcmError(Diagnostic("the columns are not named", str(path), 1, hint=hint))
        line, id_column = rows.line_num + 1, list(map(_field, header)).index("id")
        for row in rows:
            repeats = "id" in map(_field, row[id_column : id_column + 1]) and _is_header(row)
            if problem := _misshapen(header, row, delimiter):
                faults.append(Diagnostic(problem[0], str(path), line, hint=problem[1]))
            elif any(map(str.strip, row)) and not repeats:
                yield (
                    line,
                    [(name, _split(name, cell)) for name, cell in zip(header, row, strict=False)],
                )
            line = rows.line_num + 1
    except csv.Error as error:
        faults.append(Diagnostic(f"this is not a valid table: {error}", str(path), rows.line_num))


def _is_header(row: list[str]) -> bool:
    return {"id", "aliases"} <= set(map(_field, row))


def _misshapen(header: list[str], row: list[str], delimiter: str) -> tuple[str, str] | None:
    if len(row) <= len(header) and header[-1].strip() and "".join(row).isprintable():
        return None
    width = max(i for i, heading in enumerate(header, 1) if heading.strip())
    if any(map(str.strip, row[width:])):
        return "this row has more cells than the header", "put | between aliases, and quote commas"
    later_lines = (line for cell in row for line in cell.splitlines()[1:])
    if any(line.count(delimiter) >= max(width - 1, 2) for line in later_lines):
        return "a cell runs on into the next rows", "close its quotation mark"
    return None


def _split(heading: str, cell: str) -> list[str]:
    return _BETWEEN_ALIASES.split(cell) if _field(heading) == "aliases" else [cell]


def _json_rows(path: Path, faults: list[Diagnostic]) -> Iterator[Row]:
    for line, content in enumerate(io.StringIO(read_text(path), newline=None), 1):
        if not content.strip():
            continue
        try:
            entry = json.loads(content.rstrip(), parse_int=str, parse_float=str)
        except json.JSONDecodeError as error:
            faults.append(
                Diagnostic(f"this is not JSON: {error.msg}", str(path), line, error.colno)
            )
            continue
        cells = [
            (name, value if isinstance(value, list) else [value])
            for name, value in (entry.items() if isinstance(entry, dict) else ())
            if value is not None and _field(name)
        ]
        if cells and all(isinstance(value, str) for _, values in cells for value in values):
            yield line, cells
        else:
            hint = 'write {"id": "Q1", "type": "PER", "aliases": ["Ina Voss"]}'
            faults.append(Diagnostic("this is not an entity", str(path), line, hint=hint))


def _yaml_rows(path: Path, faults: list[Diagnostic]) -> Iterator[Row]:
    """A list of entries, or a mapping from each id to its entry or to its aliases."""
    import yaml

    from rcm_rules.core.yaml_nodes import Table

    table = Table(path)

    def cells(node: yaml.Node) -> list[tuple[str, list[str]]]:
        if not isinstance(node, yaml.MappingNode):
            return [("aliases", table.words(node))]
        return [(k, table.words(v)) for k, v in table.entries(node).items() if _field(k)]

    if isinstance(table.root, yaml.MappingNode):
        rows = [(n, [("id", [name]), *cells(n)]) for name, n in table.entries(table.root).items()]
    else:
        rows = [(node, cells(node)) for node in table.items(table.root)]
    for node, row in rows:
        # An entry that only lends its type to others is no entity.
        if {"id", "aliases"} <= {_field(name) for name, _ in row} or node not in table.merged:
            yield node.start_mark.line + 1, row
    faults += table.faults


_READERS: dict[str, Callable[[Path, list[Diagnostic]], Iterator[Row]]] = {
    ".csv": _table_rows,
    ".tsv": _table_rows,
    ".jsonl": _json_rows,
    ".json": _yaml_rows,  # JSON is YAML
    ".yaml": _yaml_rows,
    ".yml": _yaml_rows,
}
