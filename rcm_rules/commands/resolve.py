"""rcm resolve: find the entities in texts."""

import argparse
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from rcm_rules import formats, output
from rcm_rules.commands.console import note, progress_bars
from rcm_rules.commands.engines import (
    add_engine_options,
    add_linking_options,
    add_worker_options,
    resolver_of,
    worker_options,
)
from rcm_rules.commands.inputs import Inputs, add_input_options, add_output_options, report_losses
from rcm_rules.core import files, guard
from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.core.progress import Progress, silent
from rcm_rules.formats.table import names
from rcm_rules.formats.writing import format_of
from rcm_rules.rewriting import Style
from rcm_rules.workers.store import Store, resumable

T = TypeVar("T")
_VIEW_OF_SUFFIX = {".html": "html", ".htm": "html", ".txt": "text", ".md": "text"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, a folder or -")
    add_input_options(parser)
    add_output_options(parser)
    parser.epilog = f"--to also takes the views {', '.join(output.VIEWS)}."
    add_engine_options(parser)
    add_linking_options(parser)
    add_entity_options(parser)
    _add_rewriting_options(parser)
    add_worker_options(parser)


def add_entity_options(parser: argparse.ArgumentParser) -> None:
    """Those that `rcm link` shares."""
    parser.add_argument(
        "--known", type=Path, metavar="FILE", help="your entities (id, type, aliases), to identify"
    )
    parser.add_argument(
        "--no-singletons", action="store_true", help="leave out the mentions that stand alone"
    )
    parser.add_argument(
        "--everything",
        action="store_true",
        help="in triples and graphs, also unnamed entities and vague or doubtful relations",
    )
    parser.add_argument(
        "--no-resume", action="store_true", help="keep no finished shards beside the output"
    )


def _add_rewriting_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("rewriting, with --to text or --to rewritten")
    group.add_argument(
        "--min-score",
        type=float,
        metavar="P",
        help="replace a mention only if that is at least this likely to be right (for en, 0.85)",
    )
    group.add_argument("--pronouns-only", action="store_true", help='leave "the company" alone')
    group.add_argument("--annotate", action="store_true", help='write "it [Halden]"')


def run(args: argparse.Namespace) -> int:
    target = _format(args)
    style = Style(args.min_score, args.pronouns_only, args.annotate)
    if style != Style() and target not in ("text", "rewritten"):
        message = f'--min-score, --pronouns-only and --annotate do not apply to "{target}"'
        raise RcmError(Diagnostic(message, hint="add --to text or --to rewritten"))
    resolver = resolver_of(args, known=args.known)
    inputs = Inputs(args)
    path = None if str(args.output) == "-" else args.output
    with resuming(None if args.no_resume else path) as store, progress_bars() as bars:
        options = worker_options(args)
        options.update(resume=store, singletons=not args.no_singletons, on_error=inputs.skip)
        # A bar would be drawn through results that go to the same screen.
        progress = silent if not path and sys.stdout.isatty() else bars
        if target == "jsonl":
            pieces = resolver.json_lines(inputs.read(args.inputs), **options)
            with files.writing(path) as stream:
                stream.writelines(_counted(pieces, lambda text: text.count("\n"), progress))
            return inputs.status
        results = resolver.pipe(inputs.read(args.inputs), **options)
        counted = _counted(results, lambda result: 1, progress)
        lang = resolver.engine.model.lang
        if path and target == "text" and (args.to_folder or path.is_dir()):
            output.write_folder(counted, path, lang, style, list(map(Path, args.inputs)))
        elif target == "triples":
            output.write_triples(counted, path, everything=args.everything)
        elif target in output.VIEWS:
            output.write(counted, path, target, lang, style)
        else:
            report_losses(formats.write(counted, path, target))
    return inputs.status


@contextmanager
def resuming(path: Path | None) -> Iterator[Store | None]:
    """Only a file or folder can be resumed: what went into a pipe has been used."""
    if (
        path is None
        or str(path).startswith(("/dev/fd/", "/dev/std"))
        or path.is_char_device()
        or path.is_fifo()
    ):
        yield None
        return
    guard.writes(path)  # now, since some outputs are opened only after all the work
    with resumable(path) as store:
        try:
            yield store
        except guard.Clash:  # the same command would fail again
            shutil.rmtree(store.folder, ignore_errors=True)
            raise
        except BaseException:
            if store.folder.exists():
                note(f"finished shards are kept in {store.folder}; run the same command to resume")
            raise
    if store.reused:
        note(f"resumed: {store.reused:,} of the shards were already finished")


def _format(args: argparse.Namespace) -> str:
    if args.to_format:
        known = [*output.VIEWS, *names("writer")]
        if args.to_format not in known:
            hint = did_you_mean(args.to_format, known) or f"choose from {', '.join(known)}"
            raise RcmError(Diagnostic(f'there is no output format "{args.to_format}"', hint=hint))
        return str(args.to_format)
    if args.output and str(args.output) != "-":
        return _VIEW_OF_SUFFIX.get(args.output.suffix.lower()) or format_of(args.output)
    return "terminal" if not args.output and sys.stdout.isatty() else "jsonl"


def _counted(items: Iterable[T], documents: Callable[[T], int], progress: Progress) -> Iterator[T]:
    done = 0
    for item in items:
        progress("resolving", done := done + documents(item), None)
        yield item
    if not done:
        raise RcmError("no document could be resolved")  # so an earlier output stays as it is
