"""Selectional preference: how well a class of nouns suits a predicate as its subject."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rcm_rules.formats.knp.phrases import Phrases

Vectors = Callable[[Sequence[str]], np.ndarray]
CLASSES = 32


@dataclass
class Selection:
    verbs: list[str]
    centroids: np.ndarray  # classes by the dimensions of word vectors
    ratios: np.ndarray  # verbs by classes, then a row of zeros for any other verb

    @classmethod
    def train(cls, corpus: Sequence[Phrases], vectors: Vectors) -> "Selection":
        """Cluster the corpus's nouns, and count the classes of the subjects that it spells out."""
        from sklearn.cluster import KMeans

        nouns = sorted({p.lemma[i] for p in corpus for i in p.sort if p.sort[i] == "noun"})
        known = (rows := vectors(nouns))[rows.any(1)]
        centroids = KMeans(CLASSES, n_init=1, random_state=0).fit(known).cluster_centers_
        met = [
            (phrases.verb(head), phrases.lemma[subject])
            for phrases in corpus
            for head in phrases.predicates
            if (subject := phrases.subject(head)) >= 0
        ]
        verbs = sorted(verb for verb, n in Counter(verb for verb, _ in met).items() if n >= 3)
        counts = np.zeros((len(verbs) + 1, CLASSES))
        selection = cls(verbs, centroids.astype(np.float16), counts)
        rows = np.array([selection._rows.get(verb, -1) for verb, _ in met])
        np.add.at(counts, (rows, selection.classes(vectors([noun for _, noun in met]))), 1)
        selection.ratios = log_likelihood_ratios(counts).round().clip(-99, 99).astype(np.int8)
        selection.ratios[-1] = 0
        return selection

    def classes(self, vectors: np.ndarray) -> np.ndarray:
        centroids = self.centroids.astype(np.float32)
        nearest: np.ndarray = (2 * vectors @ centroids.T - (centroids**2).sum(1)).argmax(1)
        return nearest

    def preferences(self, verb: str) -> tuple[int, ...]:
        return tuple(self.ratios[self._rows.get(verb, -1)].tolist())

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {verb: row for row, verb in enumerate(self.verbs)}


def log_likelihood_ratios(counts: np.ndarray) -> np.ndarray:
    """Dunning's ratio for each cell against the rest, negative where it is rarer than chance."""
    total, row, column = counts.sum(), counts.sum(1, keepdims=True), counts.sum(0, keepdims=True)

    def spread(*cells: np.ndarray) -> np.ndarray:
        return sum((n * np.log(np.maximum(n, 1)) for n in cells), np.zeros(counts.shape))

    cells = counts, row - counts, column - counts, total - row - column + counts
    ratios = 2 * (spread(*cells, total) - spread(row, total - row, column, total - column))
    signed: np.ndarray = ratios * np.sign(counts * total - row * column)
    return signed
