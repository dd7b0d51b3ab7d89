"""rcm check: find the faults in rule files, laid over the shipped rules."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from rcm_rules.commands.console import note, printable
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.files import decode
from rcm_rules.core.plurals import counted
from rcm_rules.dsl.imports import Source, rule_files
from rcm_rules.dsl.parser import parse_leniently
from rcm_rules.languages import LANGUAGES
from rcm_rules.workbench.setting import Setting


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="a rule file, a folder or -"
    )
    add_setting_options(parser)
    parser.add_argument("--json", action="store_true", help="write the findings as JSON")


def add_setting_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", choices=LANGUAGES, help="whose shipped rules lie underneath")
    parser.add_argument("--model", type=Path, metavar="DIR", help="whose rules lie underneath")
    parser.add_argument(
        "--ontology", metavar="NAME|FILE", help="check relation types against this ontology"
    )


def run(args: argparse.Namespace) -> int:
    files: list[Source] = []
    try:
        files = [_source(path) for path in rule_files(args.files)]
        findings = Setting(args.lang, args.model, args.ontology).check(files)
    except RcmError as error:
        findings = list(error.diagnostics)
    errors = sum(finding.severity == "error" for finding in findings)
    warnings = len(findings) - errors
    if args.json:
        report = {"errors": errors, "warnings": warnings, "diagnostics": _plain(findings)}
        print(json.dumps(report, indent=2))
    else:
        for finding in findings:
            # Errors go where every command puts them. Warnings are this command's result.
            print(printable(str(finding)), file=sys.stderr if errors else sys.stdout)
        counts = [counted(n, noun) for n, noun in ((errors, "error"), (warnings, "warning")) if n]
        clean = f"No faults in {counted(len(files), 'file')}"
        note((" and ".join(counts) or clean) + ".")
    return 2 if errors else int(warnings > 0)


def _source(path: Path) -> Source:
    if str(path) != "-":
        return path
    return parse_leniently(decode(sys.stdin.buffer.read(), "<stdin>"), "<stdin>")


def _plain(findings: Sequence[Diagnostic]) -> list[dict[str, object]]:
    keys = ("path", "line", "column", "severity", "code", "message", "hint")
    return [{key: fields[key] for key in keys} for fields in map(asdict, findings)]
