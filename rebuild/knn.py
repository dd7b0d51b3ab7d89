"""Rebuild the nearest-neighbour relation tagger for English: python -m rebuild.knn CORPORA"""

import argparse
from dataclasses import replace
from pathlib import Path

from rcm_rules.core.document import Document, Record
from rcm_rules.core.entity_types import category
from rcm_rules.core.files import writing_folder
from rcm_rules.formats import read
from rcm_rules.languages.en.analyser import EnglishAnalyser
from rcm_rules.languages.en.relations import EMBEDDED_KNN
from rcm_rules.relations.knn import NearestNeighbourTagger
from rcm_rules.relations.mapping import LabelMapping, load_mapping
from rcm_rules.relations.partial_labels import known_relations

_HELD_OUT = 3  # re3d has no splits, so every third document is kept for measuring
_UNRELATED = frozenset({"abstract", "event", "time", "animal", "plant", "substance"})


def knowledgenet(corpora: Path, split: str) -> list[Record]:
    mapping = load_mapping("knowledgenet")
    records = read(corpora / "en" / "knowledgenet" / f"{split}.jsonl")
    return [_in_ace(record, mapping) for record in records]


def re3d(corpora: Path, split: str) -> list[Record]:
    mapping = load_mapping("re3d")
    records = enumerate(read(corpora / "en/re3d/train.jsonl"))
    kept = [r for i, r in records if (i % _HELD_OUT == 0) == (split == "dev")]
    return [_in_ace(record, mapping) for record in kept]


def _in_ace(record: Record, mapping: LabelMapping) -> Record:
    """With ACE 2004's labels, on the relations and on the spans that were judged for them."""
    document, targets = record.document, mapping.targets
    everywhere = [{"start": 0, "end": len(document.text), "type": label} for label in targets]
    judged = [
        span | {"type": targets[span["type"]].label}
        for span in document.extra.get("judged", everywhere)
        if span["type"] in targets
    ]
    relations = [mapping.apply(r) for r in known_relations(document) if r.label in targets]
    return Record(replace(document, relations=relations, extra={"judged": judged}), record.chains)


def _analysed(documents: list[Document]) -> list[Document]:
    """With the analyser's mentions of types that ACE never relates, which the corpora leave out.

    Raw text is full of them, and without such examples they would vote like people and places.
    """
    analyser, results = EnglishAnalyser(), []
    given = analyser.analyse(documents)
    found = analyser.analyse([replace(d, mentions=None, relations=None) for d in given])
    for document, raw in zip(given, found, strict=True):
        mentions = list(document.mentions or ())
        others = [
            replace(m, id=f"found-{m.id}")
            for m in raw.mentions or ()
            if category(m.type) in _UNRELATED
            and m.head
            and not any(own.start <= m.head[0] < own.end for own in mentions)
        ]
        results.append(replace(document, mentions=mentions + others))
    return results


def rebuild(corpora: Path) -> None:
    records = knowledgenet(corpora, "train") + re3d(corpora, "train")
    documents = _analysed([record.document for record in records])
    with writing_folder(EMBEDDED_KNN) as folder:
        NearestNeighbourTagger.train(documents).save(folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds en/knowledgenet")
    rebuild(parser.parse_args().corpora)
