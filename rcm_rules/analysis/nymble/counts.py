"""Rows of counts looked up by a hashed key."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np


class KeyedCounts(NamedTuple):
    """One entry for each key and column that was seen, in order of key."""

    key: np.ndarray
    column: np.ndarray
    times: np.ndarray

    @classmethod
    def of(cls, keys: np.ndarray, columns: np.ndarray) -> Self:
        cells, times = np.unique(
            keys.astype(np.uint64) << 32 | columns.astype(np.uint64), return_counts=True
        )
        return cls(
            (cells >> 32).astype(np.uint32), cells.astype(np.uint32), times.astype(np.uint32)
        )

    def rows(self, keys: np.ndarray, width: int) -> np.ndarray:
        """A dense row for each key, all zero for a key never seen."""
        start = self.key.searchsorted(keys)
        sizes = self.key.searchsorted(keys, "right") - start
        entries = np.arange(sizes.sum()) + np.repeat(start - sizes.cumsum() + sizes, sizes)
        dense = np.zeros((len(keys), width), np.float32)
        dense[np.repeat(np.arange(len(keys)), sizes), self.column[entries]] = self.times[entries]
        return dense

    def totals(self, width: int) -> np.ndarray:
        return np.bincount(self.column, self.times, width).astype(np.float32)

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}.{field}": array for field, array in self._asdict().items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], name: str) -> Self:
        return cls(*(arrays[f"{name}.{field}"] for field in cls._fields))
