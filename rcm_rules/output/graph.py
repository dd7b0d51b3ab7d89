"""A linked collection as a graph: one node for each global id."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from rcm_rules.collection.profiles import is_named
from rcm_rules.core.document import Entity, GlobalLink, Record
from rcm_rules.core.entity_types import category
from rcm_rules.core.extras import require
from rcm_rules.engine.names import name_parts
from rcm_rules.engine.naming import group
from rcm_rules.output.triples import node_id, to_dict, triples
from rcm_rules.output.trust import predicates

if TYPE_CHECKING:
    import networkx


class Appearance(NamedTuple):
    """A node in one document."""

    document: str
    entity: Entity
    named: bool
    mentions: int

    @property
    def links(self) -> tuple[GlobalLink, ...]:
        return self.entity.global_links


class GraphNode(NamedTuple):
    id: str
    name: str
    type: str | None
    aliases: tuple[str, ...]
    known_id: str | None
    appearances: list[Appearance]

    @classmethod
    def of(cls, id: str, appearances: list[Appearance]) -> "GraphNode":
        entities = [a.entity for a in appearances if a.named] or [a.entity for a in appearances]
        name = _usual_name(Counter(entity.name for entity in entities))
        names = {its for e in entities for its in (e.name, *e.aliases)}
        types = Counter(entity.type for entity in entities if entity.type)
        type = min(types, key=lambda type: (-types[type], type), default=None)
        known = min(filter(None, (entity.known_id for entity in entities)), default=None)
        ordered = sorted(appearances, key=lambda a: (a.document, a.entity.id))
        return cls(id, name, type, tuple(sorted(names - {name})), known, ordered)

    @property
    def documents(self) -> list[str]:
        return list(dict.fromkeys(appearance.document for appearance in self.appearances))

    def to_dict(self) -> dict[str, Any]:
        """Flat, with the aliases separated by |."""
        return {
            "id": self.id,
            "name": self.name,
            "type": self.type,
            "aliases": "|".join(alias.replace("|", " ") for alias in self.aliases),
            "known_id": self.known_id,
            "documents": len(self.documents),
            "mentions": sum(appearance.mentions for appearance in self.appearances),
        }


class GraphEdge(NamedTuple):
    subject: str
    predicate: str
    object: str
    statements: list[dict[str, Any]]  # flat triples, one for each document, the best first

    def to_dict(self) -> dict[str, Any]:
        """Documents copy each other, so the score is their best and not their sum."""
        best = self.statements[0]
        shown = ("subject", "object", "predicate", "score", "document", "evidence")
        documents = len({statement["document"] for statement in self.statements})
        return {field: best[field] for field in shown} | {"documents": documents}


@dataclass
class Graph:
    """The most widely mentioned nodes come first. Nothing depends on the documents' order."""

    nodes: dict[str, GraphNode] = field(default_factory=dict)
    edges: list[GraphEdge] = field(default_factory=list)
    documents: int = 0

    @classmethod
    def of(cls, records: Iterable[Record], *, everything: bool = False) -> "Graph":
        graph, statements = cls(), []
        found: dict[str, list[Appearance]] = {}
        for record in records:
            graph.documents += 1
            members = group(record.document, record.chains.entity)
            for entity in record.chains.entities:
                mentions = members[entity.id]
                seen = Appearance(
                    record.document.id, entity, is_named(entity, mentions), len(mentions)
                )
                found.setdefault(node_id(entity, record), []).append(seen)
            for triple in triples(record, everything=everything):
                statements.append(to_dict(triple, record))
                for end in (triple.subject, triple.object):
                    if end.id not in members:  # a given mention of no entity
                        found[node_id(end, record)] = [Appearance(record.document.id, end, True, 1)]
        ends = {statement[side] for statement in statements for side in ("subject", "object")}
        nodes = [
            GraphNode.of(id, seen)
            for id, seen in found.items()
            if everything or id in ends or any(map(_is_worth_a_node, seen))
        ]
        nodes.sort(key=lambda node: (-len(node.appearances), node.name, node.id))
        graph.nodes = {node.id: node for node in nodes}
        graph.edges = _edges(statements, graph.nodes, everything)
        return graph

    def triples(self) -> list[dict[str, Any]]:
        """A flat record for each fact and document that states it."""
        return [statement for edge in self.edges for statement in edge.statements]

    def to_networkx(self) -> "networkx.MultiDiGraph":
        graph = require("networkx", "graph", "a networkx graph").MultiDiGraph()
        for node in self.nodes.values():
            graph.add_node(node.id, **_present(node.to_dict(), "id"))
        for number, edge in enumerate(self.edges):
            values = _present(edge.to_dict(), "subject", "object")
            graph.add_edge(edge.subject, edge.object, f"e{number}", **values)
        return graph


def _present(values: dict[str, Any], *without: str) -> dict[str, Any]:
    return {k: v for k, v in values.items() if v not in (None, "") and k not in without}


def _is_worth_a_node(appearance: Appearance) -> bool:
    return appearance.named and category(appearance.entity.type) != "time"


def _usual_name(times: Counter[str]) -> str:
    """The commonest, or a fuller form of it that is not much rarer."""
    ranked = sorted(times, key=lambda name: (-times[name], name.isupper(), -len(name), name))
    parts, least = name_parts(ranked[0]), times[ranked[0]] / 3
    fuller = (name for name in ranked if times[name] >= least and len(name_parts(name)) > 1)
    return next(fuller, ranked[0]) if len(parts) == 1 else ranked[0]


def _edges(
    statements: list[dict[str, Any]], nodes: dict[str, GraphNode], loops: bool
) -> list[GraphEdge]:
    facts: dict[tuple[str, str, str], list[dict[str, Any]]] = {}
    statements.sort(key=lambda s: (-s["score"], s["document"], s["start"], s["evidence"]))
    for statement in statements:
        ends = [statement["subject"], statement["object"]]
        if predicates().is_symmetric(statement["predicate"]):
            ends.sort()
        for side, id in zip(("subject", "object"), ends, strict=True):
            node = nodes[id]
            statement |= {side: id, f"{side}_name": node.name, f"{side}_type": node.type}
            statement[f"{side}_known_id"] = node.known_id
        if loops or ends[0] != ends[1]:
            facts.setdefault((ends[0], statement["predicate"], ends[1]), []).append(statement)
    order = sorted(facts, key=lambda f: (nodes[f[0]].name, f[1], nodes[f[2]].name, f))
    return [GraphEdge(*fact, facts[fact]) for fact in order]
