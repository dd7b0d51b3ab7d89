"""Word lists and alias tables that stand in files of their own."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.files import read_text
from rcm_rules.core.resources import RULES
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.faults import error

Rows = Sequence[Sequence[str]]


def read_rows(path: Path) -> list[list[str]]:
    """A phrase a line, or in a .csv or .tsv file the names of one thing a line."""
    # Guessing an encoding would slow every start.
    text = normalize("NFC", read_text(path, guess=not path.is_relative_to(RULES)))
    rows: Iterable[list[str]] = (line.split("\t") for line in text.splitlines())
    if path.suffix.lower() in (".csv", ".tsv"):
        # Spreadsheets in much of Europe separate with semicolons.
        delimiter = "\t" if path.suffix.lower() == ".tsv" else max("\t,;", key=text.count)
        reader = csv.reader(
            io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        try:
            rows = list(reader)
        except csv.Error as fault:
            message, hint = f"this is not a table: {fault}", "check its quotation marks"
            raise RcmError(Diagnostic(message, str(path), reader.line_num, hint=hint)) from None
    cleaned = ([cell for cell in map(str.strip, row) if cell] for row in rows)
    return [row for row in cleaned if row and row[0] != "#" and not row[0].startswith("# ")]


def listed_files(file: s.RuleFile) -> list[s.Words]:
    return [w for w in file.statements if isinstance(w, s.Words) and w.source is not None]


def with_words(file: s.RuleFile, rows_of: Callable[[s.Words], Rows] | None = None) -> s.RuleFile:
    """The file with the words of its lists read in, by default from the files that they name."""
    statements, faults = list(file.statements), list(file.faults)
    for index, words in enumerate(statements):
        if not isinstance(words, s.Words) or words.source is None or words.words.rows:
            continue
        path = Path(file.path).parent / words.source
        try:
            rows = tuple(map(tuple, rows_of(words) if rows_of else read_rows(path)))
        except (OSError, ValueError) as fault:  # the second for a name that holds a NUL
            message = f'"{path}" cannot be read: {getattr(fault, "strerror", None) or fault}'
            faults.append(error(words.words.place, "import", message))
        except RcmError as fault:
            faults += fault.diagnostics
        else:
            # One empty row marks a file that was read and had no words.
            flat = tuple(word for row in rows for word in row)
            statements[index] = replace(
                words, words=replace(words.words, words=flat, rows=rows or ((),))
            )
    return replace(file, statements=tuple(statements), faults=tuple(faults))


def as_table(words: s.WordList) -> str:
    """The text of a .tsv file that holds the same rows."""
    stream = io.StringIO()
    csv.writer(stream, delimiter="\t", lineterminator="\n").writerows(words.rows)
    return stream.getvalue()
