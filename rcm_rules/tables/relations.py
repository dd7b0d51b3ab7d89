"""Relations as columns, and their join with the pair table: the paper's RCM structure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from rcm_rules.core.columns import bounds, ranges
from rcm_rules.core.document import Relation
from rcm_rules.tables.mentions import Memo, MentionTable
from rcm_rules.tables.registry import ATTRIBUTES

if TYPE_CHECKING:
    from rcm_rules.tables.pairs import PairTable

# A mention in more relations than this keeps those with the nearest partners.
MOST_RELATIONS = 24
MOST_INHERITED = 6

Edge = tuple[int, str, str, str, str]  # partner, type, subtype, label, role


@dataclass(eq=False)
class RelationTable:
    """Each relation twice, as seen from either argument, sorted by that mention."""

    mention: np.ndarray
    partner: np.ndarray
    type: np.ndarray
    subtype: np.ndarray
    label: np.ndarray
    role: np.ndarray  # arg1, arg2, or either for a symmetric relation
    inherited: np.ndarray  # from an earlier mention of the first pass's entity
    listed: Sequence[Sequence[Relation]]  # by document

    @classmethod
    def of(
        cls,
        mentions: MentionTable,
        relations: Sequence[Sequence[Relation]],
        symmetric: Callable[[str], bool],
        entity: np.ndarray | None = None,
    ) -> "RelationTable":
        """With `entity`, mentions inherit the relations of their entity's earlier mentions."""
        own: dict[int, set[Edge]] = {}
        for rows, listed in zip(mentions.rows(), relations, strict=True):
            row_of = {mentions.mentions[row].id: row for row in rows} if listed else {}
            for relation in listed:
                arg1, arg2 = row_of[relation.arg1], row_of[relation.arg2]
                roles = ("either", "either") if symmetric(relation.label) else ("arg1", "arg2")
                names = relation.type, relation.subtype or "", relation.label
                if arg1 != arg2:
                    own.setdefault(arg1, set()).add((arg2, *names, roles[0]))
                    own.setdefault(arg2, set()).add((arg1, *names, roles[1]))
        edges = {
            row: sorted(found, key=lambda e: (abs(e[0] - row), e))[:MOST_RELATIONS]
            for row, found in own.items()
        }
        table = [(row, *edge, False) for row, found in edges.items() for edge in found]
        if entity is not None and edges:
            table += _inherited(edges, entity.tolist())
        columns: list[Any] = list(zip(*sorted(table), strict=True)) or [()] * 7
        type_, subtype, label, role = map(mentions.vocabulary.encode, columns[2:6])
        mention, partner = (np.array(column, np.int64) for column in columns[:2])
        return cls(
            mention, partner, type_, subtype, label, role, np.array(columns[6], bool), relations
        )


def _inherited(edges: dict[int, list[Edge]], entity: list[int]) -> list[Any]:
    known: dict[int, dict[tuple[int, str, str], Edge]] = {}
    table: list[Any] = []
    for row, first in enumerate(entity):
        if row in edges or first in known:
            own = {(entity[edge[0]], *edge[3:]): edge for edge in edges.get(row, ())}
            earlier = {fact: e for fact, e in known.get(first, {}).items() if fact not in own}
            table += [(row, *edge, True) for edge in earlier.values()]
            known[first] = dict(list((earlier | own).items())[-MOST_INHERITED:])
    return table


@dataclass(eq=False)
class Join(Memo):
    """One row for each pair and each choice of a relation on the sides that are joined."""

    pairs: "PairTable"
    relations: RelationTable
    pair: np.ndarray  # the row in `pairs`, ascending
    relation: dict[str, np.ndarray]  # by side: the row in `relations`
    memo: dict[Any, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, pairs: "PairTable", sides: frozenset[str]) -> "Join":
        relations = pairs.relations or RelationTable.of(
            pairs.mentions, [[] for _ in pairs.mentions.documents], bool
        )
        pair = np.arange(len(pairs))
        chosen: dict[str, np.ndarray] = {}
        for side in sorted(sides):
            # What an anaphor inherits rests on the very link that is in question.
            usable = np.flatnonzero(~relations.inherited | (side == "antecedent"))
            edges = bounds(relations.mention[usable], len(pairs.mentions))
            owners = pairs.owners(side)[pair]
            counts = np.diff(edges)[owners]
            chosen = {name: np.repeat(rows, counts) for name, rows in chosen.items()}
            chosen[side] = usable[ranges(edges[owners], counts)]
            pair = np.repeat(pair, counts)
        if len(sides) == 2:
            # Two mentions related to each other are not the paper's four-mention structure.
            keep = relations.partner[chosen["anaphor"]] != pairs.antecedent[pair]
            keep &= relations.partner[chosen["antecedent"]] != pairs.anaphor[pair]
            pair, chosen = pair[keep], {side: rows[keep] for side, rows in chosen.items()}
        return cls(pairs, relations, pair, chosen)

    def __len__(self) -> int:
        return len(self.pair)

    @property
    def mentions(self) -> MentionTable:
        return self.pairs.mentions

    def owners(self, owner: str) -> np.ndarray:
        if owner not in self.memo:
            side, _, partner = owner.partition(".")
            self.memo[owner] = (
                self.relations.partner[self.relation[side]]
                if partner
                else self.pairs.owners(side)[self.pair]
            )
        owners: np.ndarray = self.memo[owner]
        return owners

    def column(self, name: str) -> np.ndarray:
        attribute = ATTRIBUTES[name]
        if attribute.owner:
            return self.mentions.derive(attribute.compute)[self.owners(attribute.owner)]
        if not attribute.joins:
            return self.pairs.column(name)[self.pair]
        column: np.ndarray = self.derive(attribute.compute)
        return column

    def both(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """A column of the relation table, for the antecedent's relation and the anaphor's."""
        column = getattr(self.relations, name)
        return column[self.relation["antecedent"]], column[self.relation["anaphor"]]
