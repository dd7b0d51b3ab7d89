"""The options of the commands that run the engine, and the resolver that they describe."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rcm_rules.languages import LANGUAGES

if TYPE_CHECKING:
    from rcm_rules.commands.inputs import Inputs
    from rcm_rules.core.document import Record
    from rcm_rules.resolver import Resolver


def add_rules_option(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument(
        "--rules",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help=f"{purpose}; may be repeated",
    )


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lang", choices=LANGUAGES, help="the language (default: the model's, or en)"
    )
    parser.add_argument(
        "--model", type=Path, metavar="MODEL", help="en-large, or a trained model's folder"
    )
    add_rules_option(parser, "a rule file or folder to lay over the model's rules")


def add_engine_options(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument(
        "--mentions",
        choices=("auto", "given", "found"),
        default="auto",
        help="auto uses the input's mentions if it has any, and otherwise finds them",
    )
    parser.add_argument(
        "--relations",
        choices=("auto", "given", "tagged", "none"),
        default="auto",
        help="auto uses the input's relations if it has any, and otherwise tags them",
    )
    parser.add_argument("--mapping", metavar="FILE", help="renames the input's relation labels")


def add_linking_options(parser: argparse.ArgumentParser) -> None:
    """For the commands that resolve, so that `explain` can account for any run of `resolve`."""
    parser.add_argument(
        "--first-pass",
        choices=("model", "given"),
        default="model",
        help="given takes the input's chains, from another system, and applies the rules on top",
    )
    parser.add_argument("--no-rescore", action="store_true", help="stop after the first pass")
    parser.add_argument("--threshold", type=float, help="the score that a link must pass, 0 to 1")


def add_across_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--across", action="store_true", help="across documents, as `rcm link` joins their entities"
    )


def add_corpus_options(parser: argparse.ArgumentParser) -> None:
    """For the commands that study a corpus. Its chains are the key, so never the first pass."""
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help="a file, a folder or -")
    parser.add_argument(
        "--response",
        action="append",
        metavar="PATH",
        help="another system's output for the corpus, to take as the first pass",
    )


def add_worker_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="processes to work in")
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="a Dask scheduler, whose workers replace --jobs"
    )


def worker_options(args: argparse.Namespace) -> dict[str, Any]:
    return {"jobs": args.jobs, "scheduler": args.scheduler}


def responses_of(args: argparse.Namespace, inputs: "Inputs") -> "list[Record] | None":
    return list(inputs.read(args.response)) if args.response else None


def resolver_of(args: argparse.Namespace, **options: Any) -> "Resolver":
    """`options` go to `load`, over what the arguments say."""
    from rcm_rules.resolver import load

    given = getattr(args, "response", None) or getattr(args, "first_pass", None) == "given"
    shared = {
        name: getattr(args, name) for name in ("lang", "rules", "mentions", "relations", "mapping")
    }
    shared["first_pass"] = "given" if given else "model"
    shared["rescore"] = not getattr(args, "no_rescore", False)
    shared["threshold"] = getattr(args, "threshold", None)
    return load(args.model, **(shared | options))
