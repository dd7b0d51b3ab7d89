"""The decisions that a rule changes: where an anaphor goes with the rule, and without it."""

from typing import NamedTuple

import numpy as np

from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.outcome import Outcome
from rcm_rules.engine.search.linking import Links
from rcm_rules.study.keys import UNKNOWN
from rcm_rules.study.relinking import Relinker
from rcm_rules.study.study import Study
from rcm_rules.tables.pairs import PairTable

NONE = -1  # in place of an antecedent
RESULTS = ("fixed", "broken", "neutral", "unknown")  # the last where the key does not say


class Decision(NamedTuple):
    """Mentions are rows of `study.tables[batch]`."""

    batch: int
    anaphor: int
    before: int  # the antecedent without the rule, or NONE
    after: int
    result: str


def decisions(study: Study, rule: Rule, outcomes: list[Outcome] | None = None) -> list[Decision]:
    """What the rule changes beside all the others. It need not be one of the study's own.

    `outcomes` is `study.decide()`, which many calls can share.
    """
    own = study.engine.ruleset.rules.get(rule.name) == rule
    found = []
    for place, outcome in enumerate(outcomes or study.decide()):
        relinker = Relinker(study.engine, study.batches[place].scored, outcome)
        if own:
            moved = changed(relinker.without(rule), outcome.links)
        else:
            moved = changed(outcome.links, relinker.under(rule))
        results = judge(study, place, moved)[:, 0].tolist()
        for (anaphor, old, new), result in zip(moved.tolist(), results, strict=True):
            found.append(Decision(place, anaphor, old, new, RESULTS[result]))
    return found


def changed(before: Links, after: Links) -> np.ndarray:
    """A row of anaphor, old antecedent and new for each link that leads to another entity."""
    old, new = _antecedents(before), _antecedents(after)
    was, now = before.entity, after.entity
    left, joined = (old >= 0) & (now[old] != now), (new >= 0) & (was[new] != was)
    anaphors = np.flatnonzero((old != new) & (left | joined))
    return np.stack([anaphors, old[anaphors], new[anaphors]], axis=1)


def judge(study: Study, batch: int, moved: np.ndarray) -> np.ndarray:
    """For each changed decision its result, and the truth of its old link and of its new.

    A right link is better than none, and none is better than a wrong one.
    """
    anaphors, antecedents = moved[:, 0], moved[:, 1:].T
    truth = np.array(
        [study.corefer(batch, PairTable(study.tables[batch], anaphors, to)) for to in antecedents]
    )
    unknown = ((truth == UNKNOWN) & (antecedents != NONE)).any(0)
    before, after = np.where(antecedents == NONE, 0, 2 * truth - 1)
    result = np.select([unknown, after > before, after < before], [3, 0, 1], 2)
    return np.column_stack([result, *np.where(antecedents == NONE, UNKNOWN, truth)])


def _antecedents(links: Links) -> np.ndarray:
    """Where whole entities were joined, the later one's start hangs on the mention before it."""
    order = np.argsort(links.entity, kind="stable")
    entity, previous = links.entity[order], np.full(len(order), NONE)
    previous[order[1:]] = np.where(entity[1:] == entity[:-1], order[:-1], NONE)
    return np.where(links.antecedent >= 0, links.antecedent, previous)
