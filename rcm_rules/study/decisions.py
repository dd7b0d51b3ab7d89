"""The decisions that a rule changes: where an anaphor goes with the rule, and without it."""

from copy import copy
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.outcome import Outcome
from rcm_rules.study.study import Study

NONE = -1  # in place of an antecedent


class Decision(NamedTuple):
    """Mentions are rows of `study.tables[batch]`."""

    batch: int
    anaphor: int
    before: int  # the antecedent without the rule, or NONE
    after: int
    result: str  # fixed, broken, neutral, or unknown where the key does not say


def decisions(study: Study, rule: Rule, outcomes: list[Outcome] | None = None) -> list[Decision]:
    """What the rule changes beside all the others. It need not be one of the study's own.

    `outcomes` is `study.decide()`, which many calls can share.
    """
    own = study.engine.ruleset.rules.get(rule.name) == rule
    other = without(study.engine, rule) if own else _among(study.engine, rule)
    found = []
    for place, outcome in enumerate(outcomes or study.decide()):
        batch = study.batches[place]
        pairs = other.add_relations(batch.scored) if rule.heuristic else outcome.pairs
        sides = other.decide(pairs), outcome
        for anaphor, old, new in changed(*(sides if own else sides[::-1])).tolist():
            before, after = (_worth(batch.key.entity, anaphor, to) for to in (old, new))
            result = "fixed" if after > before else "broken" if after < before else "neutral"
            known = not np.isnan(before + after)
            found.append(Decision(place, anaphor, old, new, result if known else "unknown"))
    return found


def without(engine: Engine, rule: Rule) -> Engine:
    """As under `disable NAME`. The two share compiled conditions, so nothing fires twice."""
    return _under(engine, [other for other in engine.rules if other.name != rule.name])


def changed(before: Outcome, after: Outcome) -> np.ndarray:
    """A row of anaphor, old antecedent and new for each link that leads to another entity."""
    old, new = _antecedents(before), _antecedents(after)
    was, now = before.links.entity, after.links.entity
    left, joined = (old >= 0) & (now[old] != now), (new >= 0) & (was[new] != was)
    anaphors = np.flatnonzero((old != new) & (left | joined))
    return np.stack([anaphors, old[anaphors], new[anaphors]], axis=1)


def _antecedents(outcome: Outcome) -> np.ndarray:
    """Where whole entities were joined, the later one's start hangs on the mention before it."""
    antecedent, entity = outcome.links.antecedent, outcome.links.entity
    order = np.argsort(entity, kind="stable")
    previous = np.full(len(entity), NONE)
    previous[order[1:]] = np.where(entity[order[1:]] == entity[order[:-1]], order[:-1], NONE)
    return np.where(antecedent >= 0, antecedent, previous)


def _worth(key: np.ndarray, anaphor: int, antecedent: int) -> float:
    """A right link is better than none, and none better than a wrong one."""
    if antecedent == NONE:
        return 0
    if min(key[anaphor], key[antecedent]) < 0:
        return np.nan
    return 1 if key[anaphor] == key[antecedent] else -1


def _among(engine: Engine, rule: Rule) -> Engine:
    other = _under(engine, [*without(engine, rule).rules, rule])
    layers = engine.ruleset.layer | {rule.name: len(engine.all_layers)}
    other.ruleset = other.compiler.ruleset = replace(other.ruleset, layer=layers)
    return other


def _under(engine: Engine, rules: list[Rule]) -> Engine:
    other = copy(engine)
    other.compiler, other.rules = copy(engine.compiler), rules
    ruleset = replace(engine.ruleset, rules={rule.name: rule for rule in rules})
    other.ruleset = other.compiler.ruleset = ruleset
    return other
