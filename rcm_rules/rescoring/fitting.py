"""Fitting what rules add to the first pass's log-odds, all rules together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rcm_rules.first_pass.likelihood import choices, ranking_loss
from rcm_rules.pairs.columns import among, joined, run_starts

PENALTY = 0.5  # a Gaussian prior on each weight, whose spread is 1.4
_SURELY_DRAWN = 0.01
_LEAST_CHANCE = 0.02


@dataclass
class Choices:
    """The anaphors' choices of antecedent, over a weighted sample of their candidates.

    Most candidates have next to no odds. Few of those are kept, each standing for many.
    """

    rows: np.ndarray  # among all pairs
    log_odds: np.ndarray  # from the threshold
    stands_for: np.ndarray
    corefer: np.ndarray
    edges: np.ndarray
    tuned: bool  # the threshold was chosen for the score, so it need not lie at even odds

    @classmethod
    def of(cls, anaphor: np.ndarray, log_odds: np.ndarray, truth: np.ndarray, tuned: bool) -> "Choices":
        rows = np.flatnonzero(truth >= 0)
        shares, true_shares, _ = choices(log_odds[rows], truth[rows] == 1, _edges(anaphor[rows]))
        chance = np.clip((shares + true_shares) / _SURELY_DRAWN, _LEAST_CHANCE, 1)
        drawn = np.random.default_rng(0).random(len(rows)) < chance
        rows = rows[drawn]
        sampled = log_odds[rows].astype(np.float64)
        return cls(rows, sampled, 1 / chance[drawn], truth[rows] == 1, _edges(anaphor[rows]), tuned)

    def matrix(self, columns: Sequence[np.ndarray], values: Sequence[np.ndarray] = ()) -> Any:
        """The sample by features, from each feature's rows among all pairs."""
        from scipy.sparse import csr_matrix

        rows = joined(columns)
        features = np.repeat(np.arange(len(columns)), [len(column) for column in columns])
        cells = joined(values) if values else np.ones(len(rows))
        kept = among(rows, self.rows)
        places = np.searchsorted(self.rows, rows[kept]), features[kept]
        return csr_matrix((cells[kept], places), (len(self.rows), len(columns)))


def _edges(anaphor: np.ndarray) -> np.ndarray:
    return np.append(np.flatnonzero(run_starts(anaphor)), len(anaphor))


def fit_log_odds(sample: Choices, matrix: Any, signs: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's weight, and the sample's calibrated log-odds under those weights.

    A sign of 1 or -1 keeps a weight on that side of 0. The first pass gets a scale and a bias
    while fitting, so that no rule is credited with merely recalibrating it.
    """
    from scipy.optimize import minimize

    correction = np.log(sample.stands_for)
    # L-BFGS needs far fewer steps when the parameters have like curvature.
    sizes = np.asarray(abs(matrix).sum(0)).ravel()
    units = 1 / np.sqrt(np.append(sizes + 20, [10 * len(correction), len(correction)]) / 20 + 1)

    def log_odds(parameters: np.ndarray) -> np.ndarray:
        scale, bias = 1 + parameters[-2], parameters[-1]
        result: np.ndarray = scale * sample.log_odds + bias + matrix @ parameters[:-2] + correction
        return result

    def objective(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        parameters = scaled * units
        loss, slope = ranking_loss(log_odds(parameters), sample.corefer, sample.edges)
        gradient = np.append(matrix.T @ slope, [slope @ sample.log_odds, slope.sum()])
        penalty = PENALTY * parameters @ parameters / 2
        return loss + penalty, (gradient + PENALTY * parameters) * units

    limits = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in signs]
    limits += [(-0.5 / units[-2], None), (None, None) if sample.tuned else (0, 0)]
    options = {"maxiter": 60, "ftol": 1e-7}
    best = minimize(objective, np.zeros(len(units)), jac=True, bounds=limits, options=options).x * units
    return best[:-2] / (1 + best[-2]), log_odds(best)


def fit(sample: Choices, matrix: Any, signs: Sequence[int]) -> np.ndarray:
    return fit_log_odds(sample, matrix, signs)[0] if signs else np.zeros(0)
