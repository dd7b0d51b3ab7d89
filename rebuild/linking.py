"""Rebuild the first pass across documents: python -m rebuild.linking CORPORA"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from rcm_rules.collection.blocking import by_story
from rcm_rules.collection.engine import CollectionEngine
from rcm_rules.collection.first_pass import EVIDENCE, FOLDER, LinkModel, evidence_of
from rcm_rules.collection.profiles import Profiler
from rcm_rules.core.columns import distinct
from rcm_rules.core.document import Record
from rcm_rules.core.logistic import fit_logistic
from rcm_rules.core.storage import save_part
from rcm_rules.formats import read
from rcm_rules.resolver import load
from rcm_rules.study.across import study_across
from rcm_rules.study.cache import Cache
from rcm_rules.tables.pairs import PairTable

_FEWEST = 8  # documents that use a word whose frequency is kept
_ORDINARY = 0.005  # the share of documents that have such a word in lower case
_STRENGTH = 1.0


def frequencies(texts: list[str], profiler: Profiler) -> dict[str, float]:
    used = Counter(word for text in texts for word in set(profiler.terms(text)))
    return {w: round(n / len(texts), 4) for w, n in sorted(used.items()) if n >= _FEWEST}


def ordinary(texts: list[str]) -> list[str]:
    used = Counter(word for text in texts for word in set(re.findall(r"(?<= )[a-z]+(?= )", text)))
    return sorted(word for word, times in used.items() if times >= _ORDINARY * len(texts))


def untyped(record: Record) -> Record:
    """So that the model also meets the analyser's own types."""
    mentions = [replace(mention, type=None) for mention in record.document.mentions or ()]
    return Record(replace(record.document, mentions=mentions), record.chains)


def examples(keys: list[Record], engine: CollectionEngine, stories: bool) -> Iterator[tuple]:
    """For each sort of pair, its evidence and whether it corefers."""
    [batch] = study_across(keys, engine, cache=Cache.default()).batches
    table = batch.scored.pairs.mentions
    pairs = PairTable.of(
        table, distinct(np.concatenate([batch.scored.pairs.keys, *by_story(table)]))
    )
    truth = batch.key.truth(pairs)
    if stories:  # ECB+ seldom joins even "Los Angeles" between two stories, so that says nothing
        story = np.array([id.partition("_")[0] + id[-4:] for id in table.sources])
        one, other = (story[source] for source in pairs.both("source"))
        truth[(truth == 0) & (one != other) & pairs.column("same_name")] = -1
    pairs, truth = pairs.take(np.flatnonzero(truth >= 0)), truth[truth >= 0]
    return ((sort, evidence, truth[rows]) for sort, rows, evidence in evidence_of(pairs))


def rebuild(corpora: Path) -> None:
    resolver = load()
    texts = [record.document.text for record in read(corpora / "en/tne/train.jsonl")]
    save_part(FOLDER, "words", {"ordinary": " ".join(ordinary(texts))})
    blank = {sort: dict.fromkeys(["", *evidence], 0.0) for sort, evidence in EVIDENCE.items()}
    model = LinkModel(
        blank, frequencies(texts, Profiler(resolver.engine.model.language.word_knowledge))
    )
    engine = CollectionEngine(resolver.engine, link_model=model)
    ecb = list(read(corpora / "en/ecb/train.jsonl"))
    found = [
        *examples(ecb, engine, stories=True),
        *examples(list(map(untyped, ecb)), engine, stories=True),
        *examples(list(read(corpora / "en/knowledgenet/train.jsonl")), engine, stories=False),
    ]
    for sort, evidence in EVIDENCE.items():
        matrix, truth = (np.concatenate([e[i] for e in found if e[0] == sort]) for i in (1, 2))
        fitted = fit_logistic(matrix, truth, _STRENGTH, 500)
        weights = np.append(fitted.intercept_, fitted.coef_)
        weights = weights.astype(float).round(2).tolist()
        model.weights[sort] = dict(zip(["", *evidence], weights, strict=True))
    model.save("en")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds en/ecb and the rest")
    rebuild(parser.parse_args().corpora)
