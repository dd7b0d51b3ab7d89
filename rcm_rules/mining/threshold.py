"""Choosing the score that a link must pass, by the CoNLL F1 that it gives."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from rcm_rules.scoring.scores import Scores
from rcm_rules.scoring.significance import paired_bootstrap
from rcm_rules.study.study import Study

_STEP = 0.25  # in log-odds
_MOST_STEPS = 16
_MARGIN = 0.0003  # of CoNLL F1: a smaller difference is noise
_ENOUGH = 10_000  # mentions, to find one number


def gains(new: Scores, old: Scores, wary: bool = False) -> bool:
    """To a `wary` tuner, a gain counts only if it is not down to a few documents."""
    higher = new.conll > old.conll + _MARGIN
    return higher and (not wary or paired_bootstrap(new, old, samples=1000).low > 0)


def climb(
    score: Callable[[float], Scores], start: float, strides: tuple[int, ...], wary: bool = False
) -> float:
    """Move a threshold, in log-odds, for as long as the score rises."""
    at = cache(lambda steps: score(start + steps * _STEP))
    best = 0
    for stride in strides:
        trial = best + stride
        while abs(trial) <= _MOST_STEPS:
            if gains(at(trial), at(best), wary):
                best = trial
            elif at(trial).conll != at(best).conll:  # a small corpus has plateaus to cross
                break
            trial += stride
    return start + best * _STEP


def best_threshold(study: Study) -> float:
    """Under the study's rules. Only the last linking is done again for each threshold."""
    engine, some, mentions = study.engine, [], 0
    for batch, pairs in zip(study.batches, study.pairs, strict=True):
        if mentions < _ENOUGH:
            some.append((batch, engine.decide(pairs)))
            mentions += len(pairs.mentions)

    def score(threshold: float) -> Scores:
        linker = replace(engine.linker, threshold=threshold)
        links = (linker.decide(o.pairs, o.log_odds, o.firings, engine.compiler) for _, o in some)
        return Study(engine, [batch for batch, _ in some]).scores(its.entity for its in links)

    return climb(score, engine.threshold, (-2, 2))
