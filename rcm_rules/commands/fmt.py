"""rcm fmt: rewrite rule files in the canonical layout."""

import argparse
import sys
from pathlib import Path

from rcm_rules.commands.console import note, printable
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.files import decode, stdout, writing
from rcm_rules.dsl.formatting import format_text
from rcm_rules.dsl.imports import rule_files


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="a rule file, a folder, or - to filter"
    )
    parser.add_argument(
        "--check", action="store_true", help="change nothing; list the files that would change"
    )


def run(args: argparse.Namespace) -> int:
    status = 0
    for path in rule_files(args.files):
        try:
            status = max(status, _format(path, args.check))
        except RcmError as error:
            note(str(error))
            status = 2
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise
            note(str(Diagnostic(error.strerror or str(error), str(path))))
            status = 2
    return status


def _format(path: Path, check: bool) -> int:
    piped = str(path) == "-"
    name = "<stdin>" if piped else str(path)
    before = decode(sys.stdin.buffer.read() if piped else path.read_bytes(), name)
    after = format_text(before, name)
    # A checkout with Windows line ends is not thereby badly laid out.
    after = after.replace("\n", "\r\n") if "\r\n" in before else after
    if check:
        if after != before:
            print(printable(f"{name}: not in the canonical layout"))
        return int(after != before)
    if piped or after != before:
        with stdout() if piped else writing(path) as stream:
            stream.write(after)
        if not piped:
            note(f"Formatted {name}")
    return 0
