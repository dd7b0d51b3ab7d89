"""Which entities of a collection are compared. Each has a bounded number of candidates."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from rcm_rules.core.columns import (
    bounds,
    distinct,
    pack,
    ranges,
    run_starts,
    running_total,
    unpack,
)
from rcm_rules.tables.candidates import Keyed, nearest
from rcm_rules.tables.entities import EntityTable, cosines
from rcm_rules.tables.relations import RelationTable

_KEY_WORDS = 8  # of each document, the weightiest
_PER_WORD = 4  # documents that it meets through each
NEIGHBOURS = 12
LEAST_SIMILARITY = 0.12
_CLOSEST = 5  # neighbours whose entities are all compared, whatever their words
_LEADING = 12  # but only so many of each document's entities
_PART = 1 << 12  # pairs of documents at a time


def _first_few(groups: np.ndarray, worth: np.ndarray, count: int) -> np.ndarray:
    """The rows of highest worth in each group."""
    order = np.lexsort((-worth, groups))
    return order[running_total(np.ones(len(order), int), run_starts(groups[order])) <= count]


def similar_documents(topics: Any) -> Any:
    """Documents by documents: the cosine of each with itself and its nearest neighbours."""
    size, cells = topics.shape[0], topics.tocoo()
    shared = np.flatnonzero(np.bincount(cells.col)[cells.col] > 1)
    keys = shared[_first_few(cells.row[shared], cells.data[shared], _KEY_WORDS)]
    words, documents = unpack(np.sort(pack(cells.col[keys], cells.row[keys])))
    met = [
        pack(documents[step:], documents[:-step])[words[step:] == words[:-step]]
        for step in range(1, _PER_WORD + 1)
    ]
    later, earlier = unpack(distinct(np.concatenate(met)))
    alike = np.tile(cosines(topics, later, earlier), 2)
    one, other = np.append(later, earlier), np.append(earlier, later)
    kept = _first_few(one, alike, NEIGHBOURS)
    kept = kept[alike[kept] >= LEAST_SIMILARITY]
    every = np.arange(size)
    places = np.append(one[kept], every), np.append(other[kept], every)
    return csr_array((np.append(alike[kept], np.full(size, 0.5, np.float32)), places), (size, size))


def by_name(table: EntityTable, relations: RelationTable) -> np.ndarray:
    """Packed pairs whose names resemble each other, or that are related to one name."""
    name = table["name_words"]
    named = name != 0
    first = named & run_starts(name)  # it stands for all the bearers of its name

    def keyed(column: str, chosen: np.ndarray) -> Keyed:
        rows = np.flatnonzero(chosen & (table[column] != 0))
        return rows, table[column][rows]

    def words(column: str, chosen: np.ndarray) -> Keyed:
        bags = table.bags(column)
        return bags.owner[chosen[bags.owner]], bags.word[chosen[bags.owner]]

    def combined(rows: np.ndarray, *columns: np.ndarray) -> Keyed:
        key = np.zeros(len(rows), np.int64)
        for column in columns:
            key = np.unique(pack(key, column), return_inverse=True)[1]
        return rows, key

    own, partner = name[relations.mention], name[relations.partner]
    every, person = np.flatnonzero(named), np.flatnonzero(table["given"])
    described = np.flatnonzero(partner)
    alike = [
        (keyed("name_words", named), 3),
        (combined(every, name[every], table["category"][every]), 2),
        (combined(person, table["given"][person], table["lemma"][person]), 2),
        (keyed("name_core", named), 1),
        (keyed("known_id", table["referring"]), 1),
        (combined(relations.mention[own != 0], own[own != 0], relations.type[own != 0]), 3),
        (combined(relations.mention, own, partner, relations.role), 2),
        (combined(*(c[described] for c in (relations.mention, partner, relations.label))), 3),
    ]
    searches = [(keys, keys, count) for keys, count in alike] + [
        (words("name_keys", named), words("name_keys", named), 2),
        (keyed("lemma", first), keyed("lemma", first), 4),
        (words("name_words", first), words("name_words", first), 1),
        (words("name_words", first), keyed("name_words", first), 4),
        (keyed("initials", first), keyed("name_words", table["capitals"]), 3),
    ]
    return distinct(np.concatenate([nearest(table, *search) for search in searches]))


def by_story(table: EntityTable) -> Iterator[np.ndarray]:
    """Packed pairs of entities in similar documents, a part at a time."""
    cells = table.neighbours.tocoo()
    apart = np.flatnonzero(cells.row != cells.col)
    closest = np.zeros(cells.nnz, bool)
    closest[apart[_first_few(cells.row[apart], cells.data[apart], _CLOSEST)]] = True
    bags, source = table.bags("content"), table["source"]
    by_word = _Index(source[bags.owner], bags.word, bags.owner, len(table.sources))
    nouns = table.bags("descriptions")
    by_noun = _Index(source[nouns.owner], nouns.word, nouns.owner, len(table.sources))
    rows = _first_few(source, table["size"] - table["place"] / 1e6, _LEADING)
    leading = _Index(source[rows], np.zeros(len(rows), int), rows, len(table.sources))
    for part in np.split(apart, range(_PART, len(apart), _PART)):
        one, other, close = cells.row[part], cells.col[part], closest[part]
        found = [index.meet(one, other) for index in (by_word, by_noun)]
        yield distinct(np.concatenate([*found, leading.meet(one[close], other[close])]))


class _Index:
    """Entities by their document and a word."""

    _MOST = _LEADING  # that share both

    def __init__(self, source: np.ndarray, word: np.ndarray, row: np.ndarray, size: int) -> None:
        order = np.argsort(pack(source, word), kind="stable")
        self._keys, self._word, self._row = pack(source, word)[order], word[order], row[order]
        self._edges = bounds(source[order], size)

    def meet(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        """The packed pairs that share a word, of each two documents."""
        sizes = self._edges[one + 1] - self._edges[one]
        asking = ranges(self._edges[one], sizes)
        wanted = pack(np.repeat(other, sizes), self._word[asking])
        low = np.searchsorted(self._keys, wanted)
        counts = np.minimum(np.searchsorted(self._keys, wanted, "right") - low, self._MOST)
        left, right = np.repeat(self._row[asking], counts), self._row[ranges(low, counts)]
        return pack(np.maximum(left, right), np.minimum(left, right))
