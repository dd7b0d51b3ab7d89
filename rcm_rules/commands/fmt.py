"""rcm fmt: rewrite rule files in the canonical layout."""

import argparse
import sys
from pathlib import Path

from rcm_rules.commands.console import note, printable
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.files import decode, edit, read_text, stdout
from rcm_rules.dsl.formatting import format_text
from rcm_rules.dsl.imports import rule_files


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="a rule file, a folder, or - to filter"
    )
    parser.add_argument(
        "--check", action="store_true", help="change nothing; list the files that would change"
    )
    parser.add_argument("--encoding", help="convert the files from this encoding to UTF-8")


def run(args: argparse.Namespace) -> int:
    status = 0
    for path in rule_files(args.files):
        try:
            status = max(status, _format(path, args.check, args.encoding))
        except RcmError as error:
            note(str(error))
            status = 2
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise
            note(str(Diagnostic(error.strerror or str(error), str(path))))
            status = 2
    return status


def _format(path: Path, check: bool, encoding: str | None) -> int:
    piped = str(path) == "-"
    name = "<stdin>" if piped else str(path)

    def formatted(text: str) -> str:
        # A checkout with Windows line ends is not thereby badly laid out.
        return format_text(text, name).replace("\n", "\r\n" if "\r\n" in text else "\n")

    if not (piped or check):
        if edit(path, formatted, encoding=encoding):
            note(f"Formatted {name}")
        return 0
    before = decode(sys.stdin.buffer.read(), name, encoding) if piped else read_text(path, encoding)
    after = formatted(before)
    if not check:
        with stdout() as stream:
            stream.write(after)
    elif after != before:
        print(printable(f"{name}: not in the canonical layout"))
    return int(check and after != before)
