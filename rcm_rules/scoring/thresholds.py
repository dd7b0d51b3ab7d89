"""What a response would be if it kept only its surer links."""

from rcm_rules.core.document import Chains, Record


def keep_links(record: Record, threshold: float) -> Record:
    """The record without the links that score under the threshold. An unscored link stays."""
    chains = record.chains
    entity: dict[str, str] = {}
    latest: dict[str, str] = {}  # by the old entity: the new one of its last mention
    for mention in sorted(record.document.mentions or (), key=lambda m: (m.start, -m.end)):
        if (old := chains.entity.get(mention.id)) is None:
            continue
        new = latest.get(old, mention.id)
        if link := chains.links.get(mention.id):
            weak = link.score is not None and link.score < threshold
            new = mention.id if weak else entity.get(link.antecedent, new)
        entity[mention.id] = latest[old] = new
    return Record(record.document, Chains(entity, zeros=chains.zeros))
