"""Finding the stored examples that are nearest to new ones."""

import numpy as np

from rcm_rules.relations.examples import (
    BAG,
    BETWEEN,
    FIRST_WORD,
    HEAD1,
    HEAD2,
    LAST_WORD,
    TYPE1,
    TYPE2,
)

# What a mismatch in each column adds to the distance; then the same for no shared words at all.
COSTS = {
    HEAD1: 1.0,
    HEAD2: 1.0,
    TYPE1: 1.5,
    TYPE2: 1.5,
    BETWEEN: 1.0,
    FIRST_WORD: 0.5,
    LAST_WORD: 0.5,
}
BAG_COST = 1.5

# A near example agrees in several columns, so it lies close by in one of these sort orders.
_ORDERS = (
    (BETWEEN, TYPE1, TYPE2, HEAD1, HEAD2),
    (BETWEEN, TYPE1, TYPE2, HEAD2, HEAD1),
    (HEAD1, TYPE2, FIRST_WORD, LAST_WORD, HEAD2),
    (HEAD2, TYPE1, LAST_WORD, FIRST_WORD, HEAD1),
    (HEAD1, HEAD2, BETWEEN, TYPE1, TYPE2),
    (TYPE1, TYPE2, LAST_WORD, FIRST_WORD, BETWEEN),
    (TYPE1, TYPE2, FIRST_WORD, LAST_WORD, BETWEEN),
)
_WINDOW = 24


class Index:
    """Compares a query with a fixed number of examples, however many there are."""

    def __init__(self, features: np.ndarray) -> None:
        self._columns = np.ascontiguousarray(features.T)
        self._bags = _bags(features)
        self._sorted = []
        for order in _ORDERS:
            keys = _keys(features, order)
            rows = np.argsort(keys, kind="stable").astype(np.int32)
            self._sorted.append((keys[rows], rows))

    def nearest(self, queries: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows and distances of up to `k` neighbours a query. A gap is infinitely far."""
        rows = np.sort(self._candidates(queries), axis=1)
        distance = np.zeros(rows.shape, np.float32)
        for column, cost in COSTS.items():
            distance += np.float32(cost) * (self._columns[column][rows] != queries[:, [column]])
        stored, asked = self._bags[rows], _bags(queries)[:, None]
        differing = np.bitwise_count(stored ^ asked).astype(np.float32)
        distance += BAG_COST * differing / np.maximum(np.bitwise_count(stored | asked), 1)
        distance[:, 1:][rows[:, 1:] == rows[:, :-1]] = np.inf
        best = np.argsort(distance, axis=1, kind="stable")[:, :k]
        return np.take_along_axis(rows, best, 1), np.take_along_axis(distance, best, 1)

    def _candidates(self, queries: np.ndarray) -> np.ndarray:
        size = len(self._bags)
        if size <= _WINDOW * len(_ORDERS):
            return np.broadcast_to(np.arange(size), (len(queries), size))
        found = []
        for order, (keys, rows) in zip(_ORDERS, self._sorted, strict=True):
            asked = _keys(queries, order)
            middle = (keys.searchsorted(asked) + keys.searchsorted(asked, "right")) // 2
            start = np.clip(middle - _WINDOW // 2, 0, size - _WINDOW)
            found.append(rows[start[:, None] + np.arange(_WINDOW)])
        return np.hstack(found)


def _keys(features: np.ndarray, order: tuple[int, ...]) -> np.ndarray:
    keys = np.zeros(len(features), np.uint64)
    for column in order:
        bits = 8 if column in (TYPE1, TYPE2) else 14
        keys = keys << np.uint64(bits) | features[:, column] & np.uint16((1 << bits) - 1)
    return keys


def _bags(features: np.ndarray) -> np.ndarray:
    return features[:, BAG].astype(np.uint32) << 16 | features[:, BAG + 1]
