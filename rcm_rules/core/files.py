"""Reading text and YAML, and writing files and folders whole or not at all."""

import bz2
import codecs
import errno
import gzip
import io
import lzma
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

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


def codec(sample: bytes, encoding: str | None = None) -> str:
    """The name of the codec for a file that starts with `sample`."""
    import chardet

    if encoding is None:
        guess = chardet.detect(sample, max_bytes=len(sample) or 1, include_encodings=_GUESSED)
        encoding = guess["encoding"] or "utf-8"  # it names none for text with control characters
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
        message = f"byte 0x{data[error.start]:02X} is not valid {error.encoding}"
        line = data.count(b"\n", 0, error.start) + 1
        raise RcmError(Diagnostic(message, name, line, hint=TRY_ENCODING)) from None


def uncompressed_name(path: Path) -> str:
    return path.stem if path.suffix.lower() in COMPRESSORS else path.name


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The file's content, decompressed if its suffix says so."""
    with ExitStack() as stack:
        stream = stack.enter_context(path.open("rb"))
        if decompress := COMPRESSORS.get(path.suffix.lower()):
            stream = stack.enter_context(decompress(stream, "rb"))
        yield stream


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode(path.read_bytes(), str(path), encoding)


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
def writing(path: Path) -> Iterator[TextIO]:
    """A UTF-8 stream whose content replaces `path` only if the block ends without error.

    A link keeps pointing at its file, a file keeps its permissions, missing folders are made, and
    a suffix such as .gz compresses. A device or pipe is written directly.
    """
    if str(path) in ("/dev/stdout", "/dev/fd/1"):
        with stdout() as stream:
            yield stream
        return
    with ExitStack() as stack:
        special = path.exists() and not path.is_file()
        binary = stack.enter_context(path.open("wb") if special else _replacing(path))
        if compress := COMPRESSORS.get(path.suffix.lower()):
            binary = stack.enter_context(compress(binary, "wb"))
        # Half an emoji, which JSON can carry, goes out as the escape that it came in as.
        yield stack.enter_context(io.TextIOWrapper(binary, "utf-8", "backslashreplace", ""))


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    with _draft(path) as (draft, real):
        with draft.open("xb") as stream:
            if real.exists():
                shutil.copymode(real, draft)
            yield stream
        draft.replace(real)


@contextmanager
def writing_folder(path: Path) -> Iterator[Path]:
    """An empty folder that replaces `path` only if the block ends without error."""
    with _draft_folder(path) as (draft, real):
        yield draft
        old = draft.with_suffix(".old")
        try:
            if real.exists():
                real.rename(old)
            draft.rename(real)
        finally:
            if old.exists() and not real.exists():
                old.rename(real)
        shutil.rmtree(old, ignore_errors=True)


@contextmanager
def adding_to_folder(path: Path) -> Iterator[Path]:
    """An empty folder whose files move into `path` only if the block ends without error."""
    with _draft_folder(path) as (draft, real):
        yield draft
        real.mkdir(exist_ok=True)
        for file in sorted(draft.iterdir()):
            if (real / file.name).is_file():
                shutil.copymode(real / file.name, file)
            shutil.move(file, (real / file.name).resolve())


@contextmanager
def _draft_folder(path: Path) -> Iterator[tuple[Path, Path]]:
    if path.exists() and not path.is_dir():
        raise RcmError(Diagnostic("this is a file, and the output is a folder", str(path)))
    with _draft(path) as (draft, real):
        draft.mkdir()
        if real.exists():
            shutil.copymode(real, draft)
        yield draft, real


@contextmanager
def _draft(path: Path) -> Iterator[tuple[Path, Path]]:
    """An unused name beside what `path` really is, and that real path. Cleans up after itself."""
    real = Path(os.path.realpath(path))
    if real.exists() and not os.access(real, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    real.parent.mkdir(parents=True, exist_ok=True)
    draft = real.with_name(f".{real.name[:40]}.{os.urandom(4).hex()}.part")
    try:
        yield draft, real
    except OSError as error:
        ours = error.filename is None or str(error.filename).startswith(str(draft))
        if ours and not isinstance(error, BrokenPipeError):
            error.filename = str(path)
        raise
    finally:
        if draft.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
        else:
            draft.unlink(missing_ok=True)
