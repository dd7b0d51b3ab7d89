"""What each rule does to one batch. The counts of batches add up to those of a corpus."""

from dataclasses import dataclass, fields

import numpy as np

from rcm_rules.core.columns import distinct
from rcm_rules.core.odds import CERTAIN, IMPOSSIBLE
from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.outcome import Outcome, ScoredPairs
from rcm_rules.firing.firings import Firings

_PART = 1 << 15  # contested pairs that are compared at a time
_DECISIVE = 1000.0


@dataclass(frozen=True)
class Tally:
    """Columns have a row for each rule of the firings."""

    fired: np.ndarray
    overlap: np.ndarray  # firings shared with any other rule
    conflict: np.ndarray  # firings shared with a rule of the opposite verdict
    fixes: np.ndarray
    breaks: np.ndarray
    # By a rule for, a rule against, and the key's word: the pairs apart, together and unknown.
    clashes: np.ndarray

    @classmethod
    def of(
        cls, engine: Engine, scored: ScoredPairs, outcome: Outcome, truth: np.ndarray
    ) -> "Tally":
        firings = outcome.firings
        votes = np.zeros((2, len(truth)), np.int32)  # against, for
        for rule, rows in firings:
            votes[int(rule.positive)][rows] += 1
        shared, contested = votes.sum(0) > 1, votes.min(0) > 0
        decisions = _Decisions(engine, scored, outcome, truth)
        counts = [
            (len(rows), shared[rows].sum(), contested[rows].sum(), *decisions.moved(rule, rows, by))
            for (rule, rows), by in zip(firings, outcome.effects, strict=True)
        ]
        fired, overlap, conflict, fixes, breaks = np.array(counts, np.int64).reshape(-1, 5).T
        return cls(fired, overlap, conflict, fixes, breaks, _clashes(firings, contested, truth))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))


def _clashes(firings: Firings, contested: np.ndarray, truth: np.ndarray) -> np.ndarray:
    size = len(firings.rules)
    positive = np.array([rule.positive for rule in firings.rules], bool)
    clashes = np.zeros((size, size, 3), np.int64)
    disputed = [rows[contested[rows]] for rows in firings.rows]
    every = np.flatnonzero(contested)
    for start in range(0, len(every), _PART):
        part = every[start : start + _PART]
        fired = np.zeros((size, len(part)), np.float32)
        for line, rows in zip(fired, disputed, strict=True):
            line[np.searchsorted(part, rows[(rows >= part[0]) & (rows <= part[-1])])] = 1
        for word in (0, 1, -1):
            chosen = fired[:, truth[part] == word]
            both = chosen[positive] @ chosen[~positive].T
            clashes[:, :, word][np.ix_(positive, ~positive)] += both.astype(np.int64)
    return clashes


class _Decisions:
    """The antecedent that each anaphor would take if one rule acted alone on the first pass."""

    def __init__(
        self, engine: Engine, scored: ScoredPairs, outcome: Outcome, truth: np.ndarray
    ) -> None:
        self.pairs, self.linker = outcome.pairs, engine.linker
        first_pass, given = self.pairs.first_pass, scored.given_log_odds
        # A heuristic is part of the first pass, so it is set against the scores before it.
        bare = first_pass.model_log_odds if given is None else given
        self.log_odds = {False: first_pass.log_odds.copy(), True: bare.copy()}
        self.open = {k: np.flatnonzero(v > self.linker.threshold) for k, v in self.log_odds.items()}
        self.worth = np.array([-1, 1, np.nan])[truth]  # of a link; taking none is worth 0

    def moved(self, rule: Rule, rows: np.ndarray, effect: np.ndarray) -> tuple[int, int]:
        """How many decisions get better, and how many worse."""
        log_odds, open_rows = self.log_odds[rule.heuristic], self.open[rule.heuristic]
        old = log_odds[rows]
        if rule.heuristic:
            effect = (CERTAIN if rule.positive else IMPOSSIBLE) - old
        elif rule.decides:
            effect = (_DECISIVE if rule.positive else -_DECISIVE) - old
        new = (old + effect).astype(old.dtype)
        matter = np.maximum(old, new) > self.linker.threshold
        rows, old, new = rows[matter], old[matter], new[matter]
        if not len(rows):
            return 0, 0
        touched = np.zeros(len(self.pairs.mentions), bool)
        touched[self.pairs.anaphor[rows]] = True
        rivals = distinct(np.append(rows, open_rows[touched[self.pairs.anaphor[open_rows]]]))
        before = self._worth(log_odds, rivals)
        log_odds[rows] = new
        change = self._worth(log_odds, rivals) - before
        log_odds[rows] = old
        return int((change > 0).sum()), int((change < 0).sum())

    def _worth(self, log_odds: np.ndarray, rows: np.ndarray) -> np.ndarray:
        rows = rows[log_odds[rows] > self.linker.threshold]
        chosen = self.linker.search(self.pairs, log_odds, rows)
        worth = np.zeros(len(self.pairs.mentions))
        worth[self.pairs.anaphor[chosen]] = self.worth[chosen]
        return worth
