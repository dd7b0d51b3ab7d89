"""One entry point for every view."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from rcm_rules.core import files, guard
from rcm_rules.core.document import Record
from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.core.terminal import printable

VIEWS = ("terminal", "html", "text", "triples")


def write(
    records: Iterable[Record], target: Path | None, view: str, lang: str | None = "en"
) -> None:
    """Write one record at a time to `target`, whole or not at all, or to stdout if it is None."""
    if view not in VIEWS:
        raise RcmError(Diagnostic(f'there is no view "{view}"', hint=did_you_mean(view, VIEWS)))
    records = guard.sources(records)
    with files.writing(target) as stream:
        if view == "terminal":
            from rcm_rules.output import terminal

            terminal.show(records, stream)
            return
        on_screen = stream.isatty()
        for piece in _pieces(records, view, lang or "en"):
            stream.write(printable(piece) if on_screen else piece)


def _pieces(records: Iterable[Record], view: str, lang: str) -> Iterator[str]:
    from rcm_rules.output import html, text, triples

    if view == "html":
        yield from html.page(records, lang)
    elif view == "triples":
        yield from triples.lines(records)
    else:
        for index, record in enumerate(records):
            replaced = text.replace_references(record, lang)
            yield "\n" * (index > 0) + replaced + "\n" * (not replaced.endswith("\n"))
