"""rcm mine: learn reliable rules from a labelled corpus, into a file that may hold edits."""

import argparse
from pathlib import Path

from rcm_rules.commands.console import note, progress_bars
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
    add_study_options,
    study_options,
)
from rcm_rules.core.plurals import counted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE.rcm",
        help="its mined rules are refreshed, and all else in it is kept",
    )
    add_across_option(parser)
    add_study_options(parser)
    add_worker_options(parser)
    add_judgments_option(parser)
    parser.add_argument("--recipe", help="what a rule must reach: default, paper or a YAML file")
    parser.add_argument(
        "--rejected", action="store_true", help="list what was turned down, and why"
    )
    parser.add_argument(
        "--fit-weights",
        action="store_true",
        help="also fit the weights of your own rules, and write them where the rules stand",
    )
    parser.add_argument(
        "--quote", action="store_true", help="let the comments quote words of the corpus"
    )


def run(args: argparse.Namespace) -> int:
    from rcm_rules.mining import mine

    target = args.output.resolve()
    resolver = resolver_of(args, rules=[path for path in args.rules if path.resolve() != target])
    inputs = Inputs(args, resolver.engine.model.language)
    with progress_bars() as progress:
        report = mine(
            inputs.read(args.corpus),
            args.output,
            across(resolver, args),
            recipe=args.recipe,
            fit_weights=args.fit_weights,
            quote=args.quote,
            **study_options(args, inputs, progress),
            **worker_options(args),
        )
    for line in [*(report.rejected if args.rejected else ()), *report.changes]:
        note(str(line))
    rules = counted(len(report.rules) + len(report.mention_rules), "rule")
    rules += "" if report.threshold is None else f" and a threshold of {report.threshold}"
    documents = counted(report.documents, "document")
    rejected = counted(len(report.rejected), "candidate")
    note(f"{args.output}: {rules} mined from {documents}; {rejected} rejected")
    for line in filter(None, [report.validation, *report.advice]):
        note(str(line))
    return inputs.status
