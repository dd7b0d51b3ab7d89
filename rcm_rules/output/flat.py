"""Flat records as JSON lines, or as a table if the file's name asks for one."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from rcm_rules.core import files
from rcm_rules.core.cells import as_text
from rcm_rules.core.terminal import printable
from rcm_rules.formats.jsonfields import line

_DELIMITERS = {".csv": ",", ".tsv": "\t"}


def suffix_of(path: Path | None) -> str:
    return Path(files.uncompressed_name(path)).suffix.lower() if path else ""


def write_flat(
    rows: Iterable[dict[str, Any]], fields: Sequence[str], path: Path | None, *, table: bool = True
) -> None:
    with files.writing(path) as stream:
        if table and (delimiter := _DELIMITERS.get(suffix_of(path))):
            writer = csv.writer(stream, delimiter=delimiter)
            writer.writerow(fields)
            writer.writerows([as_text(row[field]) for field in fields] for row in rows)
        else:
            lines = map(line, rows)
            stream.writelines(map(printable, lines) if stream.isatty() else lines)
