"""From files, folders and stdin to one stream of records."""

import lzma
import os
import re
import sys
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path

from rcm_rules import files
from rcm_rules.document import Document, Record
from rcm_rules.errors import Diagnostic, RcmError
from rcm_rules.formats import table
from rcm_rules.formats.source import MAX_TEXT, Result, Source, Warn

_ABOUT_THE_FOLDER = re.compile(r"(?i)(readme|licen[cs]es?|copying)(\.(txt|md|rst))?|\w+\.conf")
# A text beside its standoff annotations is read through them.
_STANDOFF = {".txt": ".ann", ".sgm": ".apf.xml"}


def read(
    inputs: Iterable[str | Path] | str | Path,
    format: str | None = None,
    encoding: str | None = None,
    on_error: Callable[[RcmError], None] | None = None,
    on_warning: Warn | None = None,
) -> Iterator[Record]:
    """The documents in files, folders and "-", one at a time.

    A bad document goes to `on_error` and the rest are kept; without `on_error` it raises. Finding
    no document raises either way. A repeated id gets a suffix, as in "a~2", and a warning.
    """
    given = [str(inputs)] if isinstance(inputs, str | Path) else list(map(str, inputs))
    if format:
        table.load(format, "reader")
    if encoding:
        files.codec(b"", encoding)
    if missing := [name for name in given if name != "-" and not Path(name).exists()]:
        raise RcmError(*(Diagnostic("there is no such file or folder", name) for name in missing))
    seen: Counter[str] = Counter()
    failed = False
    for name in given:
        for path in _paths(name, format, on_warning):
            for result in _results(path, format, encoding, on_warning):
                if isinstance(result, Record):
                    _keep_apart(result.document, seen, on_warning)
                    yield result
                elif on_error:
                    failed = True
                    on_error(result)
                else:
                    raise result
    if not seen:
        message = "no documents could be read" if failed else "no documents were found"
        raise RcmError(f"{message} in {', '.join(given) or 'the inputs'}")


def _keep_apart(document: Document, seen: Counter[str], warn: Warn | None) -> None:
    given = document.id
    while document.id in seen:
        seen[given] += 1
        document.id = f"{given}~{seen[given]}"
    seen[document.id] = 1
    if warn and document.id != given:
        message = f'an earlier document has the id "{given}", so this one is "{document.id}"'
        warn(Diagnostic(message, document.path, document.line, severity="warning"))


def _paths(name: str, format: str | None, warn: Warn | None) -> list[Path | None]:
    if name == "-" or not Path(name).is_dir():
        return [None if name == "-" else Path(name)]
    found = {path: files.uncompressed_name(path) for path in _walk(Path(name))}
    if format != "text":
        present = {(path.parent, plain.lower()) for path, plain in found.items()}
        found = {p: n for p, n in found.items() if (p.parent, _annotations(n)) not in present}
    claims = {path: table.claiming(plain, "reader") for path, plain in found.items()}
    if format:
        return [path for path in found if format in claims[path]] or list(found)
    if warn and (unknown := [path for path in found if not claims[path]]):
        message = f"skipped {len(unknown)} of unknown format, such as {unknown[0].name}"
        warn(Diagnostic(message, name, hint="--from names their format", severity="warning"))
    return [path for path in found if claims[path]]


def _annotations(name: str) -> str | None:
    path = Path(name.lower())
    return path.stem + _STANDOFF[path.suffix] if path.suffix in _STANDOFF else None


def _walk(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    if (real := folder.resolve()) in above:  # a link back to a parent
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "__MACOSX")) or _ABOUT_THE_FOLDER.fullmatch(path.name):
            continue
        if path.is_dir():
            yield from _walk(path, above | {real})
        else:
            yield path


def _results(
    path: Path | None, format: str | None, encoding: str | None, warn: Warn | None
) -> Iterator[Result]:
    name = str(path or "<stdin>")
    try:
        with files.open_bytes(path) if path else nullcontext(sys.stdin.buffer) as stream:
            source = Source(stream, path, encoding, warn)
            for result in table.load(format or _format(source), "reader").read(source):
                yield _placed(result, source) if isinstance(result, Record) else result
    except RcmError as error:
        yield error
    except UnicodeError as error:
        yield RcmError(Diagnostic(f"cannot decode: {error}", name, 1, hint=files.TRY_ENCODING))
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or "the compressed file is damaged or cut short"
        yield RcmError(Diagnostic(cause, os.fspath(getattr(error, "filename", None) or name), 1))


def _placed(record: Record, source: Source) -> Result:
    document = record.document
    document.path, document.line = document.path or source.name, document.line or 1
    if len(document.text) > MAX_TEXT:
        message = f"the text has {len(document.text):,} characters; the limit is {MAX_TEXT:,}"
        return source.fault(message, document.line, "split it into several documents")
    return record


def _format(source: Source) -> str:
    claimed = table.claiming(source.suffix, "reader")
    for format in claimed or table.names("reader"):
        if (sign := table.FORMATS[format].sign) and re.search(sign, source.head):
            return format
    if claimed or not source.suffix:
        return claimed[0] if claimed else "text"
    hint = f"name it with --from: {', '.join(table.names('reader'))}"
    raise source.fault(f'the suffix "{source.suffix}" does not tell the format', hint=hint)
