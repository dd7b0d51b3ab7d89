"""Judging a sample of each rule's firings, for text that has no key."""

from rcm_rules.review.sampling import Review, review
from rcm_rules.study.judgments import Judgments

__all__ = ["Judgments", "Review", "review"]
