"""Attributes of one document's entity."""

from operator import itemgetter
from typing import TYPE_CHECKING, cast

import numpy as np

from rcm_rules.attributes.across.registry import across, of_entity
from rcm_rules.core.columns import among, distinct, pack, unpack
from rcm_rules.tables.entities import EntityTable
from rcm_rules.tables.registry import Type

if TYPE_CHECKING:
    from rcm_rules.tables.pairs import PairTable


def usage(table: EntityTable) -> np.ndarray:
    """The distinct pairs of a name and a document that calls an entity by it."""
    named = table["name_words"] != 0
    return distinct(pack(table["name_words"][named], table["source"][named]))


def _uses(table: EntityTable) -> np.ndarray:
    names = unpack(table.derive(usage))[0]
    return np.bincount(names, minlength=len(table.vocabulary.codes))[table["name_words"]]


def _bearers(table: EntityTable) -> np.ndarray:
    full = np.flatnonzero(table["given"])
    size = len(table.vocabulary.codes)
    surnames = unpack(distinct(pack(table["lemma"][full], table["given"][full])))[0]
    return np.bincount(surnames, minlength=size)[table["lemma"]] * (table["name_words"] != 0)


def _expansions(table: EntityTable) -> np.ndarray:
    initials = unpack(distinct(pack(table["initials"], table["name_words"])))[0]
    return np.bincount(initials)[table["initials"]] * (table["initials"] != 0)


of_entity("aliases", Type.STRING, "All its proper names, for `has`.", lower_case=True)
of_entity(
    "descriptions",
    Type.STRING,
    'The nouns and titles that describe it, separated by spaces, or "".',
    lower_case=True,
)
of_entity("is_country", Type.BOOLEAN, "It is a country, or a region that has an adjective.")
of_entity("is_generic", Type.BOOLEAN, 'It has a name of ordinary words only, as "Air Force" is.')
of_entity("is_usual", Type.BOOLEAN, "It has a name that ends in a word which news often uses.")
of_entity(
    "document_entities",
    Type.NUMBER,
    "How many entities its document has.",
    lambda table: np.bincount(table["source"])[table["source"]],
    steps=(10, 30),
)
of_entity("expansions", Type.NUMBER, "How many names have its initials.", _expansions, steps=(2,))
of_entity(
    "document_id",
    Type.STRING,
    "The id of its document.",
    lambda table: table.vocabulary.encode(table.sources)[table["source"]],
)
of_entity("mentions", Type.NUMBER, "Its number of mentions.", itemgetter("size"), steps=(2, 4))
of_entity(
    "name_length",
    Type.NUMBER,
    "The words of its name, without titles and legal forms; 0 if it has none.",
    lambda table: table.bags("name_words").size,
    steps=(1, 2, 3),
)
of_entity(
    "earlier_entities",
    Type.NUMBER,
    "How many entities its document mentions first.",
    itemgetter("place"),
    steps=(1, 4, 10),
)
of_entity("name_uses", Type.NUMBER, "How many documents use its name.", _uses, steps=(2, 3, 10))
of_entity(
    "surname_bearers",
    Type.NUMBER,
    "How many different given names the collection has before its last word.",
    _bearers,
    steps=(1, 2, 4),
)


@across()
def across_documents(pairs: "PairTable") -> np.ndarray:
    """They are entities of a collection. This marks a rule for `rcm link`."""
    return np.ones(len(pairs), bool)


@across()
def same_document(pairs: "PairTable") -> np.ndarray:
    """They are two entities of one document. Only `always` and `never` meet such a pair."""
    return np.equal(*pairs.both("source"))


@across()
def kept_apart(pairs: "PairTable") -> np.ndarray:
    """They are named entities of one document, in which a `never` undid a link between them.
    A shipped rule counts only between two people's full names."""
    return among(pairs.keys, cast(EntityTable, pairs.mentions).apart)


@across()
def plural_clash(pairs: "PairTable") -> np.ndarray:
    """They differ in that only one is a plural noun."""
    return np.not_equal(*pairs.both("plural"))
