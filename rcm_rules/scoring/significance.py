"""Whether one response beats another on the same key. Documents are the unit of sampling."""

from math import comb
from typing import TYPE_CHECKING, NamedTuple

from rcm_rules.core.errors import RcmError
from rcm_rules.scoring.scores import Scores, measure

if TYPE_CHECKING:
    import numpy as np

_TIE = 1e-12  # sums taken in another order differ by about this much
_BATCH = 200  # resamples at a time, which bounds the memory


class Interval(NamedTuple):
    """A difference in F1, its confidence interval, and the two-sided p-value of no difference."""

    difference: float
    low: float
    high: float
    p: float


class SignTest(NamedTuple):
    """The parts won, lost and tied, and the one-sided p-value of winning as many by chance."""

    wins: int
    losses: int
    ties: int
    p: float


def paired_bootstrap(
    a: Scores,
    b: Scores,
    metric: str = "conll",
    *,
    samples: int = 10_000,
    confidence: float = 0.95,
    seed: int = 0,
) -> Interval:
    """F1 of `a` minus F1 of `b`, with a percentile interval.

    One document says nothing of the spread, so it gets the interval -1 to 1 and p = 1.
    """
    import numpy as np

    counts = _paired(a, b)
    size = len(counts)
    difference = float(_difference(counts.sum(axis=0), metric))
    if size < 2:
        return Interval(difference, -1.0, 1.0, 1.0)
    random = np.random.default_rng(seed)
    batches = []
    for done in range(0, samples, _BATCH):
        draws = random.integers(size, size=(min(_BATCH, samples - done), size))
        times = np.array([np.bincount(draw, minlength=size) for draw in draws], dtype=float)
        batches.append(_difference(np.tensordot(times, counts, axes=1), metric))
    differences = np.concatenate(batches)
    low, high = np.quantile(differences, [(1 - confidence) / 2, (1 + confidence) / 2]).tolist()
    tail = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    # A few documents that all agree never resample across zero, but chance would give that
    # as often as a coin lands the same way each time.
    p = max(2 * (tail + 1) / (samples + 1), 2 * 0.5**size)
    return Interval(difference, low, high, min(p, 1.0))


def sign_test(a: Scores, b: Scores, metric: str = "conll", *, parts: int = 5) -> SignTest:
    """Cut the corpus into consecutive parts and count where `a` beats `b`, as Ji et al. do."""
    import numpy as np

    counts = _paired(a, b)
    split = np.array_split(counts, min(parts, len(counts)))
    differences = _difference(np.array([part.sum(axis=0) for part in split]), metric)
    wins, losses = int((differences > 0).sum()), int((differences < 0).sum())
    decided = wins + losses
    p = sum(comb(decided, k) for k in range(wins, decided + 1)) / 2**decided
    return SignTest(wins, losses, len(split) - decided, p)


def _paired(a: Scores, b: Scores) -> "np.ndarray":
    """Document by response by counts."""
    import numpy as np

    if a.documents == b.documents:
        return np.stack([a.counts, b.counts], axis=1)
    if sorted(a.documents) != sorted(b.documents):
        raise RcmError("the two scores do not cover the same documents")
    place = {name: i for i, name in enumerate(b.documents)}
    return np.stack([a.counts, b.counts[[place[name] for name in a.documents]]], axis=1)


def _difference(counts: "np.ndarray", metric: str) -> "np.ndarray":
    import numpy as np

    f1 = measure(np.moveaxis(counts, (-2, -1), (0, 1)), metric)[2]
    difference = f1[..., 0] - f1[..., 1]
    return np.where(abs(difference) < _TIE, 0.0, difference)
