"""One entry point for every view."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rcm_rules.core import files, guard
from rcm_rules.core.document import Record
from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.core.terminal import printable
from rcm_rules.rewriting import Style

VIEWS = ("terminal", "html", "text", "rewritten", "triples")


def write(
    records: Iterable[Record],
    target: Path | None,
    view: str,
    lang: str | None = "en",
    style: Style | None = None,
) -> None:
    """Write one record at a time to `target`, whole or not at all, or to stdout if it is None.

    `style` is for the views of rewritten text.
    """
    if view not in VIEWS:
        raise RcmError(Diagnostic(f'there is no view "{view}"', hint=did_you_mean(view, VIEWS)))
    if view == "triples":
        write_triples(records, target)
        return
    records = guard.sources(records)
    with files.writing(target) as stream:
        if view == "terminal":
            from rcm_rules.output import terminal

            terminal.show(records, stream)
            return
        on_screen = stream.isatty()
        for piece in _pieces(records, view, lang or "en", style or Style()):
            stream.write(printable(piece) if on_screen else piece)


def write_triples(
    records: Iterable[Record], target: Path | None, *, everything: bool = False
) -> None:
    """As JSON lines, or as a table if the name ends in .csv or .tsv."""
    from rcm_rules.output.flat import write_flat
    from rcm_rules.output.triples import FIELDS, to_dict, triples

    rows = (
        to_dict(triple, record)
        for record in guard.sources(records)
        for triple in triples(record, everything=everything)
    )
    write_flat(rows, FIELDS, target)


def write_folder(
    records: Iterable[Record],
    folder: Path,
    lang: str = "en",
    style: Style | None = None,
    roots: Sequence[Path] = (),
) -> None:
    """Write each record's rewritten text to a file of its own, named as the one it came from."""
    from rcm_rules.output import text

    text.write_folder(guard.sources(records), folder, lang, style or Style(), roots)


def _pieces(records: Iterable[Record], view: str, lang: str, style: Style) -> Iterator[str]:
    from rcm_rules.output import html, text

    if view == "html":
        return html.page(records, lang)
    return (text.lines if view == "rewritten" else text.texts)(records, lang, style)
