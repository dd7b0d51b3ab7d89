"""What every command that reads documents shares: options, reports and the exit status."""

import argparse
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rcm_rules import formats
from rcm_rules.commands.console import note
from rcm_rules.core.document import MARKUPS, Record
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.formats.table import names

if TYPE_CHECKING:
    from rcm_rules.analysis.language import Language

_MAX_WARNINGS = 50


def add_input_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="from_format",
        metavar="FORMAT",
        help=f"the input's format, if its suffix does not tell: {', '.join(names('reader'))}",
    )
    parser.add_argument("--encoding", help="the input's encoding, if it is not Unicode")
    parser.add_argument(
        "--text-field", metavar="NAME", help="the field or column of a record that holds its text"
    )
    parser.add_argument(
        "--markup", choices=MARKUPS, help="what the texts are written in, if not as they look"
    )


class _Output(argparse.Action):
    """A path forgets its last slash, which asks for a folder."""

    def __call__(self, parser: Any, args: argparse.Namespace, value: Any, _: Any = None) -> None:
        args.output, args.to_folder = Path(value), value.endswith(("/", os.sep))


def add_output_options(parser: argparse.ArgumentParser, formats: Iterable[str] = ()) -> None:
    parser.add_argument("-o", "--output", action=_Output, metavar="OUT", help="instead of stdout")
    parser.set_defaults(to_folder=False)
    parser.add_argument(
        "--to",
        dest="to_format",
        metavar="FORMAT",
        help="the output's format, if its suffix does not tell: "
        + ", ".join(formats or names("writer")),
    )


class Inputs:
    """Reads a command's inputs, reporting each bad document and keeping the rest.

    inputs = Inputs(args)
    for record in inputs.read(args.corpus): ...
    return inputs.status
    """

    def __init__(self, args: argparse.Namespace, language: "Language | None" = None) -> None:
        """A document that the `language` cannot take is a bad one."""
        self._language = language
        self._format, self._encoding = args.from_format, args.encoding
        self._options = {"text_field": args.text_field, "markup": args.markup}
        self._warnings = 0
        self.skipped = 0

    def read(self, paths: Iterable[str | Path] | str | Path) -> Iterator[Record]:
        records = formats.read(
            paths, self._format, self._encoding, self.skip, self._warn, **self._options
        )
        return filter(self._is_usable, records)

    def _is_usable(self, record: Record) -> bool:
        if not self._language:
            return True
        from rcm_rules.formats.prose import in_prose

        document = in_prose(record).document
        if objection := self._language.objection(document):
            message, hint = f'document "{document.id}" {objection[0]}', objection[1]
            self.skip(RcmError(Diagnostic(message, document.path, document.line, hint=hint)))
        return not objection

    @property
    def status(self) -> int:
        """2 if any input was unusable, even though the rest was processed, and otherwise 0."""
        return 2 if self.skipped else 0

    def skip(self, error: RcmError) -> None:
        self.skipped += 1
        note(str(error))

    def _warn(self, warning: Diagnostic) -> None:
        self._warnings += 1
        if self._warnings <= _MAX_WARNINGS:
            note(str(warning))
        elif self._warnings == _MAX_WARNINGS + 1:
            note("further warnings are not shown")


def report_losses(losses: Counter[str]) -> None:
    if losses:
        note("The output format could not hold:")
    for what, count in sorted(losses.items()):
        note(f"{count:>9,}  {what}")
