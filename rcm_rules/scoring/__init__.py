"""Scoring a response against a key, comparing two responses, and sorting their errors."""

from rcm_rules.scoring.across import score_across
from rcm_rules.scoring.mistakes import CAUSES, Mistake, find_mistakes
from rcm_rules.scoring.scores import METRICS, Score, Scores, score
from rcm_rules.scoring.significance import Interval, SignTest, paired_bootstrap, sign_test
from rcm_rules.scoring.thresholds import keep_links

__all__ = [
    "CAUSES",
    "METRICS",
    "Interval",
    "Mistake",
    "Score",
    "Scores",
    "SignTest",
    "find_mistakes",
    "keep_links",
    "paired_bootstrap",
    "score",
    "score_across",
    "sign_test",
]
