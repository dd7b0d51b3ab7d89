"""A maximum entropy classifier over rows of named features."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from rcm_rules.analysis.nymble.words import hashed
from rcm_rules.core.logistic import fit_logistic

Row = Sequence[str]  # one value for each of a fixed list of features


class Classifier(NamedTuple):
    labels: list[Any]
    keys: np.ndarray  # the hashed features, in order
    weights: np.ndarray  # by key and label, then a row of zeros for unknown keys, then the bias

    @classmethod
    def train(cls, rows: Sequence[Row], answers: Sequence[Any], strength: float = 1.0) -> Self:
        labels = sorted(set(answers), key=str)
        if len(labels) < 2:
            return cls(labels or [None], np.zeros(0, np.uint32), np.zeros((2, 1), np.float16))
        from scipy.sparse import csr_array

        features = _hashes(rows)
        keys, index, times = np.unique(features, return_inverse=True, return_counts=True)
        starts = np.arange(0, features.size + 1, features.shape[1])
        matrix = csr_array((np.ones(features.size, np.float32), index.ravel(), starts))
        kept = np.flatnonzero(times >= min(2, times.max()))
        model = fit_logistic(matrix[:, kept], list(map(labels.index, answers)), strength, 120)
        weights = np.vstack([model.coef_.T, np.zeros_like(model.intercept_), model.intercept_])
        if len(labels) == 2:
            weights = np.hstack([np.zeros_like(weights), weights])
        return cls(labels, keys[kept], weights.astype(np.float16))

    def predict(self, rows: Sequence[Row]) -> list[Any]:
        if not rows or len(self.labels) == 1:
            return self.labels * len(rows)
        features, unknown = _hashes(rows), len(self.keys)
        index = np.minimum(self.keys.searchsorted(features), unknown - 1)
        index[self.keys[index] != features] = unknown
        scores = self.weights[index].sum(axis=1, dtype=np.float32) + self.weights[-1]
        return [self.labels[best] for best in scores.argmax(axis=1)]

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}.keys": self.keys, f"{name}.weights": self.weights}

    @classmethod
    def from_arrays(cls, labels: list[Any], arrays: Mapping[str, np.ndarray], name: str) -> Self:
        return cls(labels, arrays[f"{name}.keys"], arrays[f"{name}.weights"])


def _hashes(rows: Sequence[Row]) -> np.ndarray:
    """A value hashes differently in each column."""
    values = np.array([[hashed(value) for value in row] for row in rows], np.uint32)
    return values + np.arange(values.shape[1], dtype=np.uint32) * np.uint32(0x9E3779B1)
