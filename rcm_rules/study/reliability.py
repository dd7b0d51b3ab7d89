"""A rule's reliability, with an interval that allows for pairs coming in documents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rcm_rules.attributes.entity import SCORES
from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.first_pass.examples import kinds
from rcm_rules.tables.pairs import PairTable

Z = 1.96  # 95%
_IN_A_BAND = 6  # strata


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


class Trials(NamedTuple):
    """The pairs that a key judges: a row of how many corefer, and one of how many there are."""

    documents: np.ndarray
    strata: np.ndarray

    @classmethod
    def of(cls, truth: np.ndarray, document: np.ndarray, stratum: np.ndarray) -> "Trials":
        """Each column has a row for each such pair."""
        by_document, by_stratum = (
            np.stack([np.bincount(group, truth, size), np.bincount(group, None, size)])
            for group, size in ((document, 1), (stratum, _IN_A_BAND * (len(SCORES) + 1)))
        )
        return cls(by_document[:, by_document[1] > 0], by_stratum)

    @classmethod
    def pooled(cls, parts: Sequence["Trials"]) -> "Trials":
        return cls(np.hstack([p.documents for p in parts]), np.sum([p.strata for p in parts], 0))

    def reliability(self, rule: Rule, every: "Trials") -> Reliability:
        """Of a rule with these firings, where `every` is of all pairs."""
        corefer, counts = self.documents
        if not (total := counts.sum()):
            return Reliability(0, 0, 0)
        right = corefer if rule.positive else counts - corefer
        interval = wilson(float(right.sum() / total), effective_size(right, counts))
        own, everywhere = self.strata, every.strata
        if rule.heuristic:  # it sets the score, so its strata have no bands
            own, everywhere = (s.reshape(2, -1, _IN_A_BAND).sum(1) for s in (own, everywhere))
        # Where the rule leaves no other pairs to compare with, it can only match its own rate.
        others = np.where(everywhere[1] > own[1], everywhere - own, everywhere)
        expected = float(others[0] / np.maximum(others[1], 1) @ own[1] / total)
        base_rate = expected if rule.positive else 1 - expected
        return Reliability(int(right.sum()), int(total), len(counts), *interval, base_rate)


def strata(pairs: PairTable) -> np.ndarray:
    """Pairs are comparable if alike in the anaphor's kind, head match and first-pass score."""
    band = np.searchsorted(SCORES, pairs.column("score"), "right")
    within = 2 * kinds(pairs)[pairs.anaphor] + pairs.column("same_lemma")
    return (_IN_A_BAND * band + within).astype(np.uint8)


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
