"""Which earlier mentions each anaphor considers. Their number is bounded at any distance."""

import numpy as np

from rcm_rules.analysis.language import Language
from rcm_rules.core.columns import distinct, pack, ranges
from rcm_rules.core.zeros import ZERO
from rcm_rules.tables.mentions import MentionTable

Keyed = tuple[np.ndarray, np.ndarray]  # mentions, and a key for each


def nearest(table: MentionTable, offers: Keyed, asks: Keyed, count: int) -> np.ndarray:
    """Pair each asking mention with the nearest earlier ones that offer its key.

    The result packs each anaphor with its antecedent.
    """
    offered = np.sort(pack(offers[1], offers[0]))
    document = table["document"]
    earliest = np.searchsorted(document, document[asks[0]])
    low = np.searchsorted(offered, pack(asks[1], earliest))
    high = np.searchsorted(offered, pack(asks[1], asks[0]))
    counts = np.minimum(high - low, count)
    return pack(np.repeat(asks[0], counts), offered[ranges(high - counts, counts)] & 0xFFFFFFFF)


def unkeyed(chosen: np.ndarray) -> Keyed:
    rows = np.flatnonzero(chosen)
    return rows, np.zeros(len(rows), np.int64)


def candidates(table: MentionTable, window: int, language: Language) -> np.ndarray:
    """The `window` nearest mentions, and the nearest few that resemble the anaphor."""
    asking, offering = table["anaphoric"] & ~table.equals("kind", ZERO), table["referring"]
    name, pronoun = table.equals("kind", "name"), table.equals("kind", "pronoun")

    def keyed(column: str, chosen: np.ndarray) -> Keyed:
        rows = np.flatnonzero(chosen & (table[column] != 0))
        return rows, table[column][rows]

    def words(column: str, chosen: np.ndarray) -> Keyed:
        bags = table.bags(column)
        return bags.owner[chosen[bags.owner]], bags.word[chosen[bags.owner]]

    searches = [
        (unkeyed(offering), unkeyed(asking), window),
        (keyed("lemma", offering), keyed("lemma", asking), 8),
        (keyed("core", offering), keyed("core", asking), 3),
        (keyed("head", offering & name), keyed("head", asking & name), 3),
        (keyed("pronoun", offering), keyed("pronoun", asking), 4),
        (words("name_words", offering), words("name_words", asking), 4),
        (words("name_words", offering), keyed("lemma", asking & ~pronoun), 2),
        (keyed("initials", offering), keyed("head", asking), 1),
        (keyed("head", offering), keyed("initials", asking), 1),
        (keyed("category", offering & name), keyed("category", asking), 4),
        (keyed("category", offering & ~pronoun), keyed("category", asking & ~pronoun), 5),
    ]
    found = [nearest(table, *search) for search in searches]
    return distinct(np.concatenate([*found, language.own_candidates(table, window)]))
