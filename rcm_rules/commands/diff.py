"""rcm diff: the links that one rule file gains and loses against another."""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rcm_rules.commands.console import console, printable, progress_bars
from rcm_rules.commands.engines import add_worker_options, resolver_of, worker_options
from rcm_rules.commands.inputs import Inputs
from rcm_rules.commands.studies import add_study_options, study_options
from rcm_rules.core import files
from rcm_rules.core.plurals import counted

if TYPE_CHECKING:
    from rich.console import RenderableType

    from rcm_rules.audit.difference import ChangedLink, Difference

_WORDS = {True: "right", False: "wrong", None: "unknown"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", type=Path, metavar="OLD", help="a rule file")
    parser.add_argument("new", type=Path, metavar="NEW", help="the file to take its place")
    parser.add_argument(
        "--examples", type=int, default=4, metavar="N", help="of each, gained and lost (default: 4)"
    )
    parser.add_argument("--json", action="store_true", help="list every link, for programs")
    add_study_options(parser)
    add_worker_options(parser)


def run(args: argparse.Namespace) -> int:
    from rcm_rules.audit import diff

    resolver = resolver_of(args)
    inputs = Inputs(args, resolver.engine.model.language)
    with progress_bars() as progress:
        options = study_options(args, inputs, progress) | worker_options(args)
        result = diff(args.old, args.new, inputs.read(args.corpus), resolver, **options)
    if args.json:
        with files.stdout() as stream:
            stream.write(json.dumps(result.to_dict(), ensure_ascii=False, indent=1) + "\n")
    else:
        from rich.console import Group

        console().print(Group(*_report(result, max(args.examples, 0))))
    return inputs.status


def _report(result: "Difference", examples: int) -> Iterator["RenderableType"]:
    from rich.text import Text

    from rcm_rules.audit.wording import bounds, points

    yield Text(f"{counted(len(result.rules), 'rule')} changed", "bold")
    for name, change in result.rules.items():
        yield Text.assemble(f"  {change:<11}", (name, "cyan"))
    for verb, found in (("added", result.added), ("removed", result.removed)):
        for what in dict.fromkeys(finding.what for finding in found):
            its = [finding for finding in found if finding.what == what]
            yield Text(f"\n{counted(len(its), what)} {verb}", "bold")
            for each in its[:: len(its) // max(examples, 1) or 1][:examples]:
                said = [
                    each.label,
                    f"in {each.passage.document.id}",
                    *(f"by {r}" for r in each.rules),
                ]
                yield Text(printable("  " + ", ".join(filter(None, said))), "dim")
                yield Text.assemble("    ", each.passage.for_terminal(30))
    for verb, links in (("gained", result.gained), ("lost", result.lost)):
        sorts = Counter(link.corefer for link in links) if result.scores else {}
        parts = ", ".join(f"{sorts[sort]:,} {_WORDS[sort]}" for sort in _WORDS if sort in sorts)
        yield Text(f"\n{counted(len(links), 'link')} {verb}{parts and ': '}{parts}", "bold")
        for link in _varied(links)[:examples]:
            yield from _example(link, verb == "gained")
    if result.scores and result.change:
        old, new = (f"{100 * scores.conll:.2f}" for scores in result.scores)
        change = f"{points(result.change.difference, 2)}, 95% CI {bounds(result.change, 2)}"
        yield Text(f"\nCoNLL F1 {old} → {new} ({change})", "bold")
    else:
        yield Text("\nThe corpus has no gold chains, and a key is needed for a score.", "dim")
    for warning in result.warnings:
        yield Text(printable(f"Warning: {warning}."), "yellow")


def _varied(links: list["ChangedLink"]) -> list["ChangedLink"]:
    """Right and wrong links in turn, each sort from as many documents as it can."""

    def in_turns(keys: list[object]) -> list[int]:
        seen: Counter[object] = Counter()
        turns = []
        for key in keys:
            turns.append(seen[key])
            seen[key] += 1
        return sorted(range(len(keys)), key=turns.__getitem__)

    links = [links[i] for i in in_turns([link.passage.document.id for link in links])]
    return [links[i] for i in in_turns([link.corefer for link in links])]


def _example(link: "ChangedLink", gained: bool) -> Iterator["RenderableType"]:
    from rich.padding import Padding
    from rich.text import Text

    word = "" if link.corefer is None else f"{_WORDS[link.corefer]} link "
    cause = f"by {link.rules[0]}" if link.rules else "following other changes"
    cause += f" and {len(link.rules) - 1} more" if link.rules[1:] else ""
    place = printable(f"in {link.passage.document.id}, {cause}")
    heading = Text.assemble((word, "green" if link.corefer == gained else "red"), (place, "dim"))
    yield Padding(heading, (0, 0, 0, 2), expand=False)
    yield Padding(link.passage.for_terminal(40), (0, 0, 0, 4), expand=False)
