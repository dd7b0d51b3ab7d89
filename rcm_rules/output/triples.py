"""Relations between entities rather than mentions, for knowledge graphs."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from rcm_rules.core.document import Document, Entity, Mention, Record
from rcm_rules.engine.naming import describe, entities_of


class Triple(NamedTuple):
    subject: Entity
    relation: str  # "TYPE" or "TYPE/Subtype"
    object: Entity
    support: list[tuple[Mention, Mention]]  # the subject's and the object's mention, each time


def triples(record: Record) -> list[Triple]:
    """One for each relation and pair of entities, in the order of their first support."""
    document = record.document
    if not document.relations:
        return []
    mentions = {mention.id: mention for mention in document.mentions or ()}
    entities = entities_of(record)

    def entity(mention_id: str) -> Entity:
        if mention_id in record.chains.entity:
            return entities[record.chains.entity[mention_id]]
        return describe(document, {mention_id: mention_id})[0]

    found: dict[tuple[Entity, str, Entity], Triple] = {}
    for relation in sorted(
        document.relations, key=lambda r: (mentions[r.arg1].start, mentions[r.arg2].start, r.label)
    ):
        pair = mentions[relation.arg1], mentions[relation.arg2]
        fact = entity(relation.arg1), relation.label, entity(relation.arg2)
        if fact not in found and fact[::-1] in found and _is_symmetric(relation.label):
            fact, pair = fact[::-1], pair[::-1]
        support = found.setdefault(fact, Triple(*fact, [])).support
        if pair not in support:
            support.append(pair)
    return list(found.values())


def lines(records: Iterable[Record]) -> Iterator[str]:
    """Each triple as a line of JSON."""
    for record in records:
        for triple in triples(record):
            yield json.dumps(to_dict(triple, record.document), ensure_ascii=False) + "\n"


def to_dict(triple: Triple, document: Document) -> dict[str, Any]:
    def node(entity: Entity) -> dict[str, Any]:
        return {field: getattr(entity, field) for field in ("id", "name", "type", "known_id")}

    def span(mention: Mention) -> dict[str, Any]:
        start, end = mention.start, mention.end
        return {"start": start, "end": end, "text": document.text[start:end]}

    return {
        "document": document.id,
        "subject": node(triple.subject),
        "relation": triple.relation,
        "object": node(triple.object),
        "support": [{"subject": span(a), "object": span(b)} for a, b in triple.support],
    }


@cache
def _is_symmetric(label: str) -> bool:
    from rcm_rules.relations.ontology import shipped_ontologies

    return any(ontology.is_symmetric(label) for ontology in shipped_ontologies())
