"""Why the model made a link that no rule dictated: the attributes that weighed most, in words."""

from functools import cache
from typing import NamedTuple

import numpy as np

from rcm_rules.engine.first_pass.models import FirstPass
from rcm_rules.engine.first_pass.ranker import Ranker
from rcm_rules.tables.pairs import PairTable

MOST = 3
CONTEXT = "the words around them"  # all that can be said where no attribute speaks for the link
_NEGLIGIBLE = 0.05  # in log-odds


class Ground(NamedTuple):
    """It can be given where the attribute lies between `low` and `high`."""

    attribute: str
    words: str
    low: float = 1
    high: float = np.inf


# Of one family, only the first that holds is given, and it carries the weight of them all.
# Without weights to go by, the families count in this order.
FAMILIES = (
    (Ground("apposition", "in apposition"), Ground("predication", "one is said to be the other")),
    (
        Ground("same_pronoun", "same pronoun"),
        Ground("same_text", "same words"),
        Ground("same_core", "same words up to the head"),
        Ground("same_head", "same head word"),
        Ground("same_lemma", "forms of one word"),
        Ground("acronym", "its initials"),
        Ground("shared_name_word", "part of the name in common"),
        Ground("head_in_antecedent", "its noun occurs in the antecedent"),
        Ground("same_stem", "related words"),
        Ground("shared_words", "words in common"),
        Ground("head_similarity", "similar meaning", 0.4),
    ),
    (
        Ground("antecedent_speaks", "quoted from the antecedent"),
        Ground("anaphor_speaks", "speaker of the antecedent"),
        Ground("same_quotation", "same quotation"),
    ),
    (
        Ground("same_gender", "same gender"),
        Ground("agree", "no clash of number or gender"),
        Ground("same_number", "same number"),
    ),
    (Ground("clause_subject", "subject of its clause"),),
    (Ground("previous_cp", "most prominent in the clause before"),),
    (Ground("previous_cb", "topic of the clause before"),),
    (Ground("nearer_agreeing", "nearest mention that agrees", 0, 0),),
    (
        Ground("sentence_distance", "same sentence", 0, 0),
        Ground("sentence_distance", "in the sentence before", 1, 1),
        Ground("mention_distance", "close by", 0, 8),
    ),
    (Ground("same_category", "same sort of thing"), Ground("same_type", "same type")),
    (Ground("same_role", "same grammatical role"),),
    (Ground("same_governor", "depend on the same word"),),
)
_GROUNDS = [ground for family in FAMILIES for ground in family]
_FAMILY = {ground.attribute: n for n, family in enumerate(FAMILIES) for ground in family}
_NEARNESS = {ground.attribute for ground in _GROUNDS if ground.high < np.inf}


def grounds(pairs: PairTable, rows: np.ndarray, model: FirstPass) -> list[tuple[str, ...]]:
    """For each of the ascending rows, up to three, the weightiest first."""
    if not len(rows):
        return []
    chosen = _with_context(pairs, rows)
    held = np.full((len(FAMILIES), len(rows)), -1)
    for number, (attribute, _, low, high) in reversed(list(enumerate(_GROUNDS))):
        values = chosen.column(attribute)
        held[_FAMILY[attribute], (low <= values) & (values <= high)] = number
    # That two names or nouns agree goes without saying.
    held[_FAMILY["agree"], ~pairs.mentions.equals("kind", "pronoun")[chosen.anaphor]] = -1
    weights = np.where(held >= 0, _weights(chosen, model), 0)
    order = np.argsort(-weights, axis=0, kind="stable")[:MOST]
    weighty = np.take_along_axis(weights, order, 0) > _NEGLIGIBLE
    numbers = np.where(weighty, np.take_along_axis(held, order, 0), -1)
    return list(map(_words, *numbers.tolist()))


def _with_context(pairs: PairTable, rows: np.ndarray) -> PairTable:
    """Those pairs alone, with the attributes that depend on their anaphors' other candidates."""
    chosen = pairs.take(rows)
    for name in ("nearer_agreeing", "nearer_same_lemma", "nearer_subjects"):
        chosen.memo[name] = pairs.column(name)[rows]
    return chosen


def _weights(pairs: PairTable, model: FirstPass) -> np.ndarray:
    """By family and pair, how far the score would fall if it did not hold, to first order."""
    if not isinstance(model, Ranker):
        return np.arange(len(FAMILIES), 0, -1)[:, None]
    bits, slopes = model.slopes(pairs)
    names = [name for name, _ in model.features.pair_features]
    # Being near counts against being far, where every step of a distance is reached.
    otherwise = np.array([name in _NEARNESS for name in names], np.float32)[:, None]
    member = np.array([_FAMILY.get(name) for name in names]) == np.arange(len(FAMILIES))[:, None]
    weights: np.ndarray = member.astype(np.float32) @ ((bits - otherwise) * slopes)
    return weights.round(2)


@cache
def _words(*numbers: int) -> tuple[str, ...]:
    return tuple(_GROUNDS[number].words for number in numbers if number >= 0) or (CONTEXT,)
