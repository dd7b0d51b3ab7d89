"""rcm resolve: find the entities in texts."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from rcm_rules import formats, output
from rcm_rules.commands.console import progress_bars
from rcm_rules.commands.engines import add_engine_options, add_linking_options, resolver_of
from rcm_rules.commands.inputs import Inputs, add_input_options, add_output_options, report_losses
from rcm_rules.document import Record
from rcm_rules.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.formats.table import names
from rcm_rules.progress import Progress, silent

_VIEW_OF_SUFFIX = {".html": "html", ".htm": "html", ".txt": "text"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, a folder or -")
    add_input_options(parser)
    add_output_options(parser)
    parser.epilog = f"--to also takes the views {', '.join(output.VIEWS)}."
    add_engine_options(parser)
    add_linking_options(parser)
    parser.add_argument(
        "--known", type=Path, metavar="FILE", help="your entities (id, type, aliases), to identify"
    )
    parser.add_argument(
        "--no-singletons", action="store_true", help="leave out the mentions that stand alone"
    )
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="processes to work in")


def run(args: argparse.Namespace) -> int:
    target = _format(args)
    resolver = resolver_of(args, known=args.known)
    inputs = Inputs(args)
    results = resolver.pipe(inputs.read(args.inputs), jobs=args.jobs, on_error=inputs.skip)
    if args.no_singletons:
        results = (result.without_singletons() for result in results)
    with progress_bars() as bars:
        # A bar would be drawn through results that go to the same screen.
        counted = _counted(results, silent if not args.output and sys.stdout.isatty() else bars)
        if target in output.VIEWS:
            output.write(counted, args.output, target, resolver.engine.model.lang)
        else:
            report_losses(formats.write(counted, args.output, target))
    return inputs.status


def _format(args: argparse.Namespace) -> str | None:
    if args.to_format:
        known = [*output.VIEWS, *names("writer")]
        if args.to_format not in known:
            hint = did_you_mean(args.to_format, known) or f"choose from {', '.join(known)}"
            raise RcmError(Diagnostic(f'there is no output format "{args.to_format}"', hint=hint))
        return str(args.to_format)
    if args.output:
        return _VIEW_OF_SUFFIX.get(args.output.suffix.lower())
    return "terminal" if sys.stdout.isatty() else None


def _counted(records: Iterable[Record], progress: Progress) -> Iterator[Record]:
    done = 0
    for done, record in enumerate(records, 1):
        progress("resolving", done, None)
        yield record
    if not done:
        raise RcmError("no document could be resolved")  # so an earlier output stays as it is
