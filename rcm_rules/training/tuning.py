"""Choosing the threshold and the heuristics, by the score of the out-of-fold first pass."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from rcm_rules.dsl.parser import parse
from rcm_rules.engine.engine import Engine
from rcm_rules.study.corpus import Batch
from rcm_rules.study.study import Study

_STEP = 0.25  # in log-odds
_MOST_STEPS = 12
_MARGIN = 0.0003  # of CoNLL F1: a smaller difference is noise


def _first_pass_score(engine: Engine, batches: Sequence[Batch]) -> float:
    entities = (engine.first_pass(batch.scored).first_pass.entity for batch in batches)
    return Study(engine, batches).scores(entities).conll


def best_threshold(engine: Engine, batches: Sequence[Batch]) -> float:
    """Climb from even odds for as long as the score rises."""

    @cache
    def score(steps: int) -> float:
        model = replace(engine.model, threshold=steps * _STEP)
        return _first_pass_score(Engine(model, engine.layers, engine.options), batches)

    best = 0
    for stride in (-2, 2, -1, 1):
        while abs(best + stride) <= _MOST_STEPS and score(best + stride) > score(best) + _MARGIN:
            best += stride
    return best * _STEP


def harmful_heuristics(engine: Engine, batches: Sequence[Batch], spared: set[str]) -> list[str]:
    """The heuristics without which the first pass does better on this corpus."""
    harmful: list[str] = []
    best = _first_pass_score(engine, batches)
    for name in [rule.name for rule in engine.rules if rule.heuristic and rule.name not in spared]:
        without = engine.under([parse(disabling([*harmful, name]), "<training>")])
        if (score := _first_pass_score(without, batches)) > best + _MARGIN:
            best = score
            harmful.append(name)
    return harmful


def disabling(names: Sequence[str]) -> str:
    heading = "\n# The first pass did better without these on its training corpus.\n"
    return heading + "".join(f"disable {name}\n" for name in names) if names else ""
