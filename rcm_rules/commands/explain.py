"""rcm explain: show why a mention was linked or not."""

import argparse
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rcm_rules.commands.console import console, note
from rcm_rules.commands.engines import (
    add_across_option,
    add_engine_options,
    add_linking_options,
    resolver_of,
)
from rcm_rules.commands.inputs import Inputs, add_input_options
from rcm_rules.core import files
from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.formats.jsonfields import line

if TYPE_CHECKING:
    from rcm_rules.core.document import Record
    from rcm_rules.workbench.explanation import Explanation


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, a folder or -")
    parser.add_argument(
        "-m",
        "--mention",
        "--anaphor",
        help="its id, its words, WORDS#2 for the second such, or START-END (default: each one)",
    )
    parser.add_argument("-a", "--antecedent", metavar="MENTION", help="explain only this pair")
    parser.add_argument(
        "--rule",
        action="append",
        default=[],
        metavar="NAME",
        help="say why this rule fired or did not; may be repeated",
    )
    parser.add_argument("--document", metavar="ID", help="only the document with this id")
    parser.add_argument("--top", type=int, default=5, metavar="N", help="candidates to show")
    parser.add_argument(
        "--all", dest="top", action="store_const", const=None, help="show every candidate"
    )
    parser.add_argument("--json", action="store_true", help="write a JSON line for each mention")
    add_across_option(parser)
    add_input_options(parser)
    add_engine_options(parser)
    add_linking_options(parser)


def run(args: argparse.Namespace) -> int:
    from rcm_rules.workbench.rendering import render

    inputs, count = Inputs(args), 0
    with files.stdout() as stream:
        for count, explanation in enumerate(_explanations(args, inputs), 1):
            if args.json:
                stream.write(line(explanation.to_dict()))
                continue
            stream.write("\n" * (count > 1))
            if sys.stdout.isatty():
                console().print(render(explanation))
            else:
                stream.write(f"{explanation}\n")
    if not count and not inputs.skipped:
        note("No mention has a candidate.")
    return inputs.status


def _explanations(args: argparse.Namespace, inputs: Inputs) -> Iterator["Explanation"]:
    from rcm_rules.workbench.explainer import rules_named
    from rcm_rules.workbench.questions import NoSuchMention, Question

    question = Question(args.mention, args.antecedent, args.rule, args.top)
    resolver = resolver_of(args)
    if args.across:
        from rcm_rules.linking import Collection

        with Collection(None, resolver) as collection:
            collection.add(inputs.read(args.inputs), on_error=inputs.skip)
            found = question.answer(collection.explainer())
        yield from (each for each in found if args.document in (None, each.document))
        return
    rules_named(resolver.engine, args.rule)
    absent, answered = None, False
    for record in _chosen(inputs.read(args.inputs), args.document):
        try:
            explainer = resolver.explainer(record)
        except RcmError as error:
            inputs.skip(error)
            continue
        try:
            yield from question.answer(explainer)
            answered = True
        except NoSuchMention as error:
            absent = absent or error
    if absent and not answered:
        raise absent


def _chosen(records: Iterator["Record"], wanted: str | None) -> Iterator["Record"]:
    ids = set()
    for record in records:
        ids.add(record.document.id)
        if wanted in (None, record.document.id):
            yield record
    if wanted is not None and wanted not in ids:
        message = f'there is no document "{wanted}"'
        raise RcmError(Diagnostic(message, hint=did_you_mean(wanted, ids)))
