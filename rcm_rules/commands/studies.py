"""The options of the commands that study rules on a corpus: mine, audit, diff and review."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rcm_rules.commands.engines import add_corpus_options, add_engine_options, responses_of
from rcm_rules.commands.inputs import Inputs, add_input_options
from rcm_rules.core.errors import RcmError
from rcm_rules.core.progress import Progress

if TYPE_CHECKING:
    from rcm_rules.engine.engine import HasEngine


def add_study_options(parser: argparse.ArgumentParser) -> None:
    add_corpus_options(parser)
    add_input_options(parser)
    add_engine_options(parser)
    parser.add_argument(
        "--no-cache", action="store_true", help="neither reuse nor keep the corpus's analysis"
    )


def add_judgments_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--judgments",
        type=Path,
        metavar="FILE",
        help="answers from `rcm review`, to serve as the key",
    )


def add_only_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="NAME",
        help="a rule, a pattern such as 'rule1_*', or a rule file; may be repeated",
    )


def study_options(args: argparse.Namespace, inputs: Inputs, progress: Progress) -> dict[str, Any]:
    """The keywords that the four functions share."""
    from rcm_rules.study.cache import Cache
    from rcm_rules.study.judgments import Judgments

    options: dict[str, Any] = {
        "responses": responses_of(args, inputs),
        "cache": None if args.no_cache else Cache.default(),
        "progress": progress,
    }
    if getattr(args, "judgments", None):
        options["judgments"] = Judgments.load(args.judgments)
    return options


def across(resolver: "HasEngine", args: argparse.Namespace) -> "HasEngine":
    """With --across, the engine that links the resolver's documents."""
    if not args.across:
        return resolver
    if args.response or args.judgments:
        raise RcmError("--across takes its key from the corpus, without --response or --judgments")
    from rcm_rules.collection.engine import CollectionEngine

    return CollectionEngine(resolver.engine)
