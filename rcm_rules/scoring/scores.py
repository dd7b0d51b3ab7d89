"""Corpus scores: counts summed over documents, as the reference scorer sums them.

NumPy is not imported until it is needed, as that takes longer than scoring a corpus.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from rcm_rules.core.document import Record
from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.scoring.gap import count_gap
from rcm_rules.scoring.matching import Comparison, align_corpus, compare
from rcm_rules.scoring.metrics import Counts, count
from rcm_rules.scoring.twins import ScoredMention
from rcm_rules.scoring.zeros import count_zeros

if TYPE_CHECKING:
    import numpy as np

METRICS = ("muc", "bcub", "ceafm", "ceafe", "blanc", "lea")
OPTIONAL = ("zeros", "gap", "masculine", "feminine")  # scored only if the key has such labels
ROWS = ("muc", "bcub", "ceafm", "ceafe", "lea", "coreferent", "distinct", "mentions", *OPTIONAL)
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
    _counts: list[Any]
    notes: tuple[Diagnostic, ...] = ()  # warnings about the input
    zeros: Score | None = None  # omitted subjects
    gap: Score | None = None
    masculine: Score | None = None  # GAP, by the pronoun's gender
    feminine: Score | None = None

    @classmethod
    def from_counts(
        cls, documents: Iterable[str], counts: Iterable[Any], notes: Iterable[Diagnostic] = ()
    ) -> "Scores":
        """Also serves to score a subset of the documents, or to pool several folds."""
        listed = list(counts)
        total = [
            [float(sum(rows[row][column] for rows in listed)) for column in range(4)]
            for row in range(len(ROWS))
        ]
        names = [*METRICS, "mentions", *(name for name in OPTIONAL if total[ROWS.index(name)][1])]
        fields: dict[str, Any] = {name: Score(*measure(total, name)) for name in names}
        fields["conll"] = measure(total, "conll")[2]
        return cls(**fields, documents=tuple(documents), _counts=listed, notes=tuple(notes))

    @classmethod
    def joined(cls, parts: Iterable["Scores"]) -> "Scores":
        """Over the documents of all the parts."""
        listed = [each for part in parts for each in zip(part.documents, part._counts, strict=True)]
        return cls.from_counts([name for name, _ in listed], [counts for _, counts in listed])

    @cached_property
    def counts(self) -> "np.ndarray":
        """Document by ROWS by numerators and denominators."""
        import numpy as np

        return np.array(self._counts, dtype=float)

    @property
    def bias(self) -> float | None:
        """GAP's feminine F1 over its masculine F1."""
        if self.feminine and self.masculine and self.masculine.f1:
            return self.feminine.f1 / self.masculine.f1
        return None

    def to_dict(self) -> dict[str, Any]:
        def listed(*names: str) -> dict[str, Any]:
            return {name: found._asdict() for name in names if (found := getattr(self, name))}

        result: dict[str, Any] = {**listed(*METRICS), "conll": self.conll, **listed("zeros", "gap")}
        if self.gap:
            result["gap"] |= listed("masculine", "feminine") | {"bias": self.bias}
        return result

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
    lang: str | None = None,
) -> Scores:
    """Score a response. `common_mentions` leaves out the mentions that only one side has.

    `lang` names the parser that finds the heads of a key without any; by default its script tells.
    """
    notes: list[Diagnostic] = []
    documents, counts = [], []
    for aligned in align_corpus(key, response, notes, match, lang):
        found = _count(
            compare(aligned, match, singletons=singletons, common_mentions=common_mentions)
        )
        found |= count_gap(aligned.key_record, aligned.response_record)
        found["zeros"] = count_zeros(aligned, match)
        documents.append(aligned.key_record.document.id)
        counts.append(in_rows(found))
    key_links, response_links = (any(rows[ROWS.index("muc")][i] for rows in counts) for i in (1, 3))
    if not key_links or not response_links:
        side = "response" if key_links else "key"
        message = f"the {side} has no links between the scored mentions, so MUC is 0"
        notes.append(Diagnostic(message, severity="warning"))
    return Scores.from_counts(documents, counts, notes)


def in_rows(found: Mapping[str, Counts]) -> list[Counts]:
    """One document's counts in the order of ROWS, as `Scores.from_counts` takes them."""
    return [found.get(row, (0, 0, 0, 0)) for row in ROWS]


def _count(comparison: Comparison) -> dict[str, Counts]:
    key_sizes, key_number = _entities(comparison.key)
    sizes, number = _entities(comparison.response)
    twins = comparison.twins.items()
    return count(
        key_sizes, sizes, Counter((key_number[k.entity], number[r.entity]) for r, k in twins)
    )


def _entities(items: list[ScoredMention]) -> tuple[list[int], dict[Hashable, int]]:
    size = Counter(item.entity for item in items)
    return list(size.values()), {entity: number for number, entity in enumerate(size)}


def measure(counts: Any, metric: str) -> list[Any]:
    """Recall, precision and F1 from ROWS by four counts, which are numbers or arrays of them."""
    if metric == "conll":
        each = zip(*(measure(counts, name) for name in _CONLL), strict=True)
        return [sum(values) / len(_CONLL) for values in each]
    if metric == "blanc":
        # A kind of link that the key lacks scores 0 and is left out of the mean.
        kinds = ("coreferent", "distinct")
        present = sum(counts[ROWS.index(kind)][1] > 0 for kind in kinds)
        each = zip(*(measure(counts, kind) for kind in kinds), strict=True)
        return [_ratio(sum(values), present) for values in each]
    if metric not in ROWS:
        hint = did_you_mean(metric, (*METRICS, *OPTIONAL, "conll"))
        raise RcmError(Diagnostic(f'there is no metric "{metric}"', hint=hint))
    row = counts[ROWS.index(metric)]
    recall, precision = _ratio(row[0], row[1]), _ratio(row[2], row[3])
    return [recall, precision, _ratio(2 * recall * precision, recall + precision)]


def _ratio(numerator: Any, denominator: Any) -> Any:
    return numerator / (denominator + (denominator == 0))
