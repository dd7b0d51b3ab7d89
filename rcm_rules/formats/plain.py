"""One unannotated document a file: plain text, or text with the markup that its format names."""

from collections.abc import Iterator

from rcm_rules.core.document import Document, Record
from rcm_rules.formats.source import Result, Source


def read(source: Source) -> Iterator[Result]:
    markup = None if source.format == "text" else source.format
    yield Record(Document(source.stem, source.text(), markup=markup))
