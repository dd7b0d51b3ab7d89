"""Every file is read and written here: whole or not at all, and never over an input."""

import bz2
import codecs
import gzip
import io
import json
import lzma
import os
import shutil
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TextIO

from rcm_rules.core import drafts, guard
from rcm_rules.core.errors import Diagnostic, RcmError

TRY_ENCODING = "name the file's encoding with --encoding"

# What English, Chinese and Japanese are saved in. A longer list misreads more short texts.
_GUESSED = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_GUESSED += ["gb18030", "big5hkscs", "cp932", "euc_jis_2004", "iso2022_jp_2"]

COMPRESSORS: dict[str, Callable[[Any, str], Any]] = {
    # No name or time in the header, so that the same inputs give the same bytes.
    ".gz": lambda stream, mode: gzip.GzipFile("", mode, fileobj=stream, mtime=0),
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


def codec(sample: bytes, encoding: str | None = None, *, guess: bool = False) -> str:
    """The codec for a file that starts with `sample`: as named, guessed, or else Unicode."""
    if encoding is None and guess:
        import chardet

        found = chardet.detect(sample, max_bytes=len(sample) or 1, include_encodings=_GUESSED)
        encoding = found["encoding"]  # it names none for text with control characters
    encoding = encoding or json.detect_encoding(sample)
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise RcmError(f'there is no encoding "{encoding}"') from None
    return "utf-8" if encoding == "ascii" else codecs.lookup(encoding).name


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Bytes as text, without a byte-order mark and with line ends untouched."""
    try:
        return data.decode(codec(data, encoding)).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        message = f"byte 0x{error.object[error.start]:02X} is not valid {error.encoding}"
        line = error.object.count(b"\n", 0, error.start) + 1
        hint = "save the file as UTF-8"
        hint += ", or convert it with `rcm fmt --encoding NAME`" * name.endswith(".rcm")
        raise RcmError(Diagnostic(message, name, line, hint=hint)) from None


def uncompressed_name(path: Path) -> str:
    return path.stem if path.suffix.lower() in COMPRESSORS else path.name


@contextmanager
def open_bytes(path: Path | None) -> Iterator[IO[bytes]]:
    """A file of documents, decompressed if its suffix says so. None is standard input."""
    if path is None:
        with suppress(io.UnsupportedOperation):
            guard.reads(sys.stdin.fileno())
        yield sys.stdin.buffer
        return
    guard.reads(path)
    with ExitStack() as stack:
        stream = stack.enter_context(path.open("rb"))
        if decompress := COMPRESSORS.get(path.suffix.lower()):
            stream = stack.enter_context(decompress(stream, "rb"))
        yield stream


def read_bytes(path: Path) -> bytes:
    """A file that is loaded whole: rules, a list, a part of a model."""
    guard.reads(path, lasting=True)
    with open_bytes(path) as stream:
        return stream.read()


def read_text(path: Path, encoding: str | None = None, *, guess: bool = False) -> str:
    """Unicode, unless `encoding` names another. `guess` is for plain text and CSV."""
    data = read_bytes(path)
    found = codec(data, encoding, guess=guess)
    text = decode(data, str(path), found)
    if encoding is None and not found.startswith("utf"):
        lines = enumerate(text.splitlines(), 1)
        number, line = next((each for each in lines if not each[1].isascii()), (1, ""))
        message, hint = f'read as {found}: "{line[:60]}"', "if that is wrong, save it as UTF-8"
        warning = Diagnostic(message, str(path), number, hint=hint, severity="warning")
        warnings.warn(str(warning), UnicodeWarning, stacklevel=2)
    return text


def read_yaml(path: Path) -> Any:
    """The file's one YAML document. `no` and `on` stay words, and a repeated key is an error."""
    from rcm_rules.core.yamlfile import load

    return load(read_text(path), str(path))


@contextmanager
def stdout() -> Iterator[TextIO]:
    """Standard output as UTF-8 with untouched line ends, whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    yield sys.stdout
    sys.stdout.flush()


@contextmanager
def writing(path: Path | None) -> Iterator[TextIO]:
    """A UTF-8 stream whose content replaces `path` only if the block ends without error.

    A file that the run reads, before or inside the block, is refused. A link keeps pointing at its
    file, a file keeps its permissions, missing folders are made, and a suffix such as .gz
    compresses. A device or pipe is written directly. None and "-" are standard output.
    """
    if path is None or str(path) in ("-", "/dev/stdout", "/dev/fd/1"):
        with stdout() as stream:
            yield stream
        return
    with guard.run(), _text_stream(path) as stream:
        guard.writes(path)
        yield stream


def edit(
    path: Path, change: Callable[[str], str], new: str | None = None, encoding: str | None = None
) -> bool:
    """Change a file's text as it is now, in turn with other runs. Returns whether it was written.

    `new` is the text of a file that does not exist yet. A named `encoding` becomes UTF-8.
    """
    folder = Path(os.path.realpath(path)).parent
    if new is not None:
        folder.mkdir(parents=True, exist_ok=True)
    with drafts.locked(folder):
        before = read_text(path, encoding) if new is None or path.exists() else None
        after = change(new or "" if before is None else before)
        if written := after != before or encoding is not None:
            with _text_stream(path) as stream:
                stream.write(after)
    return written


@contextmanager
def _text_stream(path: Path) -> Iterator[TextIO]:
    with ExitStack() as stack:
        special = path.exists() and not path.is_file()
        binary = stack.enter_context(path.open("wb") if special else drafts.replacing(path))
        if compress := COMPRESSORS.get(path.suffix.lower()):
            binary = stack.enter_context(compress(binary, "wb"))
        # Half an emoji, which JSON can carry, goes out as the escape that it came in as.
        yield stack.enter_context(io.TextIOWrapper(binary, "utf-8", "backslashreplace", ""))


@contextmanager
def writing_folder(path: Path) -> Iterator[Path]:
    """An empty folder that replaces `path` only if the block ends without error."""
    _require_folder(path)
    if path.exists():
        drafts.remove_abandoned(path)
    with drafts.drafting(path) as (draft, real):
        draft.mkdir()
        yield draft
        old = draft.with_name("old")
        with drafts.locked(real.parent):
            try:
                if real.exists():
                    shutil.copymode(real, draft)
                    real.rename(old)
                draft.rename(real)
            finally:
                if old.exists() and not real.exists():
                    old.rename(real)


@contextmanager
def adding_to_folder(path: Path) -> Iterator[Path]:
    """An empty folder whose files move into `path` only if the block ends without error.

    If one of them would replace a file that the run reads, none moves.
    """
    _require_folder(path)
    with guard.run(), drafts.drafting(path, inside=True) as (draft, real):
        draft.mkdir()
        yield draft
        names = sorted(file.relative_to(draft) for file in draft.rglob("*") if file.is_file())
        for name in names:
            guard.writes(path / name)
        for folder in {real, *((real / name).parent for name in names)}:
            folder.mkdir(parents=True, exist_ok=True)
        for name in names:
            if (real / name).is_file():
                shutil.copymode(real / name, draft / name)
            shutil.move(draft / name, (real / name).resolve())


def _require_folder(path: Path) -> None:
    if path.exists() and not path.is_dir():
        raise RcmError(Diagnostic("this is a file, and the output is a folder", str(path)))
