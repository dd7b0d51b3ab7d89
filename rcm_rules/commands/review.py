"""rcm review: judge what rules do on your own text."""

import argparse
import sys
from pathlib import Path

from rcm_rules.commands.console import console, note, progress_bars
from rcm_rules.commands.engines import resolver_of
from rcm_rules.commands.inputs import Inputs
from rcm_rules.commands.studies import add_only_option, add_study_options, study_options
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.plurals import counted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        "--judgments",
        type=Path,
        default=Path("judgments.jsonl"),
        metavar="FILE",
        help="answers are added to it as they are given (default: judgments.jsonl)",
    )
    parser.add_argument(
        "--per-rule",
        type=int,
        default=20,
        metavar="N",
        help="changed decisions to judge, and then as many random firings (default: 20)",
    )
    add_only_option(parser)
    add_study_options(parser)


def run(args: argparse.Namespace) -> int:
    from rcm_rules.review import Judgments, review
    from rcm_rules.review.keyboard import ask, print_estimates

    if not sys.stdout.isatty():
        hint = "a program can answer through rcm_rules.review"
        raise RcmError(Diagnostic("rcm review needs a terminal", hint=hint))
    if folder := next((p for p in args.corpus if Path(p).resolve() in _above(args.output)), None):
        message = f"the judgments would be read as part of the corpus {folder}"
        raise RcmError(Diagnostic(message, str(args.output), hint="put them elsewhere with -o"))
    judgments = Judgments.load(args.output, missing_ok=True)
    resolver = resolver_of(args)
    inputs = Inputs(args, resolver.engine.model.language)
    with progress_bars() as progress:
        options = study_options(args, inputs, progress)
        options.update(only=args.only, per_rule=args.per_rule)
        session = review(inputs.read(args.corpus), judgments, resolver, **options)
    answered = ask(session, screen := console())
    print_estimates(session, screen)
    if session.questions:
        left = len(session.questions) - answered
        note(f"{args.output}: {counted(answered, 'answer')} saved, {left:,} to go")
    elif session.reliabilities():
        note("every question has an answer; --per-rule asks for more")
    else:
        note("none of the rules fires on this corpus")
    return inputs.status


def _above(path: Path) -> list[Path]:
    return [path.resolve(), *path.resolve().parents]
