"""What the calibration sees of a mention and its source. It is the same in any language.

The features are few and general: finer ones fitted the training texts better, and others worse.
"""

import numpy as np

from rcm_rules.engine.alternatives import FEMALE, MALE, NEUTER, PLURAL

SUREST = 0.999  # short of what a user has stated
_NEARBY = 30  # mentions before a pronoun, among which other entities compete for it
_OPENING = 12  # mentions
_BEND = 2.0  # log-odds, above which the first pass is too sure of itself


def features(
    traits: np.ndarray,
    kinds: np.ndarray,
    anaphor: np.ndarray,
    source: np.ndarray,
    chance: np.ndarray,
) -> dict[str, np.ndarray]:
    """`traits` and `kinds` are by mention; the others, like the results, by pair."""
    right, left, kind = traits[anaphor], traits[source], kinds[anaphor]
    chance = np.clip(chance, 1 - SUREST, SUREST)
    log_odds, pronoun = np.log(chance / (1 - chance)), kind == "pronoun"
    agreed = pronoun & (right["agrees"] & left["agrees"] > 0)
    rivals, own_share, dialogue = _neighbours(traits, anaphor)
    size, clashing = _entities(traits, anaphor)
    return {
        "bias": np.ones(len(anaphor)),
        "log_odds": log_odds,
        "high_log_odds": np.maximum(log_odds - _BEND, 0),
        "personal": pronoun & np.isin(right["agrees"], (MALE, FEMALE)),
        "neuter": pronoun & (right["agrees"] == NEUTER),
        "plural": pronoun & (right["agrees"] == PLURAL),
        "nominal": kind == "nominal",
        "zero": kind == "zero",
        "expletive": right["expletive"],
        "few_rivals": agreed / (1 + rivals),
        "sole_candidate": agreed & (rivals == 0) & (anaphor < _OPENING),
        "own_share": own_share,
        "dialogue": dialogue,
        "entity_size": np.log(size),
        "clashing": clashing,
        "subject_source": left["subject"],
        "both_subjects": right["subject"] & left["subject"],
        "quoted_source": left["quoted"],
        "distance": np.log(np.maximum(right["sentence"] - left["sentence"], 1)),
    }


def _neighbours(traits: np.ndarray, anaphors: np.ndarray) -> tuple[np.ndarray, ...]:
    """Of the mentions just before each: how many other entities agree with it, the share of those
    that agree that are of its own entity, and the share that are "I" or "you"."""
    before = anaphors[:, None] - np.arange(1, _NEARBY + 1)
    entity, agrees = (traits[name][before.clip(0)] for name in ("entity", "agrees"))
    fits = (before >= 0) & (agrees & traits["agrees"][anaphors, None] > 0)
    own = entity == traits["entity"][anaphors, None]
    others = np.sort(np.where(fits & ~own, entity, -1))
    return (
        (np.diff(others, prepend=-1) > 0).sum(1),
        (fits & own).sum(1) / (1 + fits.sum(1)),
        ((before >= 0) & (agrees == 0)).sum(1) / anaphors.clip(1, _NEARBY),
    )


def _entities(traits: np.ndarray, anaphors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The number of mentions in each one's entity, and the share of those that disagree with it."""
    _, entity, sizes = np.unique(traits["entity"], return_inverse=True, return_counts=True)
    clashing = np.zeros(len(anaphors))
    for bits in np.unique(traits["agrees"][anaphors]):
        counts = np.bincount(entity, traits["agrees"] & bits == 0)
        chosen = traits["agrees"][anaphors] == bits
        clashing[chosen] = (counts / sizes)[entity[anaphors[chosen]]]
    return sizes[entity[anaphors]], clashing
