"""Rescoring, and its default form: one weight a rule."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from rcm_rules.firing.firings import Firings
from rcm_rules.tables.pairs import PairTable


class Rescorer(Protocol):
    def effects(self, pairs: PairTable, firings: Firings) -> list[np.ndarray]:
        """For each rule, what it adds to the log-odds of each pair on which it fired."""


class RuleWeights:
    def effects(self, pairs: PairTable, firings: Firings) -> list[np.ndarray]:
        return [np.broadcast_to(rule.effect, len(rows)) for rule, rows in firings]


def rescored(log_odds: np.ndarray, firings: Firings, effects: Sequence[np.ndarray]) -> np.ndarray:
    total = log_odds.copy()
    for rows, effect in zip(firings.rows, effects, strict=True):
        total[rows] += effect
    return total
