"""Where rules fire together in one batch."""

from collections.abc import Iterator

import numpy as np

from rcm_rules.firing.firings import Firings

TRUTHS = (1, 0, -1)  # the key's word on a pair: together, apart, unknown


class Votes:
    def __init__(self, firings: Firings, size: int) -> None:
        votes = np.zeros((2, size), np.int32)  # against, for
        for rule, rows in firings:
            votes[int(rule.positive)][rows] += 1
        self._firings = firings
        self.shared, self.contested = votes.sum(0) > 1, votes.min(0) > 0

    def clashes(self, truth: np.ndarray) -> np.ndarray:
        """Rows of a rule for, a rule against, a truth, the number of such pairs, and the first.

        A rule is given by its place among the firings.
        """
        return np.array(list(self._clashes(truth)), np.int64).reshape(-1, 5)

    def _clashes(self, truth: np.ndarray) -> Iterator[tuple[int, ...]]:
        disputed = [rows[self.contested[rows]] for rows in self._firings.rows]
        positive = [rule.positive for rule in self._firings.rules]
        ayes, noes = (
            [i for i, rows in enumerate(disputed) if len(rows) and positive[i] == side]
            for side in (True, False)
        )
        line = np.cumsum(self.contested) - 1
        against = np.zeros((self.contested.sum(), len(noes)), bool)
        for column, rule in enumerate(noes):
            against[line[disputed[rule]], column] = True
        for rule in ayes:
            for word in TRUTHS:
                rows = disputed[rule][truth[disputed[rule]] == word]
                counts = (both := against[line[rows]]).sum(0)
                for column in np.flatnonzero(counts).tolist():
                    yield rule, noes[column], word, counts[column], rows[both[:, column].argmax()]
