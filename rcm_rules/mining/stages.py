"""All that is mined from one corpus, in order: mention rules, the threshold, then pair rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from rcm_rules.core.odds import probability
from rcm_rules.core.progress import Progress, silent
from rcm_rules.dsl.syntax import MentionRule, Rule, RuleFile, Statement, Threshold
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.recipe import Recipe
from rcm_rules.mining.conventions import after_dropping
from rcm_rules.mining.miner import mine_rules
from rcm_rules.mining.standards import Judge, Rejection
from rcm_rules.mining.threshold import best_threshold
from rcm_rules.study.corpus import Batch
from rcm_rules.study.study import Study


class Stages(NamedTuple):
    """Which of them to mine."""

    mentions: bool
    threshold: bool
    pairs: bool


@dataclass
class Proposal:
    mention_rules: list[MentionRule] = field(default_factory=list)
    threshold: float | None = None  # a score, if it is not the one in force
    rules: list[Rule] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)

    @property
    def statements(self) -> list[Statement]:
        threshold = [] if self.threshold is None else [Threshold(self.threshold)]
        return [*threshold, *self.mention_rules, *self.rules]

    def laid_over(self, engine: Engine) -> Engine:
        statements = tuple(self.statements)
        return engine.under([RuleFile("<mined>", statements)]) if statements else engine

    def study(self, engine: Engine, batches: Sequence[Batch]) -> Study:
        """The batches under these findings."""
        engine = self.laid_over(engine)
        return Study(engine, [after_dropping(b, engine, self.mention_rules) for b in batches])


def with_best_threshold(found: Proposal, study: Study) -> Proposal:
    """`study` is under what was found so far."""
    best = best_threshold(study)
    if best == study.engine.threshold:
        return found
    return replace(found, threshold=float(f"{probability(np.array(best)):.2g}"))


def with_pair_rules(
    found: Proposal,
    base: Engine,
    study: Study,
    recipe: Recipe,
    stages: Stages,
    own: Sequence[Rule] = (),
    progress: Progress = silent,
) -> Proposal:
    """`study` has the batches under the mention rules. `own` rules get fitted weights."""
    if (engine := found.laid_over(base)).threshold != study.engine.threshold:
        study = Study(engine, study.batches)
    mined = mine_rules(study, recipe, progress, own=own, free_threshold=stages.threshold)
    found = replace(found, rules=mined.rules, rejected=mined.rejected)
    if not (stages.threshold and mined.rules):
        return found
    ruled = Study(found.laid_over(base), study.batches)
    ruled.pairs = study.pairs
    if (moved := with_best_threshold(found, ruled)) is found:
        return found
    # A rule may read the first pass's entities, which move with the threshold.
    judge = Judge(Study(moved.laid_over(base), study.batches), recipe)
    return replace(moved, rules=[candidate.rule for candidate in judge.measure(moved.rules)])
