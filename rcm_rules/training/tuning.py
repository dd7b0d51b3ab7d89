"""Choosing the threshold and the heuristics, by the score of the out-of-fold first pass."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from rcm_rules.dsl.parser import parse
from rcm_rules.engine.engine import Engine
from rcm_rules.scoring.scores import Scores
from rcm_rules.scoring.significance import paired_bootstrap
from rcm_rules.study.corpus import Batch
from rcm_rules.study.study import Study

_STEP = 0.25  # in log-odds
_MOST_STEPS = 12
_MARGIN = 0.0003  # of CoNLL F1: a smaller difference is noise
_HEADING = "# The first pass did better without these on its training corpus."
DISABLING = re.compile(rf"\r?\n{_HEADING}\r?\n(?:disable \w+\r?\n)*")


def _first_pass_score(engine: Engine, batches: Sequence[Batch]) -> Scores:
    entities = (engine.first_pass(batch.scored).first_pass.entity for batch in batches)
    return Study(engine, batches).scores(entities)


def _gains(new: Scores, old: Scores, wary: bool) -> bool:
    """To a `wary` tuner, a gain counts only if it is not down to a few documents."""
    gains = new.conll > old.conll + _MARGIN
    return gains and (not wary or paired_bootstrap(new, old, samples=1000).low > 0)


def best_threshold(engine: Engine, batches: Sequence[Batch], wary: bool = False) -> float:
    """Climb from the model's own for as long as the score rises."""

    @cache
    def score(steps: int) -> Scores:
        model = replace(engine.model, threshold=engine.model.threshold + steps * _STEP)
        return _first_pass_score(Engine(model, engine.layers, engine.options), batches)

    best = 0
    for stride in (-2, 2, -1, 1):
        while abs(best + stride) <= _MOST_STEPS and _gains(score(best + stride), score(best), wary):
            best += stride
    return engine.model.threshold + best * _STEP


def harmful_heuristics(
    engine: Engine, batches: Sequence[Batch], spared: set[str], wary: bool = False
) -> list[str]:
    """The heuristics without which the first pass does better on this corpus."""
    harmful: list[str] = []
    best = _first_pass_score(engine, batches)
    for name in [rule.name for rule in engine.rules if rule.heuristic and rule.name not in spared]:
        without = engine.under([parse(disabling([*harmful, name]), "<training>")])
        if _gains(score := _first_pass_score(without, batches), best, wary):
            best = score
            harmful.append(name)
    return harmful


def disabling(names: Sequence[str]) -> str:
    return f"\n{_HEADING}\n" + "".join(f"disable {name}\n" for name in names) if names else ""
