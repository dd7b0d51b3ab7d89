"""Scores run from 0 to 1, and evidence is added to their log-odds."""

import math

import numpy as np

# Scores of 1 and 0 are clipped to these log-odds, so that evidence can overturn them.
CERTAIN = 6.0
IMPOSSIBLE = -9.0


def probability(log_odds: np.ndarray) -> np.ndarray:
    odds = np.exp(np.clip(log_odds, IMPOSSIBLE, CERTAIN))
    return np.where(log_odds >= CERTAIN, 1, odds / (1 + odds) * (log_odds > IMPOSSIBLE))


def logit(score: float) -> float:
    if not 0 < score < 1:
        return CERTAIN if score > 0 else IMPOSSIBLE
    return min(max(math.log(score / (1 - score)), IMPOSSIBLE), CERTAIN)
