"""The pair table: one row for each anaphor and candidate antecedent."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any
from weakref import proxy

import numpy as np

from rcm_rules.core.columns import bounds, distinct, pack, unpack
from rcm_rules.core.odds import IMPOSSIBLE
from rcm_rules.tables.mentions import Memo, MentionTable
from rcm_rules.tables.registry import ATTRIBUTES
from rcm_rules.tables.relations import Join, RelationTable


@dataclass(frozen=True, eq=False)
class FirstPassResult:
    """What the first pass made of a batch."""

    log_odds: np.ndarray  # by pair
    model_log_odds: np.ndarray  # by pair: the model's own, without heuristics or given chains
    antecedent: np.ndarray  # by mention, -1 for none
    entity: np.ndarray  # by mention: the row of its entity's first mention


@dataclass(eq=False)
class PairTable(Memo):
    """Rows are sorted by anaphor, then antecedent, so the nearest candidate comes last."""

    mentions: MentionTable
    anaphor: np.ndarray
    antecedent: np.ndarray
    decided: FirstPassResult | None = None  # read it as `first_pass`
    relations: RelationTable | None = None
    memo: dict[Any, Any] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, mentions: MentionTable, keys: np.ndarray) -> "PairTable":
        return cls(mentions, *unpack(keys))

    def __len__(self) -> int:
        return len(self.anaphor)

    @property
    def keys(self) -> np.ndarray:
        return pack(self.anaphor, self.antecedent)

    @cached_property
    def edges(self) -> np.ndarray:
        """The candidates of mention m are the rows from edges[m] up to edges[m + 1]."""
        return bounds(self.anaphor, len(self.mentions))

    @property
    def first_pass(self) -> FirstPassResult:
        if self.decided is None:
            raise ValueError("the first pass has not run")
        return self.decided

    def column(self, name: str) -> np.ndarray:
        """An attribute's value for each pair. Strings are codes in the mentions' vocabulary."""
        attribute = ATTRIBUTES[name]
        if attribute.owner:
            return self.mentions.derive(attribute.compute).take(self.owners(attribute.owner))
        # One that was put there by name cannot be derived again, and is never forgotten.
        return np.asarray(self.memo[name] if name in self.memo else self.derive(attribute.compute))

    def owners(self, owner: str) -> np.ndarray:
        return self.anaphor if owner == "anaphor" else self.antecedent

    def both(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """A column of the mention table, for the antecedents and for the anaphors."""
        column = self.mentions[name]
        return column.take(self.antecedent, 0), column.take(self.anaphor, 0)

    def join(self, sides: frozenset[str]) -> Join:
        if sides not in self.memo:
            # A cycle would keep each finished batch in memory until the collector came by.
            self.memo[sides] = Join.of(proxy(self), sides)
        join: Join = self.memo[sides]
        return join

    def take(self, rows: np.ndarray | slice) -> "PairTable":
        return PairTable(self.mentions, self.anaphor[rows], self.antecedent[rows])

    def parts(self, size: int = 1 << 16) -> Iterator["PairTable"]:
        """The table in pieces that fit a cache, each anaphor's candidates in one piece."""
        cuts = [*distinct(self.edges[self.anaphor[::size]]).tolist(), len(self)]
        return (self.take(slice(*cut)) for cut in pairwise(cuts))

    def over(self, keys: np.ndarray) -> "PairTable":
        """Other pairs under the same first pass. One that the first pass never saw scores 0."""
        own, first_pass = np.append(self.keys, -1), self.first_pass
        rows = np.searchsorted(own[:-1], keys)
        rows[own[rows] != keys] = -1
        log_odds, model_log_odds = (
            np.append(column, np.float32(IMPOSSIBLE))[rows]
            for column in (first_pass.log_odds, first_pass.model_log_odds)
        )
        carried = FirstPassResult(
            log_odds, model_log_odds, first_pass.antecedent, first_pass.entity
        )
        return PairTable(self.mentions, *unpack(keys), carried, self.relations)
