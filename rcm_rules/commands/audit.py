"""rcm audit: measure each rule on a corpus."""

import argparse
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rcm_rules.commands.console import console, note, progress_bars
from rcm_rules.commands.engines import (
    add_across_option,
    add_worker_options,
    resolver_of,
    worker_options,
)
from rcm_rules.commands.inputs import Inputs
from rcm_rules.commands.studies import (
    across,
    add_judgments_option,
    add_only_option,
    add_study_options,
    study_options,
)
from rcm_rules.core import files
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.progress import silent

if TYPE_CHECKING:
    from rcm_rules.audit import Audit
    from rcm_rules.engine.engine import Engine, HasEngine

_FORMAT_OF_SUFFIX = {".html": "html", ".htm": "html", ".json": "json", ".csv": "csv"}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="REPORT", help="a .html, .json or .csv file")
    add("--to", choices=("html", "json", "csv"), help="the format, if no suffix tells it")
    add_only_option(parser)
    add("--all", action="store_true", help="list the model's rules beside those of --rules")
    add("--examples", type=int, default=2, metavar="N", help="to show of each sort (default: 2)")
    add("--watch", action="store_true", help="audit again whenever a rule file is saved")
    add("--leave-out", action="store_true", help="score without each rule, as the page always does")
    add(
        "--fail-under",
        type=_share,
        metavar="RATE",
        help="exit with 1 if a rule is less reliable than this, such as 0.7 or 70%%",
    )
    add("--compare", action="append", metavar="CORPUS", help="a second corpus, to show drift")
    add("--compare-response", action="append", metavar="PATH", help="--response for that corpus")
    add_across_option(parser)
    add_study_options(parser)
    add_worker_options(parser)
    add_judgments_option(parser)


def run(args: argparse.Namespace) -> int:
    from rcm_rules.study.cache import Cache

    target = _format(args)
    if bool(args.compare_response) != bool(args.compare and args.response):
        raise RcmError("--compare-response goes with --compare and --response together")
    corpora: list[_Corpora] = []

    def report(within: "HasEngine") -> int:
        resolver = across(within, args)
        if not corpora:
            corpora.append(_Corpora(args, resolver))
        return _report(_audited(args, target, resolver, corpora[0]), args, target)

    if args.watch:
        from rcm_rules.commands.watching import watch

        if not args.rules:
            raise RcmError("--watch needs the files of --rules to watch")
        watch(lambda: resolver_of(args), report, list(map(Path, args.rules)))
    cache = None if args.no_cache else Cache.default()
    with cache.keeping_parses() if cache else nullcontext():
        return max(report(resolver_of(args)), corpora[0].inputs.status)


class _Corpora:
    """They are read once, however often the rules are edited."""

    def __init__(self, args: argparse.Namespace, resolver: "HasEngine") -> None:
        self.inputs = inputs = Inputs(args, resolver.engine.model.language)
        self.options = study_options(args, inputs, silent) | worker_options(args)
        if self.options["responses"] is not None:
            self.options["responses"] = list(self.options["responses"])
        self.first = list(inputs.read(args.corpus))
        self.second, self.responses = (
            paths and list(inputs.read(paths)) for paths in (args.compare, args.compare_response)
        )


def _audited(
    args: argparse.Namespace, target: str | None, resolver: "HasEngine", corpora: _Corpora
) -> "Audit":
    from rcm_rules.audit import audit

    with progress_bars() as progress:
        options: dict[str, Any] = corpora.options | {"progress": progress}
        options["only"] = args.only or ([] if target or args.all else _own(resolver.engine, args))
        options["thorough"] = args.leave_out or target == "html"
        result = audit(corpora.first, resolver, name=_name(args.corpus), **options)
        if args.compare:
            options.update(thorough=False, responses=corpora.responses, judgments=None)
            result.compare(audit(corpora.second, resolver, name=_name(args.compare), **options))
        if args.fail_under is not None and not result.labelled:
            message = "the corpus has no gold chains, and --fail-under needs a key"
            raise RcmError(Diagnostic(message, args.corpus[0], 1))
        if args.leave_out or target == "html":
            result.leave_out(progress)
    return result


def _report(result: "Audit", args: argparse.Namespace, target: str | None) -> int:
    from rcm_rules.audit import render

    if target is None:
        from rcm_rules.audit.terminal import print_audit

        print_audit(result, console(), chosen=bool(args.only), examples=max(args.examples, 0))
    else:
        report = render(result, target)
        with files.writing(args.output) as stream:
            stream.write(report)
        for warning in result.warnings + (result.other.warnings if result.other else []):
            note(f"warning: {warning}")
    return _gate(result, args.fail_under)


def _own(engine: "Engine", args: argparse.Namespace) -> list[str]:
    """The table lists only the user's rules, if there are any. A gate is for all."""
    from rcm_rules.audit.stages import unpaired

    names = [rule.name for rule in (*engine.rules, *unpaired(engine.ruleset))]
    own = [name for name in names if engine.ruleset.layer[name]]
    return own if args.fail_under is None else []


def _share(text: str) -> float:
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise argparse.ArgumentTypeError(f"give a share such as 0.7 or 70%, not {text}")
    return share


def _name(paths: list[str]) -> str:
    first = "/".join(Path(paths[0]).parts[-2:]) if paths[0] != "-" else "stdin"
    return (first or ".") + (f" and {len(paths) - 1} more" if paths[1:] else "")


def _format(args: argparse.Namespace) -> str | None:
    if args.output is None:
        return args.to and str(args.to)
    suffix = Path(files.uncompressed_name(args.output)).suffix.lower()
    if not (target := args.to or _FORMAT_OF_SUFFIX.get(suffix)):
        message = "a report's name ends in .html, .json or .csv"
        raise RcmError(Diagnostic(message, str(args.output), hint="or name the format with --to"))
    return str(target)


def _gate(result: "Audit", least: float | None) -> int:
    if least is None:
        return 0
    found = [m.reliability for m in result.stage_rules.values()]
    if not any(each.applicable for each in found + [m.reliability for m in result.rules.values()]):
        note("no rule has any evidence on this corpus, so --fail-under checked nothing")
        return 1
    for measured in (failing := result.below(least)):
        own, place = measured.reliability, measured.rule.place
        message = f"{measured.name} is right on {own.correct} of {own.applicable}"
        note(str(Diagnostic(f"{message}, below {100 * least:g}%", *(place or ()))))
    return int(bool(failing))
