"""Training pairs in the compact form that the first-pass models learn from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rcm_rules.core.columns import bounds, ranges
from rcm_rules.engine.first_pass.features import Features, meanings
from rcm_rules.tables.pairs import PairTable


@dataclass
class Examples:
    """Pairs whose truth is known, sorted by anaphor. Mentions are numbered across batches."""

    features: Features
    ids: np.ndarray  # mentions by their features
    vectors: np.ndarray
    kind: np.ndarray  # by mention
    anaphor: np.ndarray
    antecedent: np.ndarray
    packed: np.ndarray  # pairs by their features, eight to a byte
    corefer: np.ndarray
    edges: np.ndarray

    @classmethod
    def of(
        cls, features: Features, batches: Sequence[PairTable], truths: Sequence[np.ndarray]
    ) -> "Examples":
        """A truth is 1 for a pair that corefers, 0 for one that does not, and -1 if unknown."""
        tables = [pairs.mentions for pairs in batches]
        offsets = np.cumsum([0, *map(len, tables)])
        corefer = np.concatenate(truths)
        known = corefer >= 0
        anaphor, antecedent = (
            np.concatenate([p.owners(side) + o for p, o in zip(batches, offsets, strict=False)])
            for side in ("anaphor", "antecedent")
        )
        packed = [np.packbits(features.matrix(part).T, 1) for p in batches for part in p.parts()]
        return cls(
            features,
            np.concatenate([features.ids(table) for table in tables]),
            # A table without mentions does not know how wide the analyser's states are.
            np.concatenate([meanings(table).astype(np.float16) for table in tables if len(table)]),
            np.concatenate([kinds(pairs) for pairs in batches]),
            anaphor[known],
            antecedent[known],
            np.concatenate(packed)[known],
            corefer[known] == 1,
            bounds(anaphor[known], offsets[-1]),
        )

    def rows(self, anaphors: np.ndarray) -> np.ndarray:
        return ranges(self.edges[anaphors], self.edges[anaphors + 1] - self.edges[anaphors])

    def pair_values(self, rows: np.ndarray) -> np.ndarray:
        return np.unpackbits(self.packed[rows], 1, len(self.features.pair_features)).astype(
            np.float32
        )


def kinds(pairs: PairTable) -> np.ndarray:
    """By mention: 0 for a name, 1 for a nominal, 2 for a pronoun or an omitted subject."""
    name, nominal = (pairs.mentions.equals("kind", kind) for kind in ("name", "nominal"))
    return 2 - 2 * name - nominal
