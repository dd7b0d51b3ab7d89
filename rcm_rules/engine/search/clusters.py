"""Entities as sets of mentions that grow by merging, and the bans between them."""

from collections.abc import Iterable

import numpy as np


class Clusters:
    """Each set is named by its first mention."""

    def __init__(self, size: int, bans: Iterable[tuple[int, int, int]] = ()) -> None:
        """A ban is two mentions and its rank, above 0."""
        self._parent = list(range(size))
        self._bans: dict[int, dict[int, int]] = {}
        for left, right, rank in bans:
            self._ban(left, right, rank)

    def find(self, mention: int) -> int:
        parent = self._parent
        while parent[mention] != mention:
            parent[mention] = parent[parent[mention]]
            mention = parent[mention]
        return mention

    def allows(self, left: int, right: int, rank: int = 0) -> bool:
        return self._bans.get(self.find(left), {}).get(self.find(right), 0) <= rank

    def merge(self, left: int, right: int, rank: int = 0) -> bool:
        """Join two mentions' sets, unless a ban of a higher rank stands between them."""
        if self._bans and not self.allows(left, right, rank):
            return False
        first, second = sorted((self.find(left), self.find(right)))
        if first != second:
            self._parent[second] = first
            for other, ban in self._bans.pop(second, {}).items():
                del self._bans[other][second]
                if other != first:
                    self._ban(first, other, ban)
        return True

    def join(self, left: int, right: int, rank: int = 0) -> bool:
        """Like `merge`, but true only if they were apart."""
        return self.find(left) != self.find(right) and self.merge(left, right, rank)

    def entities(self) -> np.ndarray:
        parent = np.array(self._parent, np.int64)
        while not np.array_equal(above := parent[parent], parent):
            parent = above
        return parent

    def _ban(self, left: int, right: int, rank: int) -> None:
        for one, other in ((left, right), (right, left)):
            bans = self._bans.setdefault(one, {})
            bans[other] = max(bans.get(other, 0), rank)
