"""How the terminal and the page both put an audit's figures."""

from math import ceil, exp, floor

from rcm_rules.audit.measures import Conflict, Drift, Measured, standing
from rcm_rules.core.plurals import counted
from rcm_rules.core.terminal import shortened
from rcm_rules.dsl.syntax import Rule
from rcm_rules.scoring import Interval
from rcm_rules.study.passages import Passage
from rcm_rules.study.reliability import Reliability

NO_EVIDENCE = "no evidence"
RIGHTNESS = {True: " (right)", False: " (wrong)", None: ""}
_STANDINGS = {
    "above": "so the rule is clearly better than that",
    "below": "so the rule is clearly worse than that",
    "unclear": "so the rule is not clearly better or worse",
}


def percent(share: float | None, digits: int = 0) -> str:
    """Only none is 0% and only all is 100%."""
    if share is None:
        return "–"
    step = 0.01 / 10**digits
    if 0 < share < step:
        return f"<{step:.{digits}%}"
    return f"{min(share, 1 - step) if share < 1 else share:.{digits}%}"


def rates(found: Reliability) -> tuple[str, str, str]:
    """The rate, its interval and the base rate, with a decimal if one is needed to compare them."""
    low, high, base = found.low, found.high, found.base_rate
    close = standing(found) != "unclear" and base is not None and low - 0.02 < base < high + 0.02
    digits = int(close or high - low < 0.02)
    return percent(found.value, digits), span(low, high, digits), percent(base, digits)


def span(low: float, high: float, digits: int = 0) -> str:
    return "–".join(f"{100 * end:.{digits}f}" for end in _outward(low, high, digits))


def points(change: float, digits: int = 1) -> str:
    return f"{round(100 * change, digits) + 0.0:+.{digits}f}"


def bounds(change: Interval | Drift, digits: int = 1) -> str:
    """Give it the digits of the figure that it is for."""
    ends = _outward(min(change.low, change[0]), max(change.high, change[0]), digits)
    return " to ".join(points(end, digits) for end in ends)


def _outward(low: float, high: float, digits: int) -> tuple[float, float]:
    scale = 100 * 10**digits
    return floor(round(low * scale, 6)) / scale, ceil(round(high * scale, 6)) / scale


def verdict(rule: Rule) -> str:
    if rule.heuristic:
        return f"heuristic {rule.verdict}"
    return rule.verdict if rule.decides else f"{rule.verdict.replace('_', ' ')} {rule.effect:+.2f}"


def force(rule: Rule) -> str:
    """What the verdict does."""
    if rule.heuristic:
        return (
            f"It sets the first pass's score to {int(rule.positive)}. Later rules may change that."
        )
    if rule.decides:
        does = "joins the two mentions' entities" if rule.positive else "keeps their entities apart"
        return f"Whatever the scores, it {does}, so it can change links on which it did not fire."
    does, weight = "multiplies" if rule.positive else "divides", abs(rule.effect)
    factor = f"{exp(weight):.1f}" if weight < 7 else "more than a thousand"
    return f"Its weight of {weight:g} {does} the odds of a link by {factor}."


def evidence(measured: Measured) -> str:
    found = measured.reliability
    rate, interval, base = rates(found)
    said = (
        f"It is right on {found.correct:,} of {counted(found.applicable, 'labelled pair')} in"
        f" {counted(found.documents, 'document')}: {rate}, with a 95% interval of {interval}."
    )
    if found.base_rate is None:
        return said
    comparable = f"The same verdict is right on {base} of comparable pairs"
    return f"{said} {comparable}, {_STANDINGS[standing(found)]}."


def results(measured: Measured, labelled: bool) -> list[tuple[str, str, int]]:
    """Each result of a changed decision, with its heading and how many have it."""
    neutral = measured.changes - measured.fixes - measured.breaks - measured.unknown
    return [
        ("fixed", "Fixes", measured.fixes),
        ("broken", "Breaks", measured.breaks),
        ("neutral", "No better and no worse", neutral),
        ("unknown", "Not labelled" if labelled else "Changes", measured.unknown),
    ]


def winner(conflict: Conflict) -> str:
    ayes, noes = conflict.for_right, conflict.against_right
    if ayes == noes:
        return "each is as often right" if ayes else "not labelled"
    how = "always" if not min(ayes, noes) else "more often"
    return f"{'“for”' if ayes > noes else '“against”'} is {how} right"


def quoted(passage: Passage, role: str) -> str:
    return f"“{shortened(passage.words(role))}”"
