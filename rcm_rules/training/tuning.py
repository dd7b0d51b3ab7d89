"""Choosing the threshold and the heuristics, by the score of the out-of-fold first pass."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rcm_rules.dsl.parser import parse
from rcm_rules.engine.engine import Engine
from rcm_rules.mining.threshold import climb, gains
from rcm_rules.scoring.scores import Scores
from rcm_rules.study.corpus import Batch
from rcm_rules.study.study import Study

_HEADING = "# The first pass did better without these on its training corpus."
DISABLING = re.compile(rf"\r?\n{_HEADING}\r?\n(?:disable \w+\r?\n)*")


def _first_pass_score(engine: Engine, batches: Sequence[Batch]) -> Scores:
    entities = (engine.first_pass(batch.scored).first_pass.entity for batch in batches)
    return Study(engine, batches).scores(entities)


def best_threshold(engine: Engine, batches: Sequence[Batch], wary: bool = False) -> float:
    def score(threshold: float) -> Scores:
        model = replace(engine.model, threshold=threshold)
        return _first_pass_score(Engine(model, engine.layers, engine.options), batches)

    return climb(score, engine.model.threshold, (-2, 2, -1, 1), wary)


def harmful_heuristics(
    engine: Engine, batches: Sequence[Batch], spared: set[str], wary: bool = False
) -> list[str]:
    """The heuristics without which the first pass does better on this corpus."""
    harmful: list[str] = []
    best = _first_pass_score(engine, batches)
    for name in [rule.name for rule in engine.rules if rule.heuristic and rule.name not in spared]:
        without = engine.under([parse(disabling([*harmful, name]), "<training>")])
        if gains(score := _first_pass_score(without, batches), best, wary):
            best = score
            harmful.append(name)
    return harmful


def disabling(names: Sequence[str]) -> str:
    return f"\n{_HEADING}\n" + "".join(f"disable {name}\n" for name in names) if names else ""
