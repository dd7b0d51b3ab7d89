"""Facts about entities rather than mentions, each with a score and its evidence."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rcm_rules.collection.profiles import is_named
from rcm_rules.core.document import Entity, Mention, Record, Relation, Span
from rcm_rules.engine.naming import describe, entities_of, group, words
from rcm_rules.output.ends import End, are_fit
from rcm_rules.output.trust import MIN_SCORE, VAGUE, name_scores, predicates

_REACH = 250  # characters of evidence on either side of the two mentions
_BREAK = re.compile(r"(?:(?<=[a-z]{3})|(?<=[\d)\"”]))[.!?][\"”']?\s+(?=[\"“]?[A-Z])|\n|[。！？]")


class Triple(NamedTuple):
    subject: Entity
    relation: str  # the tagger's label, "TYPE" or "TYPE/Subtype"
    object: Entity
    support: list[tuple[Mention, Mention]]  # the subject's and the object's mention, each time
    predicate: str = ""  # the fact's plain name, such as WORKS_FOR, or else the label
    score: float = 1.0
    rule: str | None = None  # the one that found the first of `support`, which scores best


def triples(record: Record, *, everything: bool = False) -> list[Triple]:
    """One for each predicate and pair of entities, in the order of the text.

    Both ends are named, and the fact is probably true. `everything` adds all other relations.
    """
    document = record.document
    if not document.relations:
        return []
    found: dict[tuple[Entity, str, Entity], list[Triple]] = {}
    for triple in _statements(record, everything):
        fact = triple.subject, triple.predicate, triple.object
        if fact not in found and fact[::-1] in found and predicates().is_symmetric(fact[1]):
            fact = fact[::-1]
            triple = triple._replace(subject=fact[0], object=fact[2])
            triple.support[0] = triple.support[0][::-1]
        found.setdefault(fact, []).append(triple)
    kept = []
    for statements in found.values():
        statements.sort(key=lambda triple: -triple.score)
        pairs = {(a.id, b.id): (a, b) for triple in statements for a, b in triple.support}
        kept.append(statements[0]._replace(support=list(pairs.values())))
    return kept if everything else _most_specific(kept)


def _statements(record: Record, everything: bool) -> Iterator[Triple]:
    """A triple for each relation between two mentions."""
    document, entity_of = record.document, record.chains.entity
    mentions = {mention.id: mention for mention in document.mentions or ()}
    entities, members = entities_of(record), group(document, entity_of)
    sure = name_scores(record, entities, members)

    def end(id: str) -> End:
        if id not in entity_of:
            return End(describe(document, {id: id})[0], mentions[id], [mentions[id]])
        return End(entities[entity_of[id]], mentions[id], members[entity_of[id]])

    def place(relation: Relation) -> tuple[int, int, str]:
        return mentions[relation.arg1].start, mentions[relation.arg2].start, relation.label

    for relation in sorted(document.relations or (), key=place):
        predicate = predicates().of(relation)
        if not (everything or predicate.specific):
            continue
        one, other = end(relation.arg1), end(relation.arg2)
        score = predicate.reliability * sure.get(relation.arg1, 1) * sure.get(relation.arg2, 1)
        is_sound = _are_named(one, other) and (
            not predicate.ends or are_fit(document, one, other, predicate.ends)
        )
        score = min(score, VAGUE) if predicate.ends and not is_sound else score
        if everything or (is_sound and score >= MIN_SCORE):
            fact = one.entity, relation.label, other.entity, [(one.mention, other.mention)]
            yield Triple(*fact, predicate.name, round(score, 3), predicate.rule)


def _are_named(one: End, other: End) -> bool:
    return one.entity != other.entity and all(is_named(e.entity, e.mentions) for e in (one, other))


def _most_specific(found: Sequence[Triple]) -> list[Triple]:
    """Of "founded" and "works for" on the same two mentions, only the first was said."""
    stated = {(t.predicate, frozenset(m.id for m in pair)) for t in found for pair in t.support}

    def is_implied(triple: Triple, pair: tuple[Mention, Mention]) -> bool:
        ids = frozenset(mention.id for mention in pair)
        return any((name, ids) in stated for name in predicates().narrower(triple.predicate))

    return [t for t in found if not all(is_implied(t, pair) for pair in t.support)]


def node_id(entity: Entity, record: Record) -> str:
    """An id that no entity of another document has, unless the two were linked."""
    return entity.global_id or f"{record.document.id}#{entity.id}"


FIELDS = (
    *("subject", "subject_name", "subject_type", "subject_known_id", "predicate"),
    *("object", "object_name", "object_type", "object_known_id", "score"),
    *("relation", "rule", "document", "start", "end", "evidence"),
)


def to_dict(triple: Triple, record: Record) -> dict[str, Any]:
    """A flat record with FIELDS. The evidence is the sentence from `start` to `end`."""
    subject, object = (
        (node_id(entity, record), entity.name, entity.type, entity.known_id)
        for entity in (triple.subject, triple.object)
    )
    span = _sentence(record.document.text, triple.support[0])
    source = triple.relation, triple.rule, record.document.id, *span, words(record.document, span)
    values = (*subject, triple.predicate, *object, triple.score, *source)
    return dict(zip(FIELDS, values, strict=True))


def _sentence(text: str, pair: tuple[Mention, Mention]) -> Span:
    start, end = min(m.start for m in pair), max(m.end for m in pair)
    low, high = max(start - _REACH, 0), min(end + _REACH, len(text))
    before = [
        found.end() for found in _BREAK.finditer(text, low, start + 2) if found.end() <= start
    ]
    after = _BREAK.search(text, end, high)
    start, end = before[-1] if before else low, after.end() if after else high
    sentence = text[start:end]
    return end - len(sentence.lstrip()), start + len(sentence.rstrip())
