"""One input as a reader sees it: decompressed, decoded, and able to name its own faults."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from rcm_rules import files
from rcm_rules.document import Record
from rcm_rules.errors import Diagnostic, RcmError

MAX_TEXT = 20_000_000  # characters in one document's text
MAX_MARKUP = 200_000_000  # characters that one document takes in its file

Result = Record | RcmError
Warn = Callable[[Diagnostic], None]

_SAMPLE = 1 << 20
_UNDECODED = re.compile("[\udc80-\udcff]")


class Source:
    """A stream of text that can be read once. Line ends are left as they are."""

    def __init__(
        self, stream: IO[bytes], path: Path | None, encoding: str | None, warn: Warn | None
    ) -> None:
        self.path = path
        self.name = str(path) if path else "<stdin>"
        self.stem = Path(files.uncompressed_name(path)).stem if path else "stdin"
        self.encoding = encoding  # as the user gave it
        self._warn = warn
        sample = stream.read(_SAMPLE) + stream.readline(_SAMPLE)
        self._codec = files.codec(sample, self.name, encoding)
        self.head = sample[:65536].decode(self._codec, "ignore").lstrip("\ufeff")
        self._stream = io.TextIOWrapper(
            io.BufferedReader(_Rejoined(sample, stream)), self._codec, "surrogateescape", ""
        )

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

    def blocks(self, starts: Callable[[str], Any]) -> Iterator[tuple[int, list[str]]]:
        """Runs of lines without their ends, split before each comment that `starts` accepts."""
        first, size = 1, 0
        block: list[str] = []
        for number, line in self.lines():
            if line.startswith("#") and starts(line):
                if block:
                    yield first, block
                first, size, block = number, 0, []
            block.append(line.rstrip("\r\n"))
            if (size := size + len(line)) > MAX_MARKUP:
                self.limit(size, first)
        if block:
            yield first, block

    def check(self, text: str, line: int) -> None:
        """Refuse bytes that the encoding has no character for. `text` starts on `line`."""
        if not text.isascii() and (found := _UNDECODED.search(text)):
            message = f"byte 0x{ord(found[0]) - 0xDC00:02X} is not valid {self._codec}"
            raise self.fault(message, line + text.count("\n", 0, found.start()), files.TRY_ENCODING)

    def limit(self, size: int, line: int) -> None:
        if size > MAX_MARKUP:
            message = f"the document takes more than {MAX_MARKUP:,} characters of the file"
            raise self.fault(message, line, "split it into several documents")

    def companion(self, path: Path, stack: ExitStack) -> "Source":
        """The file that holds the text for standoff annotations."""
        stream = stack.enter_context(files.open_bytes(path))
        return Source(stream, path, self.encoding, self._warn)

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
