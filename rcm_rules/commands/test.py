"""rcm test: run the examples written beside rules and templates."""

import argparse
import json
from collections import Counter
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Any

from rcm_rules.commands.console import note, printable
from rcm_rules.commands.engines import add_model_options
from rcm_rules.core import files
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.dsl.imports import rule_files
from rcm_rules.dsl.printing import show

if TYPE_CHECKING:
    from rcm_rules.workbench.examples import Trial

_SAID = {
    "passed": "passed",
    "failed": "failed",
    "known_gap": "is a known gap",
    "gap_closed": "passes now, so remove known_gap",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="a rule file or a folder (default: all the rules in force)",
    )
    add_model_options(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help="list every example")
    parser.add_argument("--json", action="store_true", help="write the results as JSON")


def run(args: argparse.Namespace) -> int:
    trials = _trials(args)
    if not trials:
        hint = 'write one in a rule, as in: example fires "[Ina] left. [She] ran."'
        raise RcmError(Diagnostic("there are no examples to run", hint=hint))
    counts = Counter[str](trial.status for trial in trials)
    with files.stdout() as stream:
        if args.json:
            report = {status: counts[status] for status in _SAID}
            print(
                json.dumps(report | {"examples": list(map(_plain, trials))}, indent=2), file=stream
            )
        for trial in trials if not args.json else ():
            if args.verbose or not trial.ok:
                print(printable(_described(trial)), file=stream)
    note(", ".join(f"{counts[s]} {s.replace('_', ' ')}" for s in _SAID if counts[s]) + ".")
    return int(not all(trial.ok for trial in trials))


def _trials(args: argparse.Namespace) -> "list[Trial]":
    from rcm_rules.resolver import load
    from rcm_rules.workbench.examples import run_examples
    from rcm_rules.workbench.setting import Setting

    if not args.files:
        return run_examples(load(args.model, lang=args.lang, rules=args.rules))
    groups: dict[str | None, list[Path]] = {}
    for path in rule_files(args.files):
        lang = args.lang if args.model else Setting(args.lang).language(path)
        groups.setdefault(lang, []).append(path)
    return [
        trial
        for lang, paths in groups.items()
        for trial in run_examples(load(args.model, lang=lang, rules=[*args.rules, *paths]), paths)
    ]


def _described(trial: "Trial") -> str:
    path, line, _ = trial.example.place or (None, None, None)
    heading = Diagnostic(f"an example of {trial.rule} {_SAID[trial.status]}", path, line)
    details = [show(trial.example), *[trial.reason] * (trial.status != "passed")]
    return "\n".join([str(heading), *(indent(detail, "    ") for detail in details)])


def _plain(trial: "Trial") -> dict[str, Any]:
    example = trial.example
    path, line, _ = example.place or (None, None, None)
    asked = {"rule": trial.rule, "expectation": example.expectation, "text": example.text}
    return {"path": path, "line": line, **asked, "status": trial.status, "reason": trial.reason}
