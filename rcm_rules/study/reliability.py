"""A rule's reliability, with an interval that allows for pairs coming in documents."""

from typing import NamedTuple

import numpy as np

Z = 1.96  # 95%


class Reliability(NamedTuple):
    """With no applicable pair there is no evidence, and the shares are None."""

    correct: int
    applicable: int
    documents: int
    low: float = 0.0
    high: float = 1.0
    base_rate: float | None = None  # how often the verdict is right on comparable pairs

    @property
    def value(self) -> float | None:
        return self.correct / self.applicable if self.applicable else None


def measure(correct: np.ndarray, document: np.ndarray, expected: np.ndarray) -> Reliability:
    """Each column has a row for each applicable pair."""
    if not len(correct):
        return Reliability(0, 0, 0)
    counts, right = np.bincount(document), np.bincount(document, correct)
    interval = wilson(float(correct.mean()), effective_size(right[counts > 0], counts[counts > 0]))
    documents = int(np.count_nonzero(counts))
    return Reliability(
        int(correct.sum()), len(correct), documents, *interval, float(expected.mean())
    )


def effective_size(right: np.ndarray, counts: np.ndarray) -> float:
    """How many independent pairs would say as much as these documents' pairs do."""
    total = float(counts.sum())
    least = total**2 / float((counts**2).sum())  # if each document's pairs all go one way
    if len(counts) < 2:
        return least
    # Half a pair each way keeps a perfect record from claiming no variance at all.
    share = (right.sum() + 0.5) / (total + 1)
    spread = (
        float(((right - right.sum() / total * counts) ** 2).sum()) * len(counts) / (len(counts) - 1)
    )
    if not spread:
        return least
    return float(np.clip(share * (1 - share) * total**2 / spread, least, total))


def wilson(share: float, size: float) -> tuple[float, float]:
    centre = share + Z**2 / (2 * size)
    radius = Z * (share * (1 - share) / size + Z**2 / (4 * size**2)) ** 0.5
    scale = 1 + Z**2 / size
    return max((centre - radius) / scale, 0.0), min((centre + radius) / scale, 1.0)
