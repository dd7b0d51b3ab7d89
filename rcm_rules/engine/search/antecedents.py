"""The antecedent searches that need no training. Each gives at most one row an anaphor."""

from collections.abc import Callable

import numpy as np

from rcm_rules.core.columns import run_starts
from rcm_rules.tables.pairs import PairTable

Search = Callable[[PairTable, np.ndarray, np.ndarray], np.ndarray]
"""Takes the pairs, their log-odds, and the ascending rows that may be linked."""


def best_first(pairs: PairTable, log_odds: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The highest score, and of equals the nearest (Ng and Cardie)."""
    return closest_first(pairs, log_odds, rows[np.lexsort((log_odds[rows], pairs.anaphor[rows]))])


def closest_first(pairs: PairTable, log_odds: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The nearest candidate (Soon et al.)."""
    return rows[run_starts(pairs.anaphor[rows][::-1])[::-1]]


SEARCHES: dict[str, Search] = {"best_first": best_first, "closest_first": closest_first}
