"""How the terminal and the page both put an audit's figures."""

from math import ceil, floor

from rcm_rules.dsl.syntax import Rule
from rcm_rules.scoring import Interval

NO_EVIDENCE = "no evidence"


def percent(share: float | None) -> str:
    """Only none is 0% and only all is 100%."""
    if share is None:
        return "–"
    if 0 < share < 0.01:
        return "<1%"
    return f"{min(share, 0.99) if share < 1 else share:.0%}"


def span(low: float, high: float) -> str:
    return f"{floor(round(100 * low, 6))}–{ceil(round(100 * high, 6))}"


def points(change: float, digits: int = 1) -> str:
    return f"{round(100 * change, digits) + 0.0:+.{digits}f}"


def bounds(change: Interval) -> str:
    return f"{points(change.low)} to {points(change.high)}"


def verdict(rule: Rule) -> str:
    if rule.heuristic:
        return f"heuristic {rule.verdict}"
    return rule.verdict if rule.decides else f"{rule.verdict.replace('_', ' ')} {rule.effect:+.2f}"
