"""Accuracy and speed of the Chinese models.

python -m benchmarks.chinese CORPORA
"""

import argparse
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import rcm_rules
from benchmarks.intervals import report
from rcm_rules.core.document import Chains, Document, Mention, Record
from rcm_rules.languages import load_language
from rcm_rules.resolver import Result
from rcm_rules.scoring import paired_bootstrap, score
from rebuild.zh.corpora import chains, uner, weibo


def matches(
    key: Sequence[Document], found: Sequence[list[Mention]], kind: str, typed: bool
) -> np.ndarray:
    """By document, the heads that are right, claimed and true. The corpora mark only heads."""

    def facts(mentions: list[Mention]) -> set[object]:
        labels = {"GPE": "LOC"}
        return {(m.head, typed and labels.get(m.type, m.type)) for m in mentions if m.kind == kind}

    pairs = [(facts(ours), facts(d.mentions or [])) for d, ours in zip(key, found, strict=True)]
    return np.array([(len(ours & theirs), len(ours), len(theirs)) for ours, theirs in pairs])


def mentions(title: str, key: list[Document], kind: str) -> None:
    language = load_language("zh")
    analysed = language.analyser.analyse([replace(d, mentions=None) for d in key])
    words = language.analyser.analyse([replace(d, mentions=[]) for d in key])
    # The default finder also takes nouns for things and ideas, which ACE has no type for.
    ace = ("PER", "ORG", "GPE", "LOC")
    systems = {
        "default": [[m for m in d.mentions or () if m.type in ace] for d in analysed],
        "paper": language.front_end().find(words),
    }
    counts = {
        f"{name}, {'span and type' if typed else 'span'}": matches(key, found, kind, typed)
        for name, found in systems.items()
        for typed in (False, True)
    }
    report(title, counts)


def string_match(result: Result, pronouns: bool) -> Record:
    """The same mentions, joined where their text is the same."""
    entity = {
        m.id: result.words(m) if pronouns or m.kind != "pronoun" else m.id for m in result.mentions
    }
    return Record(result.document, Chains(entity))


def coreference() -> None:
    key = chains("evaluation")
    raw = [Document(record.document.id, record.document.text) for record in key]
    results = list(rcm_rules.load(lang="zh").pipe(raw))
    others = {
        "first pass alone": rcm_rules.load(lang="zh", rescore=False).pipe(raw),
        "string matching": [string_match(result, True) for result in results],
        "string matching without pronouns": [string_match(result, False) for result in results],
    }
    ours = score(key, results, singletons=False)
    print(f"\nCoNLL F1 from raw text, {len(key)} model-labelled texts, no singletons")
    print(f"{'default':40}{100 * ours.conll:6.1f}")
    for name, response in others.items():
        theirs = score(key, response, singletons=False)
        gain, low, high = (100 * x for x in paired_bootstrap(ours, theirs)[:3])
        print(f"{name:40}{100 * theirs.conll:6.1f}  gain {gain:+.1f} ({low:+.1f} to {high:+.1f})")


def speed(corpora: Path) -> None:
    sentences = [document.text for document in uner(corpora, "train")]
    texts = ["".join(sentences[at : at + 20]) for at in range(0, len(sentences), 20)]
    resolver = rcm_rules.load(lang="zh")
    resolver(texts[0])
    start = time.process_time()
    for _ in resolver.pipe(texts):
        pass
    size, seconds = sum(map(len, texts)), time.process_time() - start
    print(f"{size / seconds:,.0f} characters per CPU-second, over {size:,}, from text to entities")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds zh/uner and zh/weibo")
    corpora = parser.parse_args().corpora
    speed(corpora)  # first, before the other measurements fill the caches
    mentions("Names, UNER dev", uner(corpora, "dev"), "name")
    mentions("Nominals, Weibo dev", weibo(corpora, "dev"), "nominal")
    coreference()
