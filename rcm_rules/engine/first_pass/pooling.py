"""From an anaphor's choice among mentions to its choice among entities."""

import numpy as np

from rcm_rules.core.columns import pack, reduce_runs
from rcm_rules.engine.first_pass.ranker import CEILING
from rcm_rules.tables.pairs import PairTable

_ROUNDS = 4  # entities depend on earlier choices, and settle within a few rounds
_JOINS = 0.3  # the probability at which a mention is taken to join an entity
_LEFT = 0.1  # of their odds, to the candidates whose entity has a better one


def pooled_by_entity(
    pairs: PairTable, against_new: np.ndarray, temperature: float = 1
) -> np.ndarray:
    """Log-odds from the probability that all the candidates of one entity hold together.

    Five mentions of one person may each get a fifth, though the person is certain. The entity's
    best candidate gets the pooled score, and its others far less, or they would count twice.
    A `temperature` above 1 makes up for a network that is too sure.
    """
    if not len(pairs):
        return against_new
    odds = np.exp(against_new.clip(-40, 40), dtype=np.float64)
    total = 1 + np.bincount(pairs.anaphor, odds)[pairs.anaphor]
    entity = np.arange(len(pairs.mentions))
    for _ in range(_ROUNDS):
        group = np.unique(pack(pairs.anaphor, entity[pairs.antecedent]), return_inverse=True)[1]
        held = np.bincount(group, odds)[group]
        entity = _entities(pairs, held / total)
    best = np.zeros(group.max() + 1)
    np.maximum.at(best, group, odds)
    pooled = np.minimum(np.log(held / np.maximum(total - held, 1)) / temperature, CEILING)
    relative = np.where(odds == best[group], 1, _LEFT * odds / best[group])
    log_odds: np.ndarray = (pooled + np.log(relative)).astype(np.float32)
    return log_odds


def _entities(pairs: PairTable, share: np.ndarray) -> np.ndarray:
    """By mention, the first of its entity, if each joins the one with its largest share."""
    largest = reduce_runs(np.maximum, share, pairs.edges, 0)[pairs.anaphor]
    rows = np.flatnonzero((share == largest) & (share > _JOINS))
    entity = np.arange(len(pairs.mentions))
    entity[pairs.anaphor[rows]] = pairs.antecedent[rows]
    for _ in range(len(entity).bit_length()):
        entity = entity[entity]
    return entity
