"""rcm's own JSON lines: one document a line, with all that a result holds."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from rcm_rules.document import (
    KINDS,
    Chains,
    Document,
    Entity,
    Link,
    Mention,
    Reason,
    Record,
    Relation,
)
from rcm_rules.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.formats import jsonfields as fields
from rcm_rules.formats.losses import CONTENTS
from rcm_rules.formats.source import Result, Source
from rcm_rules.formats.words import sentence_ranges

HOLDS = CONTENTS.keys()

DOCUMENT_KEYS = {"id", "text", "tokens", "mentions", "relations", "zeros"}
_MENTION_KEYS = {"id", "start", "end", "head", "kind", "type", "stands_for", "entity", "rejected"}
_MENTION_KEYS.update(Link._fields)
_RELATION_KEYS = {"type", "subtype", "arg1", "arg2"}


class OwnTokens:
    """The layout of a document whose tokens belong in JSON output, being the user's own."""


def read(source: Source) -> Iterator[Result]:
    return fields.read_objects(source, from_dict)


def write(records: Iterable[Record], stream: TextIO, losses: Counter[str]) -> None:
    for record in records:
        stream.write(fields.line(to_dict(record)))


def to_dict(record: Record) -> dict[str, Any]:
    document, chains = record.document, record.chains
    data: dict[str, Any] = {"id": document.id, "text": document.text}
    if (tokens := document.tokens) is not None and isinstance(document.layout, OwnTokens):
        data["tokens"] = [
            [[tokens.start[i], tokens.end[i]] for i in words] for words in sentence_ranges(tokens)
        ]
    if document.mentions is not None:
        data["mentions"] = [_mention_dict(mention, chains) for mention in document.mentions]
    if document.relations is not None:
        data["relations"] = [
            _filled(type=r.type, subtype=r.subtype, arg1=r.arg1, arg2=r.arg2)
            | fields.others(r.extra, _RELATION_KEYS)
            for r in document.relations
        ]
    if document.zeros is not None or chains.zeros:
        data["zeros"] = [
            {"start": span[0], "end": span[1]}
            | ({"antecedent": chains.zeros[span]} if span in chains.zeros else {})
            for span in dict.fromkeys([*(document.zeros or ()), *chains.zeros])
        ]
    if chains.entities or (document.mentions == [] and "entities" not in document.extra):
        data["entities"] = [
            {"id": e.id, "name": e.name, "type": e.type, "aliases": list(e.aliases)}
            | _filled(known_id=e.known_id)
            for e in chains.entities
        ]
    return data | fields.others(document.extra, data)


def _mention_dict(mention: Mention, chains: Chains) -> dict[str, Any]:
    data = _filled(
        id=mention.id,
        start=mention.start,
        end=mention.end,
        head=mention.head and list(mention.head),
        kind=mention.kind,
        type=mention.type,
        stands_for=mention.stands_for,
        entity=chains.entity.get(mention.id),
    )
    if link := chains.links.get(mention.id):
        data |= _link_dict(link)
    if link := chains.rejected.get(mention.id):
        data["rejected"] = _link_dict(link)
    return data | fields.others(mention.extra, _MENTION_KEYS)


def _link_dict(link: Link) -> dict[str, Any]:
    return link._asdict() | {"rules": [reason._asdict() for reason in link.rules]}


