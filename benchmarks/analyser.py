"""Accuracy and speed of the English analyser and the paper's front end, from a corpus's raw text.

python -m benchmarks.analyser CORPORA/en/gum/dev
"""

import argparse
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.intervals import report
from rcm_rules.analysis.nymble import embedded
from rcm_rules.core.document import KINDS, Document
from rcm_rules.core.entity_types import category
from rcm_rules.core.heads import head_token, kind_of
from rcm_rules.formats import read
from rcm_rules.formats.words import sentence_ranges
from rcm_rules.languages.en.analyser import EMBEDDED, EnglishAnalyser

ARCS = ("nsubj", "nmod:poss", "appos", "cop")
SYNTAX = ["tokens", "sentences", "lemmas", "UPOS", "XPOS", "UAS", "LAS"]
SYNTAX += [f"arcs: {arc}" for arc in ARCS]
GROUPS = ("all", *KINDS)
MENTIONS = [f"mentions {how}: {g}" for how in ("by head", "with type", "exact") for g in GROUPS]
START_UP = """
import time
began = time.process_time()
from pathlib import Path
from rcm_rules.languages.en.analyser import EnglishAnalyser
from rcm_rules.core.document import Document
EnglishAnalyser(Path({folder!r})).analyse([Document("", "Ina runs Orrin.")])
print(time.process_time() - began)
"""


def facts(document: Document) -> Iterator[tuple[str, Hashable]]:
    """What an analysis claims, by measure, in offsets, so that two tokenisations compare."""
    t = document.tokens
    spans = list(zip(t.start, t.end, strict=True))
    for rows in sentence_ranges(t):
        yield "sentences", (t.start[rows[0]], t.end[rows[-1]])
    for i, span in enumerate(spans):
        arc = span, spans[t.parent[i]] if t.parent[i] >= 0 else None
        yield from [("tokens", span), ("UPOS", (span, t.upos[i])), ("XPOS", (span, t.xpos[i]))]
        yield from [("lemmas", (span, t.lemma[i].lower())), ("UAS", arc)]
        yield "LAS", (arc, t.deprel[i])
        if t.deprel[i] in ARCS:
            yield f"arcs: {t.deprel[i]}", arc
    for mention in document.mentions:
        head = head_token(t, *(mention.head or (mention.start, mention.end)))
        for group in ("all", mention.kind or kind_of(t, head)):
            yield f"mentions by head: {group}", spans[head]
            yield f"mentions with type: {group}", (spans[head], category(mention.type))
            yield f"mentions exact: {group}", (mention.start, mention.end)


def accuracy(
    keys: list[Document], responses: list[Document], measures: list[str]
) -> dict[str, np.ndarray]:
    """For each measure and document: the facts that are right, claimed and true."""
    counts = defaultdict(lambda: np.zeros((len(keys), 3)))
    for row, (key, response) in enumerate(zip(keys, responses, strict=True)):
        true, claimed = Counter(facts(key)), Counter(facts(response))
        for column, found in enumerate((true & claimed, claimed, true)):
            for (measure, _), count in found.items():
                counts[measure][row, column] += count
    return {measure: counts[measure] for measure in measures}


def typing(analyser: EnglishAnalyser, keys: list[Document]) -> dict[str, np.ndarray]:
    counts = {f"types of given spans: {group}": np.zeros((len(keys), 3)) for group in GROUPS}
    for row, key in enumerate(keys):
        bare = [type(m)(m.id, m.start, m.end) for m in key.mentions]
        [typed] = analyser.analyse([Document(key.id, key.text, mentions=bare)])
        for wanted, got in zip(key.mentions, typed.mentions, strict=True):
            right = category(got.type) == category(wanted.type)
            for group in ("all", got.kind):
                counts[f"types of given spans: {group}"][row] += (right, 1, 1)
    return counts


def words_per_second(analyser: EnglishAnalyser, batches: list[list[Document]]) -> float:
    began = time.process_time()
    words = sum(len(document.tokens) for batch in batches for document in analyser.analyse(batch))
    return words / (time.process_time() - began)


def speed(folder: Path, keys: list[Document]) -> None:
    """Run before anything else, so that the first pass meets words that no cache holds."""
    analyser, raw = EnglishAnalyser(folder), [Document(key.id, key.text) for key in keys]
    analyser.analyse([Document("", "Load the weights.")])
    batched = words_per_second(analyser, [raw])
    print(f"{batched:,.0f} words per CPU-second in one batch")
    unbroken = " ".join(word for key in keys for word in key.tokens.word if word.isalpha())
    for name, batches in {
        "the same batch again": [raw],
        "one document at a time": [[document] for document in raw],
        "one text without punctuation": [[Document("", unbroken)]],
    }.items():
        print(f"{words_per_second(analyser, batches) / batched:.2f} times that for {name}")
    command = [sys.executable, "-c", START_UP.format(folder=str(folder))]
    seconds = min(float(subprocess.check_output(command)) for _ in range(3))
    print(f"{seconds:.2f} CPU-seconds to import, load and analyse a sentence")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path, nargs="+", help="CoNLL-U files or folders")
    parser.add_argument("--weights", type=Path, default=EMBEDDED)
    options = parser.parse_args()
    documents = [record.document for record in read(options.corpus)]
    speed(options.weights, documents)
    default = EnglishAnalyser(options.weights)
    raw = default.analyse([Document(key.id, key.text) for key in documents])
    report("default", accuracy(documents, raw, SYNTAX + MENTIONS) | typing(default, documents))
    chunked = [replace(d, mentions=m) for d, m in zip(raw, embedded().find(raw), strict=True)]
    report("the paper's front end", accuracy(documents, chunked, MENTIONS))
