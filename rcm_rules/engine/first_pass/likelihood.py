"""The maxent model of one anaphor's choice among its candidates and "new entity"."""

import numpy as np


def choices(
    log_odds: np.ndarray, corefer: np.ndarray, edges: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each candidate's share of its anaphor's odds, and its share among the true antecedents.

    Third comes each anaphor's probability of choosing rightly. Every anaphor has a candidate.
    """
    starts, counts = edges[:-1], np.diff(edges)
    odds = np.exp(np.clip(log_odds, -40, 40))
    true_odds = odds * corefer
    total, true_total = 1 + np.add.reduceat(odds, starts), np.add.reduceat(true_odds, starts)
    true_total[true_total == 0] = 1  # "new entity" is right
    shares = odds / np.repeat(total, counts)
    return shares, true_odds / np.repeat(true_total, counts), true_total / total


def ranking_loss(
    log_odds: np.ndarray, corefer: np.ndarray, edges: np.ndarray
) -> tuple[float, np.ndarray]:
    """The negative log-likelihood of choosing any true antecedent, and its gradient."""
    shares, true_shares, right = choices(log_odds, corefer, edges)
    return -float(np.log(right + 1e-30).sum()), shares - true_shares
