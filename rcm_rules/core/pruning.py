"""Taking mentions out of a record, and with them all that refers to them."""

from collections.abc import Set
from dataclasses import replace

from rcm_rules.core.document import Record


def without(record: Record, gone: Set[str]) -> Record:
    """`gone` holds the ids of the mentions to leave out."""
    document, chains = record.document, record.chains
    entity = {id: name for id, name in chains.entity.items() if id not in gone}
    links, rejected = (
        {id: link for id, link in made.items() if gone.isdisjoint((id, link.antecedent))}
        for made in (chains.links, chains.rejected)
    )
    merges = {
        id: kept
        for id, made in chains.merges.items()
        if id not in gone and (kept := [link for link in made if link.antecedent not in gone])
    }
    names = set(entity.values())
    entities = [
        e._replace(members=tuple(id for id in e.members if id in names))
        for e in chains.entities
        if e.id in names
    ]
    zeros = {span: None if id in gone else id for span, id in chains.zeros.items()}
    mentions, relations = document.mentions, document.relations
    return replace(
        record,
        document=replace(
            document,
            mentions=mentions and [m for m in mentions if m.id not in gone],
            relations=relations and [r for r in relations if gone.isdisjoint((r.arg1, r.arg2))],
        ),
        chains=replace(
            chains,
            entity=entity,
            links=links,
            rejected=rejected,
            merges=merges,
            entities=entities,
            zeros=zeros,
        ),
    )
