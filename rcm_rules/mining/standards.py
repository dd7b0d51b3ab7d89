"""What a candidate must reach to become a rule."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from rcm_rules.dsl.digest import digest
from rcm_rules.dsl.syntax import Evidence, Rule
from rcm_rules.engine.recipe import Recipe
from rcm_rules.engine.rescoring.fitting import PENALTY
from rcm_rules.study.reliability import Reliability
from rcm_rules.study.study import Study


class Candidate(NamedTuple):
    rule: Rule  # with its evidence
    rows: np.ndarray  # the pairs on which it fires
    reliability: Reliability
    penalty: float = PENALTY  # how hard its weight is held down


class Rejection(NamedTuple):
    rule: Rule
    reason: str

    def __str__(self) -> str:
        evidence = self.rule.evidence
        counts = f" ({evidence.correct} of {evidence.applicable})" if evidence else ""
        return f"rejected {self.rule.name}{counts}: {self.reason}"


@dataclass
class Judge:
    study: Study
    recipe: Recipe
    rejected: dict[str, Rejection] = field(default_factory=dict)

    def __post_init__(self) -> None:
        ruleset = self.study.engine.ruleset
        owned = [rule for rule in ruleset.rules.values() if rule.pinned or not rule.origin]
        self._taken = {*ruleset.disabled, *(rule.name for rule in owned)}
        self._meanings = {digest(rule, ruleset) for rule in owned}

    def measure(self, rules: list[Rule]) -> Iterator[Candidate]:
        for rule, rows in self.study.fire(rules):
            found = self.study.reliability(rule, rows)
            evidence = Evidence(found.correct, found.applicable)
            yield Candidate(replace(rule, evidence=evidence), rows, found)

    def is_free(self, rule: Rule) -> bool:
        """Whether no person has written, pinned or disabled this rule."""
        meaning = digest(rule, self.study.engine.ruleset)
        return rule.name not in self._taken and meaning not in self._meanings

    def shortfall(self, found: Reliability, *, confirmed: bool = False) -> str | None:
        """Why the figures are not enough. Held-out documents have `confirmed` some rules."""
        recipe = self.recipe
        if found.value is None or found.base_rate is None or found.applicable < recipe.support:
            return f"fewer than {recipe.support} applicable pairs"
        if found.value < recipe.reliability:
            return f"its reliability is below {recipe.reliability:.0%}"
        if found.low < recipe.lower_bound:
            return f"its lower bound, {found.low:.0%}, is below {recipe.lower_bound:.0%}"
        # A correction has beaten the first pass already, and may cover all comparable pairs.
        behind = found.value < found.base_rate - 1e-9 if confirmed else found.low <= found.base_rate
        if recipe.beat_base_rate and behind:
            return f"not clearly better than the base rate, {found.base_rate:.0%}"
        return None

    def reject(self, rule: Rule, reason: str) -> None:
        self.rejected[rule.name] = Rejection(rule, reason)
