"""The records that an audit is made of."""

from dataclasses import dataclass
from math import hypot
from pathlib import Path
from typing import NamedTuple

from rcm_rules.dsl.syntax import Rule
from rcm_rules.study.passages import Passage
from rcm_rules.study.reliability import Reliability


@dataclass(frozen=True)
class Measured:
    """One rule on one corpus."""

    rule: Rule
    shipped: bool  # it comes with the model
    fired: int
    pairs: int  # all candidates, whether it fired on them or not
    reliability: Reliability
    changes: int  # decisions, of which the next three are some
    fixes: int
    breaks: int
    unknown: int  # the key does not judge both the old link and the new
    overlap: int  # firings
    conflict: int

    @property
    def name(self) -> str:
        return self.rule.name

    @property
    def coverage(self) -> float:
        return self.fired / max(self.pairs, 1)

    @property
    def source(self) -> str:
        if self.shipped or self.rule.place is None:
            return "the model"
        return Path(self.rule.place.path).name

    @property
    def acts(self) -> bool:
        """An `always` or `never` may act beyond the candidates, and so without a firing."""
        return bool(self.fired or self.changes)

    @property
    def harms(self) -> bool:
        return self.breaks > self.fixes

    @property
    def rank(self) -> tuple[bool, bool, int, int, int]:
        """Sorts the rules that do most good first, and those that change nothing last."""
        net = self.fixes - self.breaks
        return not self.acts, not self.changes, -net, -self.changes, -self.fired


def standing(found: Reliability) -> str:
    """Where the interval lies from the base rate: above, below, unclear, or none to tell."""
    if found.value is None:
        return "none"
    if found.base_rate is None or found.low <= found.base_rate <= found.high:
        return "unclear"
    return "above" if found.low > found.base_rate else "below"


class Conflict(NamedTuple):
    """Two rules of opposite verdicts, the pairs on which both fire, and who is right on them."""

    rule_for: str
    rule_against: str
    pairs: int
    for_right: int
    against_right: int


class RuleExamples(NamedTuple):
    """A rule's firings, by what the key says of them."""

    right: list[Passage]
    wrong: list[Passage]
    unknown: list[Passage]


class Drift(NamedTuple):
    """Reliability on a second corpus less that on the first, with its 95% interval."""

    change: float
    low: float
    high: float

    @classmethod
    def of(cls, first: Reliability, second: Reliability) -> "Drift | None":
        """Newcombe's interval, made from the two rules' own."""
        if first.value is None or second.value is None:
            return None
        change = second.value - first.value
        down = hypot(second.value - second.low, first.high - first.value)
        up = hypot(second.high - second.value, first.value - first.low)
        return cls(change, change - down, change + up)

    @property
    def clear(self) -> bool:
        return not self.low <= 0 <= self.high
