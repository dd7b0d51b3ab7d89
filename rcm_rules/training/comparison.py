"""A new model against an existing one, on documents that the new one did not learn from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rcm_rules.engine.engine import Engine
from rcm_rules.engine.first_pass.models import save_first_pass
from rcm_rules.engine.model import Model
from rcm_rules.scoring.scores import Scores
from rcm_rules.scoring.significance import Interval, paired_bootstrap
from rcm_rules.study.corpus import Batch
from rcm_rules.study.study import Study

HeldOut = Mapping[str, Sequence[Batch]]  # by the mentions that they have: "given" or "found"

_TOLERATED = 0.01  # the loss of CoNLL F1 on one kind of mentions that a gain on the other may buy


class ModelComparison(NamedTuple):
    mentions: str
    new: float  # CoNLL F1 without singletons
    old: float
    change: Interval

    def __str__(self) -> str:
        difference, low, high = (f"{100 * value:+.1f}" for value in self.change[:3])
        scores = f"{100 * self.new:.1f} against {100 * self.old:.1f}"
        return f"with {self.mentions} mentions {scores} ({difference}, 95% CI {low} to {high})"


def scored_by(model: Model, held_out: HeldOut) -> HeldOut:
    """The same pairs under another model's first pass."""

    def rescored(batch: Batch) -> Batch:
        log_odds = model.first_pass.score(batch.scored.pairs)
        return Batch(replace(batch.scored, model_log_odds=log_odds), batch.key)

    return {mentions: list(map(rescored, batches)) for mentions, batches in held_out.items()}


def compare(new: Engine, held_out: HeldOut, old: Model) -> list[ModelComparison]:
    comparisons = []
    for mentions, batches in scored_by(old, held_out).items():
        whole = [Batch(replace(batch.scored, fold=None), batch.key) for batch in batches]
        ours, theirs = _scores(new, held_out[mentions]), _scores(Engine(old), whole)
        change = paired_bootstrap(ours, theirs, samples=2000)
        comparisons.append(ModelComparison(mentions, ours.conll, theirs.conll, change))
    return comparisons


def _scores(engine: Engine, batches: Sequence[Batch]) -> Scores:
    study = Study(engine, batches)
    return study.scores(outcome.links.entity for outcome in study.decide())


def is_worse(comparisons: Sequence[ModelComparison]) -> bool:
    changes = [comparison.change.difference for comparison in comparisons]
    return sum(changes) < 0 or min(changes) < -_TOLERATED


def restore(model: Model, start: Model) -> None:
    """Give the model the first pass that it started from."""
    for part in [model, *map(model.without_fold, set(model.seen.values()))]:
        save_first_pass(part.folder, start.recipe.first_pass, start.first_pass)
    model.threshold, model.cautious = start.threshold, start.cautious
    if "tournament" not in start.parts:
        model.recipe = replace(model.recipe, search=start.recipe.search)
        model.parts = [part for part in model.parts if part != "tournament"]
