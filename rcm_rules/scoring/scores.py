"""Corpus scores: counts summed over documents, as the reference scorer sums them."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rcm_rules.document import Record
from rcm_rules.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.scoring.matching import Comparison, Scored, compare
from rcm_rules.scoring.metrics import ROWS, count

METRICS = ("muc", "bcub", "ceafm", "ceafe", "blanc", "lea")
_CONLL = ("muc", "bcub", "ceafe")


class Score(NamedTuple):
    """From 0 to 1. A ratio with nothing to count is 0."""

    recall: float
    precision: float
    f1: float


@dataclass(frozen=True, eq=False)
class Scores:
    muc: Score
    bcub: Score
    ceafm: Score
    ceafe: Score
    blanc: Score
    lea: Score
    mentions: Score  # mention detection
    conll: float  # the mean F1 of MUC, B-cubed and CEAF-e
    documents: tuple[str, ...]
    counts: np.ndarray  # document by metrics.ROWS by numerators and denominators
    notes: tuple[Diagnostic, ...] = ()  # warnings about the input

    @classmethod
    def from_counts(
        cls, documents: Iterable[str], counts: np.ndarray, notes: Iterable[Diagnostic] = ()
    ) -> "Scores":
        """Also serves to score a subset of the documents, or to pool several folds."""
        total = counts.sum(axis=0)
        each = (Score(*measure(total, name).tolist()) for name in (*METRICS, "mentions"))
        fields: dict[str, Any] = dict(zip((*METRICS, "mentions"), each, strict=True))
        conll = float(measure(total, "conll")[2])
        return cls(
            **fields, conll=conll, documents=tuple(documents), counts=counts, notes=tuple(notes)
        )

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name)._asdict() for name in METRICS} | {"conll": self.conll}

    def __repr__(self) -> str:
        each = ", ".join(f"{name}={getattr(self, name).f1:.4f}" for name in METRICS)
        return f"Scores(conll={self.conll:.4f}, {each})"


def score(
    key: Iterable[Record],
    response: Iterable[Record],
    *,
    match: str = "exact",
    singletons: bool = True,
    common_mentions: bool = False,
) -> Scores:
    """Score a response. `common_mentions` leaves out the mentions that only one side has."""
    notes: list[Diagnostic] = []
    documents, counts = [], []
    for comparison in compare(
        key, response, notes, match=match, singletons=singletons, common_mentions=common_mentions
    ):
        documents.append(comparison.key_record.document.id)
        counts.append(_count(comparison))
    table = np.array(counts)
    _, key_links, _, response_links = table[:, ROWS.index("muc")].sum(axis=0)
    if not key_links or not response_links:
        side = "response" if key_links else "key"
        message = f"the {side} has no links between the scored mentions, so MUC is 0"
        notes.append(Diagnostic(message, severity="warning"))
    return Scores.from_counts(documents, table, notes)


def _count(comparison: Comparison) -> np.ndarray:
    key_sizes, key_number = _entities(comparison.key)
    sizes, number = _entities(comparison.response)
    twins = comparison.twins.items()
    return count(
        key_sizes, sizes, Counter((key_number[k.entity], number[r.entity]) for r, k in twins)
    )


def _entities(items: list[Scored]) -> tuple[list[int], dict[Hashable, int]]:
    size = Counter(item.entity for item in items)
    return list(size.values()), {entity: number for number, entity in enumerate(size)}


def measure(counts: np.ndarray, metric: str) -> np.ndarray:
    """Recall, precision and F1 along the first axis. Leading axes of `counts` follow it."""
    if metric == "conll":
        return np.mean([measure(counts, name) for name in _CONLL], axis=0)
    if metric == "blanc":
        # A kind of link that the key lacks is left out of the mean.
        kinds = ("coreferent", "distinct")
        present = [counts[..., ROWS.index(kind), 1] > 0 for kind in kinds]
        total = measure(counts, kinds[0]) * present[0] + measure(counts, kinds[1]) * present[1]
        return _ratio(total, np.sum(present, axis=0))
    if metric not in ROWS:
        hint = did_you_mean(metric, (*METRICS, "conll"))
        raise RcmError(Diagnostic(f'there is no metric "{metric}"', hint=hint))
    row = counts[..., ROWS.index(metric), :]
    recall, precision = _ratio(row[..., 0], row[..., 1]), _ratio(row[..., 2], row[..., 3])
    return np.array([recall, precision, _ratio(2 * recall * precision, recall + precision)])


def _ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    return numerator / np.where(denominator > 0, denominator, 1)
