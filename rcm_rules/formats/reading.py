"""From files, folders and stdin to one stream of records."""

import lzma
import os
import re
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from hashlib import blake2b
from itertools import filterfalse
from pathlib import Path

from rcm_rules.core import files, guard
from rcm_rules.core.document import MARKUPS, Document, Record
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.formats import table
from rcm_rules.formats.repeats import without_repeats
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
    *,
    text_field: str | None = None,
    markup: str | None = None,
) -> Iterator[Record]:
    """The documents in files, folders and "-", one at a time.

    A bad document goes to `on_error` and the rest are kept; without `on_error` it raises. Finding
    no document raises either way. A repeated id gets a suffix, as in "a~2", and a warning.
    `text_field` names the field of a JSON record, or the column of a table, that holds the text.
    `markup` says what the texts are written in.
    """
    given = [str(inputs)] if isinstance(inputs, str | Path) else list(map(str, inputs))
    if format:
        table.load(format, "reader")
    if encoding:
        files.codec(b"", encoding)
    if missing := [name for name in given if name != "-" and not Path(name).exists()]:
        raise RcmError(*(Diagnostic("there is no such file or folder", name) for name in missing))
    if guard.is_replacing():  # a clash is better found before hours of work
        for name in given:
            for file in filter(None, _paths(name, format, None, text_field)):
                guard.reads(file)
    found = failed = False
    paths = (path for name in given for path in _paths(name, format, on_warning, text_field))
    with closing(_Ids()) as ids:
        for path in paths:
            for result in _results(path, format, encoding, on_warning, text_field):
                if isinstance(result, Record):
                    found = True
                    ids.keep_apart(result.document, on_warning)
                    yield with_markup(result, markup)
                elif on_error and not isinstance(result, guard.Clash):
                    failed = True
                    on_error(result)
                else:
                    raise result
    if not found:
        message = "no documents could be read" if failed else "no documents were found"
        raise RcmError(f"{message} in {', '.join(given) or 'the inputs'}")


def with_markup(record: Record, markup: str | None) -> Record:
    if markup not in (None, *MARKUPS):
        hint = f"choose from {', '.join(MARKUPS)}"
        raise RcmError(Diagnostic(f'there is no markup "{markup}"', hint=hint))
    return replace(record, document=replace(record.document, markup=markup)) if markup else record


class _Ids:
    """Digests of the ids so far. SQLite moves them to a nameless file as they outgrow 2 MB."""

    def __init__(self) -> None:
        self._table = sqlite3.connect("", check_same_thread=False)
        self._table.execute("CREATE TABLE ids (id BLOB PRIMARY KEY, uses INT) WITHOUT ROWID")
        self.close = self._table.close

    def keep_apart(self, document: Document, warn: Warn | None) -> None:
        given = document.id
        while (uses := self._use(given)) > 1:
            document.id = f"{given}~{uses}"
            if self._use(document.id) == 1:
                break
        if warn and document.id != given:
            message = f'an earlier document has the id "{given}", so this one is "{document.id}"'
            warn(Diagnostic(message, document.path, document.line, severity="warning"))

    def _use(self, id: str) -> int:
        key = [blake2b(id.encode(errors="surrogatepass"), digest_size=16).digest()]
        if self._table.execute("INSERT OR IGNORE INTO ids VALUES (?, 1)", key).rowcount:
            return 1
        self._table.execute("UPDATE ids SET uses = uses + 1 WHERE id = ?", key)
        return int(self._table.execute("SELECT uses FROM ids WHERE id = ?", key).fetchone()[0])


def _paths(
    name: str, format: str | None, warn: Warn | None, text_field: str | None
) -> Iterator[Path | None]:
    """A folder is walked twice, rather than held: it may have a million files."""
    if name == "-" or not Path(name).is_dir():
        yield None if name == "-" else Path(name)
        return

    def claimed(path: Path) -> bool:
        claims = table.claiming(files.uncompressed_name(path), "reader")
        if claims == ["csv"] and not format:  # among texts, it is mostly a list of something else
            return text_field is not None
        return format in claims if format else bool(claims)

    walk = partial(_walk, Path(name), format not in MARKUPS)
    if format and not any(map(claimed, walk())):
        yield from walk()
        return
    if warn and not format and (first := next(unknown := filterfalse(claimed, walk()), None)):
        message = f"skipped {1 + sum(1 for _ in unknown)} of unknown format, such as {first.name}"
        warn(Diagnostic(message, name, hint="--from names their format", severity="warning"))
    yield from filter(claimed, walk())


def _walk(folder: Path, standoff: bool, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    if (real := folder.resolve()) in above:  # a link back to a parent
        return
    names = sorted(os.listdir(folder), key=os.path.normcase)  # noqa: PTH208 (strings are smaller)
    plain = (files.uncompressed_name(Path(name)).lower() for name in names if standoff)
    annotated = {
        name.removesuffix(theirs) + ours
        for name in plain
        for ours, theirs in _STANDOFF.items()
        if name.endswith(theirs)
    }
    for name in names:
        if name.startswith((".", "__MACOSX")) or _ABOUT_THE_FOLDER.fullmatch(name):
            continue
        if (path := folder / name).is_dir():
            yield from _walk(path, standoff, above | {real})
        elif files.uncompressed_name(path).lower() not in annotated and not guard.is_redirected(
            path
        ):
            yield path


def _results(
    path: Path | None,
    format: str | None,
    encoding: str | None,
    warn: Warn | None,
    text_field: str | None,
) -> Iterator[Result]:
    name = str(path or "<stdin>")
    try:
        with files.open_bytes(path) as stream:
            source = Source(stream, path, encoding, warn, text_field)
            source.format = format = format or _format(source)
            source.is_unicode = format == "conllu" or ".json" in table.FORMATS[format].suffixes
            for result in without_repeats(table.load(format, "reader").read(source)):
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
