"""One input as a reader sees it: decompressed, decoded, and able to name its own faults."""

import io
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from rcm_rules.core import files
from rcm_rules.core.document import Record
from rcm_rules.core.errors import Diagnostic, RcmError

MAX_TEXT = 20_000_000  # characters in one document's text
MAX_MARKUP = 200_000_000  # characters that one document takes in its file

Result = Record | RcmError
Warn = Callable[[Diagnostic], None]

_APF = ".apf.xml"
_SAMPLE = 1 << 20
_LINE_END = re.compile("(?:\r\n?|\n)\ufeff*")
_NOT_TEXT = {
    b"%PDF-": "a PDF file",
    b"{\\rtf": "an RTF file",
    b"PK\x03\x04": "a zip archive or an office document",
    b"\xd0\xcf\x11\xe0": "an office document",
    b"\x1f\x8b": "compressed, but its name does not end in .gz",
}


class Source:
    """A stream of text that can be read once. Line ends are left as they are."""

    def __init__(
        self,
        stream: IO[bytes],
        path: Path | None,
        encoding: str | None,
        warn: Warn | None,
        text_field: str | None = None,
    ) -> None:
        self.path, self.text_field = path, text_field
        self.name = str(path) if path else "<stdin>"
        plain = files.uncompressed_name(path) if path else "stdin"
        self.suffix = _APF if plain.lower().endswith(_APF) else Path(plain).suffix.lower()
        self.stem = plain[: len(plain) - len(self.suffix)]
        self.encoding, self._warn = encoding, warn
        self.format = ""  # the name in the table of formats, once it is told
        self.is_unicode = False  # by the definition of its format, so that nothing is guessed
        self._sample, self._rest = stream.read(_SAMPLE) + stream.readline(_SAMPLE), stream
        start = self._sample[:65536]
        self.head = start.decode(files.codec(start, encoding), "ignore").lstrip("\ufeff")

    @cached_property
    def codec(self) -> str:
        for signature, what in _NOT_TEXT.items():
            if self._sample.startswith(signature):
                raise self.fault(f"this is {what}", hint="save what it holds as plain text")
        found = files.codec(self._sample, self.encoding, guess=not self.is_unicode)
        # One stray byte makes UTF-8 look like another encoding, so the guess is never silent.
        if self.encoding is None and not found.startswith("utf"):
            self.warn(f"read as {found}", hint=f"if that is wrong, {files.TRY_ENCODING}")
        return found

    @cached_property
    def _stream(self) -> IO[str]:
        return io.TextIOWrapper(self.binary(), self.codec, "surrogateescape", "")

    def binary(self) -> io.BufferedReader:
        """The bytes instead of the text, for a format that names its own encodings."""
        return io.BufferedReader(_Rejoined(self._sample, self._rest))

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number. Pass what is used of them to `check`."""
        number = 0
        while line := self._stream.readline(MAX_MARKUP + 1):
            number += 1
            self.limit(len(line), number)
            # Files joined by `cat` have a byte-order mark at each seam.
            yield number, line.lstrip("\ufeff")

    def text(self) -> str:
        text = self._stream.read(MAX_MARKUP + 1).removeprefix("\ufeff")
        self.limit(len(text), 1)
        self.check(text, 1)
        return text

    def blocks(self, starts: re.Pattern[str]) -> Iterator[tuple[int, str]]:
        """The text with LF line ends, cut before each line that `starts` matches.

        Each block comes with the number of its first line. Pass it to `check`.
        """
        cut = re.compile(rf"\n(?={starts.pattern})")
        first, size = 1, 0
        pieces: list[str] = []
        while chunk := self._stream.read(_SAMPLE) + self._stream.readline(MAX_MARKUP):
            chunk = "\n" + chunk
            if "\r" in chunk or "\ufeff" in chunk:
                chunk = _LINE_END.sub("\n", chunk)
            position = 1
            for found in cut.finditer(chunk):
                if block := "".join([*pieces, chunk[position : found.end()]]):
                    yield first, block
                first, size, pieces, position = first + block.count("\n"), 0, [], found.end()
            pieces.append(chunk[position:])
            self.limit(size := size + len(pieces[-1]), first)
        if pieces:
            yield first, "".join(pieces)

    def check(self, text: str, line: int) -> None:
        """Refuse bytes that the encoding has no character for. `text` starts on `line`."""
        try:
            text.encode()  # they were decoded as lone surrogates, which this finds fastest
        except UnicodeEncodeError as error:
            message = f"byte 0x{ord(text[error.start]) & 0xFF:02X} is not valid {self.codec}"
            line += text.count("\n", 0, error.start)
            raise self.fault(message, line, files.TRY_ENCODING) from None

    def limit(self, size: int, line: int) -> None:
        if size > MAX_MARKUP:
            message = f"the document takes more than {MAX_MARKUP:,} characters of the file"
            raise self.fault(message, line, "split it into several documents")

    def has_beside(self, suffix: str) -> Path | None:
        """The file with the same name and another suffix, which standoff annotations need."""
        endings = [s + c for c in ("", *files.COMPRESSORS) for s in (suffix, suffix.upper())]
        paths = [self.path.parent / (self.stem + ending) for ending in endings] if self.path else []
        return next((path for path in paths if path.is_file()), None)

    def beside(self, suffix: str) -> "Source":
        if not (path := self.has_beside(suffix)):
            raise self.fault(f"this format needs the file {self.stem}{suffix} beside it")
        with files.open_bytes(path) as stream:
            content = stream.read(MAX_MARKUP + 1)
        source = Source(io.BytesIO(content), path, self.encoding, self._warn)
        source.limit(len(content), 1)
        return source

    def default_id(self, index: int) -> str:
        """The id of a document that has none, from its place in the file, counted from 0."""
        return f"{self.stem}-{index + 1}" if index else self.stem

    def fault(self, message: str, line: int = 1, hint: str | None = None) -> RcmError:
        return RcmError(Diagnostic(message, self.name, line, hint=hint))

    def warn(self, message: str, line: int = 1, hint: str | None = None) -> None:
        if self._warn:
            self._warn(Diagnostic(message, self.name, line, hint=hint, severity="warning"))


def attempt(parse: Callable[..., Record], *arguments: Any) -> Result:
    """The document or its fault, so that a reader can go on to the next."""
    try:
        return parse(*arguments)
    except RcmError as error:
        return error


class _Rejoined(io.RawIOBase):
    """The sampled bytes and then the rest, since a pipe cannot be wound back."""

    def __init__(self, sample: bytes, rest: IO[bytes]) -> None:
        self._sample, self._rest = io.BytesIO(sample), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._sample.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
