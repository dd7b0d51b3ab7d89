"""Mining without each fold in turn, to learn which stages help on documents that they never saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rcm_rules.core.progress import Progress
from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.recipe import Recipe
from rcm_rules.mining.conventions import mine_conventions
from rcm_rules.mining.stages import Proposal, Stages, with_best_threshold, with_pair_rules
from rcm_rules.mining.threshold import gains
from rcm_rules.scoring.scores import Scores
from rcm_rules.scoring.significance import paired_bootstrap
from rcm_rules.study.study import Study


class Split(NamedTuple):
    mined: Study
    held_out: Study


@dataclass
class Validation:
    """CoNLL F1 without singletons, on documents that were held out of the mining."""

    before: Scores
    after: Scores
    stages: Stages  # those that are worth mining
    losses: dict[str, float]  # by what was left out, how much it would have changed the score
    findings: list[Proposal]  # by split

    def __str__(self) -> str:
        change = paired_bootstrap(self.after, self.before)
        how = "under cross-validation" if len(self.findings) > 1 else "on held-out documents"
        return (
            f"CoNLL F1 {how}: {100 * self.before.conll:.1f} before,"
            f" {100 * self.after.conll:.1f} after; {100 * change.difference:+.1f}"
            f" (95% interval {100 * change.low:+.1f} to {100 * change.high:+.1f})"
        )


def splits_of(folds: Sequence[Study], held: int) -> list[Split]:
    """One for each of the first `held` folds."""
    return [Split(Study.joined([*folds[:i], *folds[i + 1 :]]), folds[i]) for i in range(held)]


def validate(
    splits: Sequence[Split], recipe: Recipe, wanted: Stages, own: Sequence[Rule], progress: Progress
) -> Validation:
    """A stage is kept only if it raises the score of those kept before it."""
    engine = splits[0].mined.engine
    found, losses = [Proposal() for _ in splits], dict[str, float]()

    def scores(findings: Sequence[Proposal]) -> Scores:
        studies = [
            f.study(engine, s.held_out.batches) for f, s in zip(findings, splits, strict=True)
        ]
        return Scores.joined(s.scores(o.links.entity for o in s.decide()) for s in studies)

    before = best = scores(found)

    def helps(name: str, findings: list[Proposal], may_tie: bool = False) -> bool:
        nonlocal found, best
        if [f.statements for f in findings] == [f.statements for f in found]:
            return False
        score = scores(findings)
        if not (gains(score, best) or (may_tie and score.conll >= best.conll)):
            losses[name] = score.conll - best.conll
            return False
        found, best = findings, score
        return True

    progress("cross-validating", 0, len(splits) + 1)
    mentions = wanted.mentions and helps(
        "mention rules", [Proposal(mine_conventions(split.mined, recipe)) for split in splits]
    )
    studies = [
        f.study(engine, split.mined.batches) if f.mention_rules else split.mined
        for f, split in zip(found, splits, strict=True)
    ]
    threshold = wanted.threshold and helps(
        "a threshold", list(map(with_best_threshold, found, studies))
    )
    ruled = []
    for done, (so_far, study) in enumerate(zip(found, studies, strict=True), 1):
        progress("cross-validating", done, len(splits) + 1)
        ruled.append(with_pair_rules(so_far, engine, study, recipe, wanted, own))
    pairs = helps("pair rules", ruled, may_tie=True)  # their evidence is worth having
    if not any(findings.rules for findings in ruled):  # the search's reasons still stand
        for kept, tried in zip(found, ruled, strict=True):
            kept.rejected = tried.rejected
    return Validation(before, best, Stages(mentions, threshold, pairs), losses, found)
