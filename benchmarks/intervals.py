"""Precision, recall and F1 with an interval, from counts by document."""

from collections.abc import Mapping

import numpy as np


def report(title: str, counts: Mapping[str, np.ndarray]) -> None:
    """Each table has a row for each document: the facts that are right, claimed and true.

    The interval is the middle 95% of F1 over documents drawn with replacement.
    """
    print(f"\n{title:40}{'true':>6}{'P':>6}{'R':>6}{'F1':>6}  interval")
    for measure, table in counts.items():
        right, claimed, true = table.sum(0)
        drawn = table[np.random.default_rng(0).integers(len(table), size=(1000, len(table)))].sum(1)
        low, high = np.percentile(200 * drawn[:, 0] / drawn[:, 1:].sum(1).clip(1), [2.5, 97.5])
        scores = right / max(claimed, 1), right / max(true, 1), 2 * right / max(claimed + true, 1)
        figures = "".join(f"{100 * score:6.1f}" for score in scores)
        print(f"{measure:40}{true:6.0f}{figures}  {low:.1f} to {high:.1f}")
