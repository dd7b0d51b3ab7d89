"""The calibration of an embedded model's edits. Run it again when the model or its rules change.

python -m rebuild.calibration CORPORA [--model NAME]
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, starmap
from pathlib import Path

from rcm_rules.core.document import Document, Mention, Record, Tokens
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.preparation import batches
from rcm_rules.formats import read
from rcm_rules.formats.words import sentence_ranges
from rcm_rules.languages import load_model
from rcm_rules.rewriting.calibration import by_key, fit_calibration, save_calibration
from rcm_rules.study.corpus import by_fold
from rebuild.gum import commercial_gum

# The large model has no folds, so it borrows the embedded one's weights, which suit it better than
# weights fitted on LitBank. Its cut was chosen on GUM's development split.
_BORROWERS = {"en-large": 0.78}
_PRONOUNS = {"he", "him", "his", "she", "her", "hers", "it", "its", "they", "them", "their"}


def resolved(engine: Engine, keys: Sequence[Record], fold: int | None) -> Iterator[tuple]:
    """Each key with the result on its raw text, by the first pass that never saw the fold."""
    for batch in batches(keys, lambda key: key.document):
        raw = [Document(key.document.id, key.document.text) for key in batch]
        outcome = engine.decide(engine.add_relations(engine.score(raw, (), fold)))
        yield from zip(batch, engine.records(outcome, raw), strict=True)


def short_texts(key: Record) -> Iterator[Record]:
    """Pairs of sentences whose pronouns need nothing before them. Users' texts are often short."""
    document, entity = key.document, key.chains.entity
    tokens, sentences = document.tokens, list(sentence_ranges(document.tokens))
    mentions = sorted(document.mentions, key=lambda mention: mention.start)
    opening = {entity[m.id]: m.start for m in reversed(mentions)}
    done = 0
    for first, second in pairwise(sentences):
        start, end = tokens.start[first[0]], tokens.end[second[-1]]
        inside = [m for m in mentions if start <= m.start and m.end <= end]
        pronouns = [m for m in inside if document.text[m.start : m.end].lower() in _PRONOUNS]
        earliest = {entity[m.id]: m for m in reversed(inside)}
        stranded = [m for m in pronouns if earliest[entity[m.id]] is m]
        if start >= done and pronouns and all(opening[entity[m.id]] >= start for m in stranded):
            yield Record(_excerpt(document, slice(first[0], second[-1] + 1), inside), key.chains)
            done = end


def _excerpt(document: Document, words: slice, mentions: list[Mention]) -> Document:
    whole = document.tokens
    start, end = whole.start[words.start], whole.end[words.stop - 1]
    tokens = Tokens(
        whole.word[words],
        [at - start for at in whole.start[words]],
        [at - start for at in whole.end[words]],
        whole.sentence[words],
        upos=whole.upos[words],
        parent=[max(parent - words.start, -1) for parent in whole.parent[words]],
    )
    moved = [replace(m, start=m.start - start, end=m.end - start, head=None) for m in mentions]
    return Document(f"{document.id} {start}", document.text[start:end], tokens, moved)


def unseen(engine: Engine, corpora: Path) -> Iterator[tuple]:
    """Results on documents that the first pass has not learned from, and no benchmark uses."""
    model = engine.model
    if model.lang == "en":
        keys = commercial_gum(corpora)
    else:
        keys = list(read(sorted((corpora / "ja/wac/train").iterdir())[::6]))
    for fold, held_out in by_fold(keys, model.seen):
        yield from resolved(engine, held_out, fold)
        if model.lang == "en":
            yield from resolved(engine, [t for key in held_out for t in short_texts(key)], fold)


def rebuild(corpora: Path, name: str) -> None:
    model = load_model(name)
    if name in _BORROWERS:
        calibration = load_model(lang=model.lang).calibration._replace(min_score=_BORROWERS[name])
    else:
        calibration = fit_calibration(starmap(by_key, unseen(Engine(model), corpora)), model.lang)
    save_calibration(model.folder, calibration)
    print(name, calibration)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds en/gum and the rest")
    parser.add_argument("--model", nargs="+", default=["en", "ja"])
    args = parser.parse_args()
    for name in args.model:
        rebuild(args.corpora, name)
