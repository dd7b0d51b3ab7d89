"""Plain text: one document a file."""

from collections.abc import Iterator

from rcm_rules.core.document import Document, Record
from rcm_rules.formats.source import Result, Source


def read(source: Source) -> Iterator[Result]:
    yield Record(Document(source.stem, source.text()))
