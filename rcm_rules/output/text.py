"""Rewritten documents as JSON lines, as one text, or as a folder of files."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from rcm_rules.core import files
from rcm_rules.core.document import Document, Record
from rcm_rules.formats import jsonfields, jsonl, table
from rcm_rules.formats.file_names import file_name
from rcm_rules.rewriting import Style
from rcm_rules.rewriting.edits import rewrite

_WHOLE_FILES = {"text", "markdown", "html", "transcript", "vtt"}  # a document is the file's text
_SUFFIXES = {"markdown": ".md", "html": ".html"}
_OTHER_CHARSET = re.compile(r"""(?i)<meta[^>]+charset=(?!["']?utf-?8)""")


def lines(records: Iterable[Record], lang: str, style: Style) -> Iterator[str]:
    for record in records:
        document, (text, edits) = record.document, rewrite(record, lang, style)
        data = {"id": document.id, "text": text, "edits": [edit.to_dict() for edit in edits]}
        data |= {"markup": document.markup} if document.markup else {}
        yield jsonfields.line(
            data | jsonfields.others(document.extra, {*data, *jsonl.DOCUMENT_KEYS})
        )


def texts(records: Iterable[Record], lang: str, style: Style) -> Iterator[str]:
    """Each of several documents comes under its id, as `head` shows several files."""
    rest = iter(records)
    first = list(islice(rest, 2))
    for index, record in enumerate(chain(first, rest)):
        text = rewrite(record, lang, style).text
        heading = f"==> {' '.join(record.document.id.split())} <==\n" if len(first) > 1 else ""
        yield "\n" * (index > 0) + heading + text + "\n" * (not text.endswith("\n"))


def write_folder(
    records: Iterable[Record], folder: Path, lang: str, style: Style, roots: Sequence[Path] = ()
) -> None:
    """A file keeps its name, and its place below the folder of `roots` that it was read from."""
    taken: dict[Path, Counter[str]] = {}
    with files.adding_to_folder(folder) as draft:
        for record in records:
            text = rewrite(record, lang, style).text
            place, stem, suffix = _name(record.document, roots)
            name = file_name(stem, taken.setdefault(place / suffix.lower(), Counter())) + suffix
            with files.writing(draft / place / name) as stream:
                # The file is now UTF-8, and a byte-order mark overrules what a page says of itself.
                marked = suffix.lower() in (".html", ".htm") and _OTHER_CHARSET.search(text)
                stream.write("\ufeff" * bool(marked) + text)


def _name(document: Document, roots: Sequence[Path]) -> tuple[Path, str, str]:
    """Its subfolder, stem and suffix. One of the many documents of a file is named by its id."""
    by_id = document.id, _SUFFIXES.get(document.markup or "", ".txt")
    if not document.path or not (path := Path(document.path)).is_file():
        return Path(), *by_id
    root = next((root for root in roots if root in path.parents), path.parent)
    place, name = path.parent.relative_to(root), Path(files.uncompressed_name(path))
    formats = table.claiming(name.name, "reader")
    whole = _WHOLE_FILES.issuperset(formats) and document.id.startswith(name.stem)
    return (place, name.stem, name.suffix) if whole else (place, *by_id)
