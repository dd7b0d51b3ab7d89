"""Attributes that compare how two entities are described, and their documents."""

from typing import TYPE_CHECKING, Any, cast

import numpy as np

from rcm_rules.attributes.across.registry import across
from rcm_rules.core.columns import distinct, pack, unpack
from rcm_rules.tables.entities import EntityTable, cosines
from rcm_rules.tables.registry import Type

if TYPE_CHECKING:
    from rcm_rules.tables.pairs import PairTable

_LIKENESS = (0.05, 0.1, 0.2, 0.3, 0.5)


def _table(pairs: "PairTable") -> EntityTable:
    return cast(EntityTable, pairs.mentions)


@across()
def name_in_description(pairs: "PairTable") -> np.ndarray:
    """They are a name and a description that has it only as a part, as "the mayor of Lyon" has."""
    names, lemmas, words = (
        pairs.both("name_words"),
        pairs.both("lemma"),
        pairs.mentions.bags("content"),
    )
    one = (names[0] != 0) & (names[1] == 0) & words.holds(pairs.anaphor, lemmas[0])
    other = (names[1] != 0) & (names[0] == 0) & words.holds(pairs.antecedent, lemmas[1])
    return (one | other) & (lemmas[0] != lemmas[1])


@across()
def shared_description(pairs: "PairTable") -> np.ndarray:
    """They are both described by one noun, such as "chief"."""
    return pairs.mentions.bags("descriptions").shared(pairs.antecedent, pairs.anaphor) > 0


@across(Type.NUMBER, steps=(0.3, 0.5, 0.7))
def description_similarity(pairs: "PairTable") -> np.ndarray:
    """The cosine of the word vectors of the nouns that describe them: near 1 for synonyms."""
    return cosines(pairs.mentions.vectors, *pairs.both("vector"))


@across(Type.NUMBER, steps=_LIKENESS)
def wording_similarity(pairs: "PairTable") -> np.ndarray:
    """How alike the words of their mentions are, from 0 to 1. Rare words count most."""
    return cosines(_table(pairs).wordings, pairs.antecedent, pairs.anaphor)


@across(Type.NUMBER, steps=_LIKENESS)
def context_similarity(pairs: "PairTable") -> np.ndarray:
    """How alike the words around their mentions are, from 0 to 1."""
    return cosines(_table(pairs).contexts, pairs.antecedent, pairs.anaphor)


@across(Type.NUMBER, steps=_LIKENESS)
def document_similarity(pairs: "PairTable") -> np.ndarray:
    """How alike their documents are, from 0 to 1. Two reports of one event reach about 0.3."""
    return cosines(_table(pairs).topics, *pairs.both("source"))


@across(Type.NUMBER, steps=_LIKENESS)
def shared_neighbours(pairs: "PairTable") -> np.ndarray:
    """How far the same other documents resemble both of theirs, from 0 to 1."""
    return cosines(_table(pairs).neighbours, *pairs.both("source"))


def _presence(table: EntityTable) -> Any:
    return (table.topics > 0).astype(np.float32)


@across(Type.NUMBER, steps=(1, 2, 4, 10))
def shared_document_words(pairs: "PairTable") -> np.ndarray:
    """How many content words their documents have in common."""
    return cosines(pairs.mentions.derive(_presence), *pairs.both("source"))


def _names_by_document(table: EntityTable) -> Any:
    from scipy.sparse import csr_array

    bags = table.bags("name_words")
    documents, words = unpack(distinct(pack(table["source"][bags.owner], bags.word)))
    shape = len(table.sources), len(table.vocabulary.codes)
    return csr_array((np.ones(len(words), np.float32), (documents, words)), shape)


@across()
def no_common_name(pairs: "PairTable") -> np.ndarray:
    """They are in documents that each have names, and no word of one in common."""
    names, (left, right) = pairs.mentions.derive(_names_by_document), pairs.both("source")
    has_names = np.diff(names.indptr) > 0
    return has_names[left] & has_names[right] & (cosines(names, left, right) == 0)


@across()
def countries_differ(pairs: "PairTable") -> np.ndarray:
    """They are in documents that are mainly about two different countries."""
    left, right = pairs.both("country")
    return (left != right) & (left != 0) & (right != 0)
