"""From a stream of records to a file, a folder or stdout."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from rcm_rules.core import files, guard
from rcm_rules.core.document import Record
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.formats import table
from rcm_rules.formats.losses import CONTENTS, counted


def write(
    records: Iterable[Record], target: Path | str | None, format: str | None = None
) -> Counter[str]:
    """Write to `target`, whole or not at all, or to stdout if it is None or "-".

    Returns how many of each thing the format could not hold.
    """
    path = _path(target)
    format = format or format_of(path)
    module = table.load(format, "writer")
    losses: Counter[str] = Counter()
    records = guard.sources(records)
    if hasattr(module, "HOLDS"):
        records = counted(records, module.HOLDS, losses)
        if "tokens" in module.HOLDS and "markup" not in module.HOLDS:
            from rcm_rules.formats.prose import in_prose

            records = map(in_prose, records)  # tags are no words
    if hasattr(module, "write_folder"):
        if path is None:
            raise RcmError(Diagnostic(f"{format} is written as a folder", hint="name it with -o"))
        with files.adding_to_folder(path) as folder:
            module.write_folder(records, folder, losses)
    else:
        with files.writing(path) as stream:
            module.write(records, stream, losses)
    return +losses


def convert(
    records: Iterable[Record], target: Path | str | None, format: str | None = None
) -> Counter[str]:
    """Like `write`, but JSON lines keep the tokens, and what only the source holds is counted."""
    format = format or format_of(_path(target))
    losses: Counter[str] = Counter()

    def prepared(record: Record) -> Record:
        if left_behind := getattr(record.layout, "left_behind", None):
            losses.update(left_behind(format))
        if format != "jsonl":
            return record
        return Record(replace(record.document, own_tokens=True), record.chains)

    if format == "jsonl":
        records = counted(records, CONTENTS.keys() - {"tags", "syntax", "speakers"}, losses)
    return write(map(prepared, records), target, format) + losses


def _path(target: Path | str | None) -> Path | None:
    return None if target is None or str(target) == "-" else Path(target)


def format_of(target: Path | None) -> str:
    """The format that a target's suffix asks for. With no suffix it is JSON lines."""
    name = files.uncompressed_name(target) if target else ""
    if claimed := table.claiming(name, "writer"):
        return claimed[0]
    if not Path(name).suffix:
        return "jsonl"
    message = f'the suffix "{Path(name).suffix}" does not tell the format'
    hint = f"name it with --to: {', '.join(table.names('writer'))}"
    raise RcmError(Diagnostic(message, str(target), hint=hint))
