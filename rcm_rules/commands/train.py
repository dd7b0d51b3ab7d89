"""rcm train: train a model on a labelled corpus."""

import argparse
from pathlib import Path

from rcm_rules.commands.console import note, progress_bars
from rcm_rules.commands.engines import add_rules_option
from rcm_rules.commands.inputs import Inputs, add_input_options
from rcm_rules.languages import LANGUAGES, load_language, load_model


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help="a file, a folder or -")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    add_input_options(parser)
    parser.add_argument("--recipe", help="default, paper or a YAML file")
    parser.add_argument("--lang", choices=LANGUAGES, default="en")
    add_rules_option(parser, "a rule file to build into the model")
    parser.add_argument(
        "--start-from",
        metavar="MODEL",
        help="en, en-large, zh, ja or a model's folder, to adapt to a small corpus",
    )


def run(args: argparse.Namespace) -> int:
    from rcm_rules.training import train

    start = load_model(args.start_from) if args.start_from else None
    inputs = Inputs(args, load_language(args.lang))
    with progress_bars() as progress:
        summary = train(
            inputs.read(args.corpus),
            args.output,
            recipe=args.recipe,
            lang=args.lang,
            rules=args.rules,
            start=start,
            progress=progress,
        )
    note(f"{args.output}: {summary}")
    return inputs.status
