"""What a model brings to rewriting."""

from typing import NamedTuple

MIN_SCORE = 0.85


class Calibration(NamedTuple):
    weights: dict[str, float]  # by feature; they turn its scores into probabilities
    # The default cut. A model with more sure edits can take less sure ones, and be as precise.
    min_score: float = MIN_SCORE
