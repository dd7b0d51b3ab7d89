"""Fitting the calibration of a model's edits, on documents that it was not trained on."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from rcm_rules.core.calibration import Calibration
from rcm_rules.core.document import Record
from rcm_rules.core.storage import save_part
from rcm_rules.engine.model import CALIBRATION
from rcm_rules.rewriting import Style
from rcm_rules.rewriting.certainty import DEFAULT_WEIGHTS
from rcm_rules.rewriting.edits import Editor, Proposal
from rcm_rules.rewriting.judging import judge

Judge = Callable[[Sequence[Proposal]], list[bool | None]]
_PULL = 10.0  # towards the default weights, so that a small corpus moves them little


def by_key(key: Record, result: Record) -> tuple[Record, Judge]:
    return result, lambda proposals: judge(key, result.document, [p.edit for p in proposals])


def fit_calibration(judged: Iterable[tuple[Record, Judge]], lang: str) -> Calibration:
    """The weights, from the engine's results and what says which of their edits are right."""
    from scipy.optimize import minimize

    names: list[str] = []
    rows, labels, weights = [], [], []
    for result, verdicts in judged:
        editor = Editor(result, lang, Style(min_score=0))
        sources, made = editor.sources, list(editor.proposals())
        known = [(p.pair, v) for p, v in zip(made, verdicts(made), strict=True) if v is not None]
        pairs, names = [pair for pair, _ in known], list(sources.features)
        rows.append(np.column_stack(list(sources.features.values()))[pairs])
        labels += [verdict for _, verdict in known]
        # A mention counts once, however many sources it has.
        anaphors = [sources.anaphors[pair] for pair in pairs]
        _, which, counts = np.unique(anaphors, return_inverse=True, return_counts=True)
        weights += (1 / counts[which]).tolist()
    if not labels:
        return Calibration(DEFAULT_WEIGHTS)
    matrix, right, weight = np.concatenate(rows), np.array(labels), np.array(weights)
    prior = np.array([DEFAULT_WEIGHTS.get(name, 0) for name in names])

    def loss(theta: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds, away = matrix @ theta, theta - prior
        total = np.logaddexp(0, log_odds)
        gradient = matrix.T @ (weight * (np.exp(log_odds - total) - right)) + _PULL * away
        return weight @ (total - right * log_odds) + _PULL * (away @ away) / 2, gradient

    fitted = minimize(loss, prior, jac=True).x.round(3).tolist()
    return Calibration(dict(zip(names, fitted, strict=True)))


def save_calibration(folder: Path, calibration: Calibration) -> None:
    save_part(folder, CALIBRATION, calibration._asdict())
