"""Where each predicate has its subject: a maxent classifier."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rcm_rules.analysis.ja.clues import clues
from rcm_rules.analysis.ja.phrases import Phrases
from rcm_rules.document import Span

Example = tuple[Phrases, Mapping[Span, str | None]]  # a document, and its key's zeros
OVERT, OUTSIDE, EARLIER = range(3)
MIN_COUNT = 3
OMITTED = 0.4  # the probability from which a subject counts as omitted


@dataclass
class Detector:
    features: list[str]
    weights: np.ndarray  # features by the three places

    @classmethod
    def train(cls, corpus: Sequence[Example]) -> "Detector":
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.linear_model import LogisticRegression

        rows = [row for phrases, _ in corpus for row in clues(phrases)]
        places = [_place(p.span(head), zeros) for p, zeros in corpus for head in p.predicates]
        counts = Counter(name for row in rows for name in row)
        table = DictVectorizer(dtype=np.float32)
        inputs = table.fit_transform({n: 1 for n in row if counts[n] >= MIN_COUNT} for row in rows)
        model = LogisticRegression(C=0.1, fit_intercept=False, max_iter=500, tol=3e-4)
        return cls(table.feature_names_, model.fit(inputs, places).coef_.T.astype(np.float16))

    def probabilities(self, phrases: Phrases) -> np.ndarray:
        """Predicates by the three places."""
        known = ([self._rows[n] for n in row if n in self._rows] for row in clues(phrases))
        odds = np.exp([self.weights[rows].sum(0, float) for rows in known]).reshape(-1, 3)
        shares: np.ndarray = odds / odds.sum(1, keepdims=True)
        return shares

    def find(self, phrases: Phrases) -> list[Span]:
        omitted = np.flatnonzero(1 - self.probabilities(phrases)[:, OVERT] >= OMITTED)
        return [phrases.span(phrases.predicates[i]) for i in omitted]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.features)}


def _place(predicate: Span, zeros: Mapping[Span, str | None]) -> int:
    for (start, end), antecedent in zeros.items():
        if start < predicate[1] and predicate[0] < end:
            return OUTSIDE if antecedent is None else EARLIER
    return OVERT
