"""Sentences with their labels, and the batches that the networks learn from."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import torch
from torch import Tensor

from rcm_rules.core.document import Document
from rcm_rules.core.heads import head_token, token_range
from rcm_rules.languages.en.parser import Labels

TYPES = (
    *("PER", "ORG", "GPE", "LOC", "FAC", "OBJECT"),
    *("EVENT", "TIME", "ABSTRACT", "ANIMAL", "PLANT", "SUBSTANCE"),
)
PLACES = ("GPE", "LOC", "FAC")
UNKNOWN = -100  # the class that torch's losses skip
_GUM_TYPES = {"person": ("PER",), "organization": ("ORG",), "place": PLACES}


def allowed_types(label: str) -> tuple[str, ...]:
    """The types that a corpus's label may mean: GUM does not tell kinds of place apart."""
    return _GUM_TYPES.get(label, (label.upper(),))


@dataclass
class Sentence:
    """Positions count from the sentence's start, and a root is its own parent."""

    words: list[str]
    tags: list[str] = field(default_factory=list)  # "UPOS XPOS"
    parents: list[int] = field(default_factory=list)
    deprels: list[str] = field(default_factory=list)
    spans: dict[int, list[tuple[int, int]]] = field(default_factory=dict)  # by head, inner first
    types: dict[int, tuple[str, ...]] = field(default_factory=dict)  # by head


class Batch(NamedTuple):
    """Each target holds a class for each word, or a teacher's probabilities."""

    words: list[list[str]]
    targets: dict[str, Tensor]
    given: Tensor  # the arcs that the "deprel" target labels, or for the segmenter the gaps


def sentences_of(document: Document) -> Iterator[Sentence]:
    tokens = document.tokens
    assert tokens is not None
    by_head = defaultdict(list)
    for mention in sorted(document.mentions or (), key=lambda m: m.end - m.start):
        by_head[head_token(tokens, mention.start, mention.end)].append(mention)
    for _, group in groupby(range(len(tokens)), tokens.sentence.__getitem__):
        rows = list(group)
        low, high = rows[0], rows[-1] + 1
        sentence = Sentence(tokens.word[low:high])
        if tokens.parent and tokens.deprel and tokens.upos and tokens.xpos:
            sentence.tags = [f"{tokens.upos[i]} {tokens.xpos[i]}" for i in rows]
            sentence.parents = [
                (i if tokens.parent[i] < 0 else tokens.parent[i]) - low for i in rows
            ]
            sentence.deprels = tokens.deprel[low:high]
        for i in filter(by_head.__contains__, rows):
            ranges = dict.fromkeys(token_range(tokens, m.start, m.end) for m in by_head[i])
            sentence.spans[i - low] = [
                (max(a, low) - low, min(b, high) - 1 - low) for a, b in ranges
            ]
            sentence.types[i - low] = allowed_types(by_head[i][0].type or "")
        yield sentence


def labels_of(sentences: Sequence[Sentence]) -> Labels:
    tags = Counter(tag for sentence in sentences for tag in sentence.tags)
    deprels = {deprel for sentence in sentences for deprel in sentence.deprels}
    frequent = sorted(tag for tag, count in tags.items() if count >= 3)
    return Labels(frequent, sorted(deprels), list(TYPES))


def by_length(sentences: Sequence[Sentence], size: int) -> Iterator[list[Sentence]]:
    """Groups of about `size` words, drawn afresh each time, whose sentences are alike in length."""
    group: list[Sentence] = []
    for sentence in sorted(sentences, key=lambda s: len(s.words) + 2 * random.random()):
        group.append(sentence)
        if len(group) * len(sentence.words) >= size:
            yield group
            group = []
    if group:
        yield group


def by_equal_length(sentences: Sequence[Sentence], size: int) -> Iterator[list[Sentence]]:
    """Groups of at most about `size` words that need no padding."""
    for length, same in groupby(
        sorted(sentences, key=lambda s: len(s.words)), lambda s: len(s.words)
    ):
        group = list(same)
        parts = -(-len(group) * max(length, 6) // size)
        yield from (group[i::parts] for i in range(parts))


def gold_batch(sentences: Sequence[Sentence], labels: Labels) -> Batch:
    """The labels as classes. A sentence without syntax teaches types alone."""
    width = max(len(sentence.words) for sentence in sentences)
    tag_ids = {tag: i for i, tag in enumerate(labels.tags)}
    columns: dict[str, list[list[int]]] = defaultdict(list)
    types = torch.zeros(len(sentences), width, len(TYPES), dtype=torch.bool)
    for row, sentence in enumerate(sentences):
        spans = [sentence.spans.get(i, []) for i in range(len(sentence.tags))]
        classes = {
            "tag": [tag_ids.get(tag, UNKNOWN) for tag in sentence.tags],
            "parent": sentence.parents,
            "deprel": [labels.deprels.index(deprel) for deprel in sentence.deprels],
            "count": [min(len(found), 2) for found in spans],
            "first": [found[0][0] if found else UNKNOWN for found in spans],
            "last": [found[0][1] if found else UNKNOWN for found in spans],
            "outer_first": [found[-1][0] if found[1:] else UNKNOWN for found in spans],
            "outer_last": [found[-1][1] if found[1:] else UNKNOWN for found in spans],
        }
        for name, values in classes.items():
            columns[name].append(values + [UNKNOWN] * (width - len(values)))
        for head, allowed in sentence.types.items():
            types[row, head] = torch.tensor([name in allowed for name in TYPES])
    targets = {name: torch.tensor(rows) for name, rows in columns.items()} | {"type": types}
    return Batch([s.words for s in sentences], targets, targets["parent"].clamp(min=0))
