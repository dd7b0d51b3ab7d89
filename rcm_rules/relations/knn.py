"""The relation tagger of Ji, Westbrook and Grishman (2005, section 5.1), for any language."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from rcm_rules.core.document import Document, Relation
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.storage import load_part, save_part
from rcm_rules.relations.examples import WIDTH, RelationExample, examples, feature_matrix
from rcm_rules.relations.neighbours import Index
from rcm_rules.relations.partial_labels import judged_types, known_relations

PART = "relations"
MAX_EXAMPLES = 150_000
K = 15
SOFTNESS = 1.0  # the distance over which a neighbour's weight falls by a factor of e
DOUBT = 0.03  # a standing vote for "no relation", which far neighbours cannot outweigh
_BATCH = 2048

Coreferent = Sequence[Set[tuple[str, str]]]


class Class(NamedTuple):
    type: str
    subtype: str | None
    backward: bool  # arg1 is the later mention


@dataclass(eq=False)
class NearestNeighbourTagger:
    """Each example has a row in `features`, and in `outcome` the number of a row in both tables."""

    classes: list[Class]
    features: np.ndarray
    outcome: np.ndarray
    holds: np.ndarray  # outcome by class: the pair stands in this relation
    judged: np.ndarray  # outcome by class: the annotators looked for this relation

    @classmethod
    def train(
        cls,
        documents: Sequence[Document],
        coreferent: Coreferent | None = None,
        *,
        max_examples: int = MAX_EXAMPLES,
    ) -> Self:
        """Learn from documents with tokens and mentions, skipping any whose `relations` is None.

        Beyond `max_examples` candidate pairs, a seeded sample is kept.
        """
        rows, outcome = [], []
        outcomes: dict[tuple[frozenset[Class], frozenset[str] | None], int] = {}
        for document, same in zip(documents, coreferent or [set()] * len(documents), strict=True):
            for example, held, types in _labelled(document, same):
                rows.append(example.features)
                outcome.append(outcomes.setdefault((held, types), len(outcomes)))
        found = {one for held, _ in outcomes for one in held}
        classes = sorted(found, key=lambda c: (c.type, c.subtype or "", c.backward))
        shape = len(outcomes), len(classes)
        holds = [[c in held for c in classes] for held, _ in outcomes]
        judged = [[c in held or _covers(types, c) for c in classes] for held, types in outcomes]
        # Shuffled, so that no document wins the ties between equally near examples.
        kept = np.random.default_rng(0).permutation(len(rows))[:max_examples]
        return cls(
            classes,
            feature_matrix(rows)[kept],
            np.array(outcome, np.uint32)[kept],
            np.array(holds, bool).reshape(shape),
            np.array(judged, bool).reshape(shape),
        )

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        arrays = {
            "columns": np.ascontiguousarray(self.features.T),  # compresses better than rows
            "outcome": self.outcome,
            "holds": self.holds,
            "judged": self.judged,
        }
        save_part(folder, PART, {"classes": self.classes}, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings, arrays = load_part(folder, PART)
        try:
            classes = [Class(*fields) for fields in settings["classes"]]
            features = arrays["columns"].reshape(WIDTH, len(arrays["outcome"])).T
            tables = arrays["holds"], arrays["judged"]
        except (KeyError, TypeError, ValueError):
            place = str(folder / f"{PART}.json")
            fault = Diagnostic("this is not a relation tagger", place, 1, hint="train it again")
            raise RcmError(fault) from None
        return cls(classes, features, arrays["outcome"], *tables)

    def tag(self, documents: Sequence[Document], coreferent: Coreferent) -> list[list[Relation]]:
        relations: list[list[Relation]] = [[] for _ in documents]
        pairs = [
            (found, example)
            for found, document, same in zip(relations, documents, coreferent, strict=True)
            for example in examples(document, same)
        ]
        for start in range(0, len(pairs) if self.classes else 0, _BATCH):
            batch = pairs[start : start + _BATCH]
            chosen = self._vote(feature_matrix([example.features for _, example in batch]))
            for row, column in np.argwhere(chosen).tolist():
                found, (first, second, _) = batch[row]
                name, subtype, backward = self.classes[column]
                arguments = (second.id, first.id) if backward else (first.id, second.id)
                found.append(Relation(name, *arguments, subtype))
        return relations

    @cached_property
    def _index(self) -> Index:
        return Index(self.features)

    def _vote(self, queries: np.ndarray) -> np.ndarray:
        """Query by class: the heaviest class, and any other that has most of the weight."""
        rows, distance = self._index.nearest(queries, K)
        weight, outcome = np.exp(-distance / SOFTNESS), self.outcome[rows]
        silent = self.judged & ~self.holds.any(axis=1, keepdims=True)
        support = np.einsum("qk,qkc->qc", weight, self.holds[outcome])
        against = np.einsum("qk,qkc->qc", weight, silent[outcome])
        chosen = 2 * support > weight.sum(axis=1, keepdims=True)
        chosen[np.arange(len(queries)), support.argmax(axis=1)] = True
        return chosen & (support > against + DOUBT)


def _covers(types: frozenset[str] | None, one: Class) -> bool:
    return types is None or one.type in types or f"{one.type}/{one.subtype}" in types


def _labelled(
    document: Document, coreferent: Set[tuple[str, str]]
) -> Iterator[tuple[RelationExample, frozenset[Class], frozenset[str] | None]]:
    """Each candidate with its classes, and the types that were looked for (None for all)."""
    if document.relations is None:
        return
    held: dict[tuple[str, str], set[Class]] = {}
    for r in known_relations(document):
        held.setdefault((r.arg1, r.arg2), set()).add(Class(r.type, r.subtype, False))
        held.setdefault((r.arg2, r.arg1), set()).add(Class(r.type, r.subtype, True))
    for example in examples(document, coreferent):
        classes = frozenset(held.get((example.first.id, example.second.id), ()))
        types = judged_types(document, example.first.start)
        if classes or types is None or types:
            yield example, classes, types
