"""Fitting what rules add to the first pass's log-odds, all rules together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rcm_rules.core.columns import joined, run_starts
from rcm_rules.engine.first_pass.likelihood import choices

PENALTY = 0.25  # a Gaussian prior on each weight, whose spread is 2
# Linking takes an entity's best pair. A sharp soft maximum stands in for that.
_SHARPNESS = 3.0


@dataclass
class Choices:
    """Each anaphor's choice among the first pass's entities and "new entity"."""

    rows: np.ndarray  # among all pairs, sorted by anaphor and then by option
    place: np.ndarray  # by pair: where it is in `rows`, or -1
    log_odds: np.ndarray  # from the threshold
    options: np.ndarray  # the edges of the runs of rows that offer one entity
    corefer: np.ndarray  # by option
    edges: np.ndarray  # of the runs of options that one anaphor has
    scale: float = 1.0  # by which the log-odds were multiplied to calibrate them

    @classmethod
    def of(
        cls, anaphor: np.ndarray, entity: np.ndarray, log_odds: np.ndarray, truth: np.ndarray
    ) -> "Choices":
        """`entity` is the antecedent's. A pair whose truth is -1 is left out."""
        rows = np.flatnonzero(truth >= 0)
        option = 2 * entity[rows].astype(np.int64) + truth[rows]
        order = np.lexsort((option, anaphor[rows]))
        rows = rows[order]
        starts = np.flatnonzero(run_starts(anaphor[rows]) | run_starts(option[order]))
        edges = np.append(np.flatnonzero(run_starts(anaphor[rows[starts]])), len(starts))
        place = np.full(len(truth), -1, np.int32)
        place[rows] = np.arange(len(rows))
        options = np.append(starts, len(rows))
        return cls(
            rows, place, log_odds[rows].astype(float), options, truth[rows[starts]] == 1, edges
        )

    def loss(self, log_odds: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The negative log-likelihood of the right choices, and its slope and curvature by row."""
        starts, sizes = self.options[:-1], np.diff(self.options)
        best = np.maximum.reduceat(log_odds, starts)
        within = np.exp(_SHARPNESS * (log_odds - np.repeat(best, sizes)))
        total = np.add.reduceat(within, starts)
        within /= np.repeat(total, sizes)
        shares, true_shares, right = choices(
            best + np.log(total) / _SHARPNESS, self.corefer, self.edges
        )
        slope, curvature = (
            np.repeat(column, sizes) * within
            for column in (shares - true_shares, shares * (1 - shares))
        )
        return -float(np.log(right + 1e-30).sum()), slope, curvature

    def calibrate(self, bias: bool) -> None:
        """Fit a scale, so that no rule is credited with merely recalibrating the first pass.

        A threshold that was tuned for the score need not lie at even odds, which `bias` allows.
        """
        columns = np.stack([self.log_odds, np.full(len(self.rows), float(bias))], axis=1)
        stretch, shift = _minimise(self, columns, [(-0.7, 0.0), (None, None)], PENALTY)
        self.scale = 1 + stretch
        self.log_odds = self.scale * self.log_odds + shift

    def places(self, rows: np.ndarray) -> np.ndarray:
        """Where those of the pairs that are among the choices stand."""
        places = self.place[rows]
        return places[places >= 0]

    def matrix(self, columns: Sequence[np.ndarray], values: Sequence[np.ndarray] = ()) -> Any:
        """The choices' rows by features, from each feature's rows among all pairs."""
        from scipy.sparse import csc_matrix

        places = [self.places(column) for column in columns]
        starts = np.cumsum([0, *map(len, places)])
        kept = [cells[self.place[rows] >= 0] for rows, cells in zip(columns, values, strict=False)]
        cells = joined(kept) if kept else np.ones(starts[-1])
        return csc_matrix((cells, joined(places), starts), (len(self.rows), len(columns)))


def fit(sample: Choices, matrix: Any, signs: Sequence[int], penalty: Any = PENALTY) -> np.ndarray:
    """Each feature's weight. A sign of 1 or -1 keeps it on that side of 0."""
    limits = [(0.0 if sign > 0 else None, 0.0 if sign < 0 else None) for sign in signs]
    return _minimise(sample, matrix, limits, penalty) / sample.scale


def _minimise(
    sample: Choices, matrix: Any, limits: Sequence[tuple[float | None, float | None]], penalty: Any
) -> np.ndarray:
    from scipy.optimize import minimize

    if not limits or not len(sample.rows):
        return np.zeros(len(limits))
    # L-BFGS needs far fewer steps when the parameters have like curvature.
    squares = matrix.power(2) if hasattr(matrix, "power") else matrix**2
    units = 1 / np.sqrt(squares.T @ sample.loss(sample.log_odds)[2] + penalty + 1)

    def objective(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights = scaled * units
        loss, slope, _ = sample.loss(sample.log_odds + matrix @ weights)
        return loss + (penalty * weights) @ weights / 2, (
            matrix.T @ slope + penalty * weights
        ) * units

    bounds = [
        [end and end / unit for end in ends] for ends, unit in zip(limits, units, strict=True)
    ]
    options = {"maxiter": 50, "ftol": 1e-6}
    best = minimize(objective, np.zeros(len(units)), jac=True, bounds=bounds, options=options)
    weights: np.ndarray = best.x * units
    return weights
