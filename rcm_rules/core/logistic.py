"""Logistic regression, which is the paper's maximum entropy model."""

import warnings
from typing import Any


def fit_logistic(
    matrix: Any, labels: Any, strength: float, rounds: int, weights: Any = None
) -> Any:
    """The fitted scikit-learn model. A lower `strength` holds its weights down harder."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        # Its successor, `alpha`, needs scikit-learn 1.10, and Python 3.11 gets 1.9.
        warnings.filterwarnings("ignore", "'C' was deprecated", FutureWarning)
        return LogisticRegression(C=strength, max_iter=rounds).fit(matrix, labels, weights)
