"""Attributes of what two entities are related to, anywhere in the collection."""

from typing import TYPE_CHECKING, Any

import numpy as np

from rcm_rules.attributes.across.registry import across
from rcm_rules.attributes.mention import SIDES
from rcm_rules.core.columns import among, bounds, distinct, pack, ranges, unpack
from rcm_rules.tables.entities import cosines
from rcm_rules.tables.registry import Type

if TYPE_CHECKING:
    from rcm_rules.tables.pairs import PairTable
    from rcm_rules.tables.relations import Join

_MOST_DOCUMENTS = 200  # of one entity, that are searched for two others


def _named_partners(pairs: "PairTable") -> Any:
    from scipy.sparse import csr_array

    table, relations = pairs.mentions, pairs.relations
    shape = len(table), len(table.vocabulary.codes)
    if relations is None:
        return csr_array(shape, dtype=np.float32)
    rows, names = unpack(distinct(pack(relations.mention, table["name_words"][relations.partner])))
    return csr_array(((names != 0).astype(np.float32), (rows, names)), shape)


@across(Type.NUMBER, steps=(1, 2), after_first_pass=True)
def shared_partners(pairs: "PairTable") -> np.ndarray:
    """How many names both stand in some relation to."""
    return cosines(_named_partners(pairs), pairs.antecedent, pairs.anaphor)


@across(Type.NUMBER, steps=(2,), after_first_pass=True, joins=frozenset(SIDES))
def named_holders(join: "Join") -> np.ndarray:
    """How many named entities of the whole collection have this relation to this partner.
    Of the two relations, it counts for the one that has more."""
    relations, entity = join.relations, join.pairs.first_pass.entity
    sort = np.unique(pack(relations.label, relations.role), return_inverse=True)[1]
    post = np.unique(pack(entity[relations.partner], sort), return_inverse=True)[1]
    named = join.mentions["name_words"][relations.mention] != 0
    held = unpack(distinct(pack(post, entity[relations.mention])[named]))[0]
    holders = np.bincount(held, minlength=len(post))[post]
    return np.maximum(*(holders[join.relation[side]] for side in SIDES))


@across(after_first_pass=True, joins=frozenset(SIDES))
def partners_unconnected(join: "Join") -> np.ndarray:
    """The partners are two named entities with no word in common, and no document relates them
    to each other or mentions both along with the anaphor."""
    left, right = join.both("partner")
    table, entity, relations = join.mentions, join.pairs.first_pass.entity, join.relations
    name = table["name_words"]
    found = (name[left] != 0) & (name[right] != 0) & (entity[left] != entity[right])
    found[found] = table.bags("name_words").shared(left[found], right[found]) == 0
    related = np.sort(pack(entity[relations.mention], entity[relations.partner]))
    found &= ~among(pack(entity[left], entity[right]), related)
    rows = np.flatnonzero(found)
    trios = np.column_stack([entity[join.owners("anaphor")], entity[left], entity[right]])[rows]
    found[rows] = ~_mentioned_together(table, entity, trios)
    return found


def _mentioned_together(table: Any, entity: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Whether some document has all the entities of each row."""
    groups, places = np.unique(groups, axis=0, return_inverse=True)
    uses = distinct(pack(entity, table["source"]))
    edges = bounds(unpack(uses)[0], len(entity))
    sizes = np.diff(edges)
    rarest = np.take_along_axis(groups, sizes[groups].argmin(1, keepdims=True), 1).ravel()
    counts = np.minimum(sizes[rarest], _MOST_DOCUMENTS)
    documents = unpack(uses[ranges(edges[rarest], counts)])[1]
    owners = np.repeat(np.arange(len(groups)), counts)
    held = np.logical_and.reduce([among(pack(one[owners], documents), uses) for one in groups.T])
    return np.isin(places.ravel(), owners[held])
