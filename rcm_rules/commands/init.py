"""rcm init: start a working folder. It never overwrites a file."""

import argparse
import shlex
from pathlib import Path

from rcm_rules.commands.console import note, printable
from rcm_rules.languages import LANGUAGES
from rcm_rules.workbench.starter import init


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(), metavar="DIR", help="default: this one"
    )
    parser.add_argument("--lang", choices=LANGUAGES, default="en", help="whose rules to copy")


def run(args: argparse.Namespace) -> int:
    for path, written in init(args.folder, args.lang).items():
        print(printable(f"wrote {path}" if written else f"kept  {path}, which was already there"))
    words = ["rcm", "resolve", args.folder / "example.txt", "--rules", args.folder / "rules.rcm"]
    words += ["--lang", args.lang] * (args.lang != "en")
    note(f"Try: {shlex.join(map(str, words))}")
    return 0
