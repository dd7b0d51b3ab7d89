"""A conditional random field that tags each character as part of a name, or not."""

from typing import NamedTuple

import numpy as np

from rcm_rules.analysis.networks import viterbi
from rcm_rules.languages.zh.features import Characters

TYPES = ("PER", "ORG", "LOC")
# The label 0 is outside any name. Then come these four for each type.
FIRST, MIDDLE, LAST, ONLY = PARTS = range(4)
LABELS = 1 + len(TYPES) * len(PARTS)
SCALE = 32  # a feature's weights are stored as whole numbers of 1/32


def legal() -> np.ndarray:
    """Which label may follow which. A sentence begins and ends as if beside the label 0."""
    kind, part = np.divmod(np.arange(-1, LABELS - 1), len(PARTS))
    is_open, goes_on = np.isin(part, (FIRST, MIDDLE)), np.isin(part, (MIDDLE, LAST))
    return np.where(is_open[:, None], (kind[:, None] == kind) & goes_on, ~goes_on)


class Crf(NamedTuple):
    keys: np.ndarray  # the hashed features, in order
    weights: np.ndarray  # by key and label, then a row of zeros for unknown keys
    meaning: np.ndarray
    moves: np.ndarray

    def scores(self, characters: Characters) -> np.ndarray:
        """Characters by labels."""
        scores: np.ndarray = characters.meaning @ self.meaning
        for column in characters.keys.T:
            rows = self.keys.searchsorted(column).clip(max=len(self.keys) - 1)
            rows[self.keys[rows] != column] = -1
            scores += self.weights[rows] / np.float32(SCALE)
        return scores

    def best_path(self, scores: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        moves = np.where(legal(), self.moves, -np.inf).astype(np.float32)
        from_start = np.vstack([moves, moves[0]])
        return viterbi(scores, lengths, lambda rows: from_start, moves[:, 0])
