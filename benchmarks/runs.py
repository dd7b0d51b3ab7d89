"""What the accuracy benchmarks share: models kept between runs, scores, and rows of a table."""

import argparse
import resource
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from rcm_rules import load
from rcm_rules.core.document import Document, Record
from rcm_rules.dsl.parser import parse
from rcm_rules.engine.recipe import Recipe
from rcm_rules.formats import read
from rcm_rules.resolver import Resolver
from rcm_rules.scoring import Scores, paired_bootstrap, score
from rcm_rules.training import train

SPLITS = {
    "GUM": ("en/gum/train", "en/gum/dev"),
    "TNE": ("en/tne/train.jsonl", "en/tne/dev.jsonl"),
    "KnowledgeNet": ("en/knowledgenet/train.jsonl", "en/knowledgenet/dev.jsonl"),
    "LitBank": ("en/litbank/train.jsonl", "en/litbank/dev.jsonl"),
}


def arguments(doc: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=doc, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", type=Path, help="the folder that holds en/gum and the rest")
    parser.add_argument("--work", type=Path, help="keep the trained models here, and reuse them")
    return parser


def work_folder(args: argparse.Namespace) -> Path:
    folder = args.work or Path(mkdtemp(prefix="rcm-"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def records(path: Path) -> list[Record]:
    return list(read([path]))


def raw(key: Sequence[Record]) -> list[Document]:
    """Nothing but the text: no tokens, sentences, speakers or mentions."""
    return [Document(record.document.id, record.document.text) for record in key]


def trained(folder: Path, corpus: Path | Sequence[Record], recipe: str | Recipe) -> Path:
    if not folder.exists():
        began = time.process_time()
        summary = train(
            records(corpus) if isinstance(corpus, Path) else corpus, folder, recipe=recipe
        )
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        cost = f"{time.process_time() - began:.0f} CPU-seconds, peak so far {peak:.1f} GB"
        print(f"{folder.name}: {summary} ({cost})", file=sys.stderr, flush=True)
    return folder


def resolved(
    key: Sequence[Record], model: Path | None, *, text: bool = False, **options: Any
) -> list:
    """The model's response to the documents, which it gets without their chains."""
    documents = raw(key) if text else [replace(record.document) for record in key]
    return list(load(model, **options).pipe(documents))


def scored(
    key: Sequence[Record], model: Path | None, *, text: bool = False, **options: Any
) -> Scores:
    """Without singletons; by head from raw text, and by exact span otherwise."""
    response = resolved(key, model, text=text, **options)
    return score(key, response, match="head" if text else "exact", singletons=False)


def without_rules(resolver: Resolver) -> Resolver:
    """The model alone: no rule about pairs applies, not even a heuristic."""
    names = "".join(f"disable {rule.name}\n" for rule in resolver.engine.rules)
    return Resolver(resolver.engine.under([parse(names, "<benchmark>")]))


def points(share: float) -> str:
    return f"{100 * share:.1f}"


def gain(better: Scores, worse: Scores, metric: str = "conll") -> str:
    """With its 95% interval, by a paired bootstrap over documents."""
    found = paired_bootstrap(better, worse, metric)
    return f"{100 * found.difference:+.1f} ({100 * found.low:+.1f} to {100 * found.high:+.1f})"


def heading(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n{'|---' * len(names)}|")


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
