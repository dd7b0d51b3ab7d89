"""Accuracy and speed of the English relation taggers, on held-out KnowledgeNet and re3d.

python -m benchmarks.relations CORPORA
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.intervals import report
from rcm_rules import load
from rcm_rules.analysis.nymble import embedded
from rcm_rules.core.counterparts import counterparts, head_offsets
from rcm_rules.core.document import Document, Record, Relation
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.preparation import batches
from rcm_rules.engine.stages.staging import mention_table
from rcm_rules.formats import read
from rcm_rules.relations.ontology import load_ontology
from rcm_rules.relations.partial_labels import judged_types
from rcm_rules.tables.mentions import MentionTable
from rebuild.knn import knowledgenet, re3d

ACE = load_ontology("ace2004")
DEFAULT = load().engine
PAPER = Engine(replace(DEFAULT.model, recipe=replace(DEFAULT.model.recipe, relation_tagger="knn")))
ANALYSER = DEFAULT.model.language.analyser
# The corpora's labels are broader than ACE's. Each of these covers the labels beside it.
_SERVICE = ("Employ-Staff", "Employ-Executive", "Employ-Undetermined", "Member-of-Group")
COVERS = {
    "KnowledgeNet": {"EMP-ORG/Employ-Undetermined": {f"EMP-ORG/{s}" for s in _SERVICE}},
    "re3d": {
        "EMP-ORG/Member-of-Group": {
            f"EMP-ORG/{s}" for s in (*_SERVICE, "Subsidiary") if s != "Employ-Executive"
        },
        "PHYS/Located": {"PHYS/Part-Whole", "PHYS/Near", "GPE-AFF/Based-In"},
    },
}
Fact = tuple[str, ...]  # a label and two entities


def tagged(engine: Engine, documents: list[Document]) -> list[Document]:
    """As the engine does it, except that no pair is known to corefer."""
    done, tagger = [], engine.model.tagger
    for batch in batches(documents, lambda document: document):
        table = mention_table(batch, engine.model, engine.compiler)
        found = tagger.tag(table.documents, [set()] * len(batch)) if tagger else table.tagged
        for document, relations in zip(table.documents, found, strict=True):
            done.append(replace(document, relations=[r for r in relations if r.type != "NOUN"]))
    return done


def claims(key: Document, response: Document, covers: dict[str, set[str]]) -> list[Relation]:
    """The response's relations that can be judged, in the key's labels and mentions."""
    ours = replace(response, mentions=[replace(m, stands_for=None) for m in response.mentions])
    matched = counterparts(key.mentions, head_offsets(key.mentions, response), ours)
    theirs = defaultdict(list)
    for wanted, found in zip(key.mentions, matched, strict=True):
        if found:
            theirs[found.id].append(wanted)
    related = {arg for relation in key.relations for arg in (relation.arg1, relation.arg2)}
    results = []
    for relation in response.relations:
        if theirs[relation.arg1] and theirs[relation.arg2]:
            # The key may mark one head twice, as "the Iraqi army" and "army".
            first, second = (
                max(theirs[arg], key=lambda m: m.id in related)
                for arg in (relation.arg1, relation.arg2)
            )
            results += [
                Relation(label, first.id, second.id)
                for label in judged_types(key, first.start)
                if label == relation.label or relation.label in covers.get(label, ())
            ]
    return results


def facts(relations: Iterable[Relation], entity: dict[str, str]) -> set[Fact]:
    """Between entities, since KnowledgeNet repeats a relation for each coreferent mention."""
    found = set()
    for relation in relations:
        pair = [entity.get(arg, arg) for arg in (relation.arg1, relation.arg2)]
        found.add((relation.label, *(sorted(pair) if ACE.is_symmetric(relation.label) else pair)))
    return found


def accuracy(corpus: str, keys: list[Record], responses: list[Document]) -> dict[str, np.ndarray]:
    counts = defaultdict(lambda: np.zeros((len(keys), 3)))
    for row, (key, response) in enumerate(zip(keys, responses, strict=True)):
        true = facts(key.document.relations, key.chains.entity)
        claimed = facts(claims(key.document, response, COVERS[corpus]), key.chains.entity)
        for column, found in enumerate((true & claimed, claimed, true)):
            for label, *_ in found:
                counts[label][row, column] += 1
                counts["all"][row, column] += 1
    return dict(sorted(counts.items()))


def compare(corpus: str, keys: list[Record]) -> None:
    bare = [Document(key.document.id, key.document.text) for key in keys]
    given = ANALYSER.analyse(
        [replace(d, mentions=key.document.mentions) for d, key in zip(bare, keys, strict=True)]
    )
    raw = ANALYSER.analyse(bare)
    chunked = [replace(d, mentions=m) for d, m in zip(raw, embedded().find(raw), strict=True)]
    for name, tagger, documents in (
        ("default, given mentions", DEFAULT, given),
        ("default, raw text", DEFAULT, raw),
        ("paper, given mentions", PAPER, given),
        ("paper, raw text", PAPER, chunked),
    ):
        report(f"{corpus}: {name}", accuracy(corpus, keys, tagged(tagger, documents)))


def speed(corpora: Path) -> None:
    news = [Document("", r.document.text) for r in islice(read(corpora / "en/tne/dev.jsonl"), 200)]
    began = time.process_time()
    news = ANALYSER.analyse(news)
    analysis = time.process_time() - began
    words = sum(len(document.tokens) for document in news)
    began = time.process_time()
    for batch in batches(news, lambda document: document):
        MentionTable.of(batch, DEFAULT.model.language)
    describing = time.process_time() - began  # which resolving needs in any case
    for name, tagger in (("default", DEFAULT), ("paper", PAPER)):
        tagged(tagger, news[:1])
        began = time.process_time()
        found = sum(len(document.relations) for document in tagged(tagger, news))
        seconds = time.process_time() - began - describing
        print(
            f"{name}: {1e6 * seconds / words:.1f} microseconds a word, {seconds / analysis:.2f}"
            f" times the analyser; {1000 * found / words:.0f} relations in 1,000 words of news"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path)
    folder = parser.parse_args().corpora
    speed(folder)
    compare("KnowledgeNet", knowledgenet(folder, "dev"))
    compare("re3d", re3d(folder, "dev"))