def _filled(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def from_dict(data: Any, default_id: str = "document") -> Record:
    """The record that a JSON object stands for. Raises RcmError if anything in it is wrong."""
    owner = "the document"
    fields.typed(data, dict, "a document")
    text = fields.typed(fields.required(data, "text", owner), str, '"text"')
    document = Document(fields.name(data, "id", owner) or default_id, text)
    document.extra = fields.others(data, DOCUMENT_KEYS)
    chains = Chains()
    if sentences := fields.optional(data, "tokens", list, owner):
        document.tokens, document.layout = fields.tokens(sentences, text), OwnTokens()
    if (items := _objects(data, "mentions")) is not None:
        document.mentions = _mentions(items, text, chains)
    ids = {mention.id for mention in document.mentions or ()}
    for anaphor, link in [*chains.links.items(), *chains.rejected.items()]:
        _refer(link.antecedent, ids, f'the antecedent of mention "{anaphor}"')
    if (items := _objects(data, "relations")) is not None:
        document.relations = [_relation(r, f"relation {n}", ids) for n, r in enumerate(items, 1)]
    if (items := _objects(data, "zeros")) is not None:
        document.zeros = [_zero(zero, text, ids, chains) for zero in items]
    if _lists_our_entities(data.get("entities")):
        chains.entities = [_entity(item) for item in document.extra.pop("entities")]
    return Record(document, chains)


def _objects(data: dict[str, Any], key: str, owner: str = "the document") -> list[Any] | None:
    items: list[Any] | None = fields.optional(data, key, list, owner)
    for item in items or ():
        fields.typed(item, dict, f'each of "{key}"')
    return items


def _span(item: dict[str, Any], text: str, owner: str) -> tuple[int, int]:
    start, end = item.get("start"), item.get("end")
    if type(start) is int and type(end) is int and 0 <= start < end <= len(text):
        return start, end
    return fields.span([fields.required(item, key, owner) for key in ("start", "end")], text, owner)


def _refer(target: str | None, ids: set[str], what: str) -> str:
    if target is None or target not in ids:
        raise RcmError(f"{what} is {fields.shown(target)}, which is no mention's id")
    return target


def _mentions(items: list[Any], text: str, chains: Chains) -> list[Mention]:
    mentions: dict[str, Mention] = {}
    for index, item in enumerate(items):
        id = fields.name(item, "id", "a mention") or f"m{index}"
        owner = f'mention "{id}"'
        if id in mentions:
            raise RcmError(f'two mentions have the id "{id}"')
        mentions[id] = _mention(item, id, text, owner)
        if entity := fields.name(item, "entity", owner):
            chains.entity[id] = entity
        if item.get("antecedent") is not None:
            chains.links[id] = _link(item, owner)
        if rejected := fields.optional(item, "rejected", dict, owner):
            chains.rejected[id] = _link(rejected, owner)
    return list(mentions.values())


def _mention(item: dict[str, Any], id: str, text: str, owner: str) -> Mention:
    mention = Mention(id, *_span(item, text, owner), extra=fields.others(item, _MENTION_KEYS))
    mention.type = fields.optional(item, "type", str, owner)
    mention.stands_for = fields.optional(item, "stands_for", str, owner)
    mention.kind = fields.optional(item, "kind", str, owner)
    if mention.kind is not None and mention.kind not in KINDS:
        hint = did_you_mean(mention.kind.lower(), KINDS) or f"choose from {', '.join(KINDS)}"
        raise RcmError(Diagnostic(f'{owner} has the unknown kind "{mention.kind}"', hint=hint))
    if item.get("head") is not None:
        mention.head = start, end = fields.span(item["head"], text, f"the head of {owner}")
        if start < mention.start or end > mention.end:
            raise RcmError(f"the head of {owner}, at {start}-{end}, lies outside the mention")
    return mention


def _link(item: dict[str, Any], owner: str) -> Link:
    reasons = [
        Reason(
            fields.typed(fields.required(rule, "rule", f"a rule of {owner}"), str, '"rule"'),
            fields.typed(fields.required(rule, "verdict", f"a rule of {owner}"), str, '"verdict"'),
            fields.number(rule, "weight", owner, -math.inf, math.inf),
        )
        for rule in _objects(item, "rules", owner) or ()
    ]
    return Link(
        fields.name(item, "antecedent", owner) or "",
        fields.number(item, "first_pass_score", owner, 0, 1),
        fields.number(item, "score", owner, 0, 1),
        tuple(reasons),
    )


def _relation(item: dict[str, Any], owner: str, ids: set[str]) -> Relation:
    return Relation(
        fields.typed(fields.required(item, "type", owner), str, f'"type" of {owner}'),
        _refer(fields.name(item, "arg1", owner), ids, f'"arg1" of {owner}'),
        _refer(fields.name(item, "arg2", owner), ids, f'"arg2" of {owner}'),
        fields.optional(item, "subtype", str, owner),
        fields.others(item, _RELATION_KEYS),
    )


def _zero(item: dict[str, Any], text: str, ids: set[str], chains: Chains) -> tuple[int, int]:
    span = _span(item, text, "a zero")
    if "antecedent" in item:
        target = fields.name(item, "antecedent", "a zero")
        chains.zeros[span] = target and _refer(target, ids, "the antecedent of a zero")
    return span


def _lists_our_entities(value: Any) -> bool:
    """Tweets and name taggers have an "entities" key of their own, which passes through."""
    return isinstance(value, list) and all(
        isinstance(item, dict) and item.keys() >= {"id", "name"} for item in value
    )


def _entity(item: dict[str, Any]) -> Entity:
    owner = "an entity"
    aliases = fields.optional(item, "aliases", list, owner) or ()
    return Entity(
        fields.name(item, "id", owner) or "",
        fields.optional(item, "name", str, owner) or "",
        fields.optional(item, "type", str, owner),
        tuple(fields.typed(alias, str, "an alias") for alias in aliases),
        fields.name(item, "known_id", owner),
    )
