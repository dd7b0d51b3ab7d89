"""rcm link: give each entity one id over a whole collection, and write its graph."""

import argparse
from collections import Counter
from pathlib import Path

from rcm_rules.commands.console import note, progress_bars
from rcm_rules.commands.engines import (
    add_engine_options,
    add_linking_options,
    add_worker_options,
    resolver_of,
    worker_options,
)
from rcm_rules.commands.inputs import Inputs, add_input_options, add_output_options
from rcm_rules.commands.resolve import add_entity_options, resuming
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.plurals import counted
from rcm_rules.output import exports
from rcm_rules.output.flat import suffix_of, write_flat

_CHANGES = "changes"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="*", metavar="INPUT", help="texts or resolved ones: a file, a folder or -")
    add_input_options(parser)
    add_output_options(parser, [*exports.FORMATS, _CHANGES])
    add("--store", type=Path, metavar="FILE", help="a collection to add to, in which ids last")
    add("--replace", action="store_true", help="a document replaces the stored one with its id")
    add(
        "--link-threshold",
        type=float,
        metavar="P",
        help="the score that a merge across documents must pass, 0 to 1",
    )
    add("--base", default=exports.BASE, metavar="IRI", help="of the entities in RDF (%(default)s)")
    add_engine_options(parser)
    add_linking_options(parser)
    add_entity_options(parser)
    add_worker_options(parser)


def run(args: argparse.Namespace) -> int:
    from rcm_rules.collection.database import Change
    from rcm_rules.linking import Collection

    path = None if str(args.output) == "-" else args.output
    target = _format(args, path)
    if not (args.inputs or (args.store and args.store.exists())):
        raise RcmError(Diagnostic("there is nothing to link", hint="name an input or a --store"))
    resolver, inputs = resolver_of(args, known=args.known), Inputs(args)
    with (
        Collection(args.store, resolver, threshold=args.link_threshold) as collection,
        resuming(None if args.no_resume or args.store else path) as shards,
        progress_bars() as progress,
    ):
        options = worker_options(args) | {"resume": shards, "on_error": inputs.skip}
        records = inputs.read(args.inputs) if args.inputs else ()
        added = collection.add(records, replace=args.replace, progress=progress, **options)
        if not len(collection):
            raise RcmError("no document could be linked")  # so an earlier output stays as it is
        kinds = Counter(change.kind for change in collection.link(progress))
        if args.store:
            changed = "".join(f"; {counted(n, 'id')} {kind}" for kind, n in sorted(kinds.items()))
            note(f"{args.store}: {counted(len(collection), 'document')}, {added:,} new{changed}")
        if target == _CHANGES:
            with collection.guarded():
                write_flat((c._asdict() for c in collection.changes()), Change._fields, path)
        elif args.output or args.to_format or not args.store:
            shown = {"everything": args.everything, "singletons": not args.no_singletons}
            collection.write(path, target, base=args.base, **shown)
    return inputs.status


def _format(args: argparse.Namespace, path: Path | None) -> str:
    is_folder = path and (args.to_folder or path.is_dir())
    target = args.to_format or ("neo4j" if is_folder else exports.OF_SUFFIX.get(suffix_of(path)))
    if target is None and (suffix := suffix_of(path)):
        stored = suffix in (".db", ".sqlite", ".sqlite3")
        hint = "a collection is kept with --store" if stored else "name one with --to"
        raise RcmError(Diagnostic(f'no format of `rcm link` ends in "{suffix}"', hint=hint))
    if target != _CHANGES:
        exports.check(path, target or "jsonl")
    return str(target or "jsonl")
