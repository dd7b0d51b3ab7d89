"""rcm's own JSON lines: one document a line, with all that a result holds."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from rcm_rules.core.document import (
    KINDS,
    MARKUPS,
    Chains,
    Document,
    Entity,
    GlobalLink,
    Link,
    Mention,
    Reason,
    Record,
    Relation,
    Turn,
)
from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.core.zeros import zero_id
from rcm_rules.formats import jsonfields as fields
from rcm_rules.formats.losses import CONTENTS
from rcm_rules.formats.source import Result, Source
from rcm_rules.formats.words import sentence_ranges

HOLDS = CONTENTS.keys()

DOCUMENT_KEYS = {"id", "text", "tokens", "mentions", "relations", "zeros"}
_MENTION_KEYS = {"id", "start", "end", "head", "kind", "type", "stands_for", "entity", "rejected"}
# Without an antecedent, a key such as "score" is the user's own.
_LINKED_MENTION_KEYS = _MENTION_KEYS | set(Link._fields)
_RELATION_KEYS = {"type", "subtype", "arg1", "arg2"}
_ENTITY_KEYS = set(Entity._fields)
_TURN_KEYS = {"start", "end", "speaker", "addressee"}
_ZERO_KEYS = {"start", "end", "antecedent", "rejected"}
_LINKED_ZERO_KEYS = _ZERO_KEYS | set(Link._fields)


def read(source: Source) -> Iterator[Result]:
    return fields.read_objects(source, from_dict)


def write(records: Iterable[Record], stream: TextIO, losses: Counter[str]) -> None:
    for record in records:
        stream.write(fields.line(to_dict(record)))


def to_dict(record: Record) -> dict[str, Any]:
    document, chains = record.document, record.chains
    data: dict[str, Any] = {"id": document.id, "text": document.text}
    if document.markup:
        data["markup"] = document.markup
    if document.turns:
        data["turns"] = list(map(_turn_dict, document.turns))
    if (tokens := document.tokens) is not None and document.own_tokens:
        data["tokens"] = [
            [[tokens.start[i], tokens.end[i]] for i in words] for words in sentence_ranges(tokens)
        ]
    if document.mentions is not None:
        data["mentions"] = [_mention_dict(mention, chains) for mention in document.mentions]
    if document.relations is not None:
        data["relations"] = list(map(_relation_dict, document.relations))
    if document.zeros is not None or chains.zeros:
        data["zeros"] = _zero_dicts(document, chains)
    if chains.entities or (document.mentions == [] and "entities" not in document.extra):
        data["entities"] = list(map(_entity_dict, chains.entities))
    return data | fields.others(document.extra, data.keys() | DOCUMENT_KEYS)


def _entity_dict(entity: Entity) -> dict[str, Any]:
    id, name, type, aliases = entity[:4]
    data: dict[str, Any] = {"id": id, "name": name, "type": type, "aliases": list(aliases)}
    if entity.known_id:
        data["known_id"] = entity.known_id
    if entity.members:
        data["members"] = list(entity.members)
    if entity.global_id:
        data["global_id"] = entity.global_id
    if entity.global_links:
        data["global_links"] = list(map(global_link_dict, entity.global_links))
    return data


def global_link_dict(link: GlobalLink) -> dict[str, Any]:
    rules = [rule._asdict() for rule in link.rules]
    return link._asdict() | {"because": list(link.because), "rules": rules}


def _turn_dict(turn: Turn) -> dict[str, Any]:
    data = {"start": turn.start, "end": turn.end, "speaker": turn.speaker}
    return data | {"addressee": turn.addressee} if turn.addressee else data


def _mention_dict(mention: Mention, chains: Chains) -> dict[str, Any]:
    id = mention.id
    data: dict[str, Any] = {"id": id, "start": mention.start, "end": mention.end}
    if mention.head is not None:
        data["head"] = list(mention.head)
    if mention.kind is not None:
        data["kind"] = mention.kind
    if mention.type is not None:
        data["type"] = mention.type
    if mention.stands_for is not None:
        data["stands_for"] = mention.stands_for
    if id in chains.entity:
        data["entity"] = chains.entity[id]
    _add_links(data, id, chains)
    if mention.extra:
        data |= fields.others(mention.extra, data.keys() | _MENTION_KEYS)
    return data


def _add_links(data: dict[str, Any], id: str, chains: Chains) -> None:
    if id in chains.links:
        data |= _link_dict(chains.links[id])
    if id in chains.rejected:
        data["rejected"] = _link_dict(chains.rejected[id])
    if id in chains.merges:
        data["merges"] = list(map(_link_dict, chains.merges[id]))


def _link_dict(link: Link) -> dict[str, Any]:
    antecedent, before, after, reasons, because = link
    rules = [{"rule": r.rule, "verdict": r.verdict, "weight": r.weight} for r in reasons]
    data = {"antecedent": antecedent, "first_pass_score": before, "score": after, "rules": rules}
    return data | {"because": list(because)} if because else data


def _relation_dict(relation: Relation) -> dict[str, Any]:
    data = {"type": relation.type}
    if relation.subtype is not None:
        data["subtype"] = relation.subtype
    data["arg1"], data["arg2"] = relation.arg1, relation.arg2
    return data | fields.others(relation.extra, _RELATION_KEYS) if relation.extra else data


def _zero_dicts(document: Document, chains: Chains) -> list[dict[str, Any]]:
    """A zero has no `extra`, so its unknown keys wait in the document's, under "zeros"."""
    extras = {(item["start"], item["end"]): item for item in document.extra.get("zeros", ())}
    zeros = []
    for span in dict.fromkeys([*(document.zeros or ()), *chains.zeros]):
        data: dict[str, Any] = {"start": span[0], "end": span[1]}
        if span in chains.zeros:
            data["antecedent"] = chains.zeros[span]
        _add_links(data, zero_id(span), chains)
        zeros.append(data | fields.others(extras.get(span, {}), data.keys() | _ZERO_KEYS))
    return zeros


def from_dict(data: Any, default_id: str = "document") -> Record:
    """The record that a JSON object stands for. Raises RcmError if anything in it is wrong."""
    owner = "the document"
    fields.typed(data, dict, "a document")
    text = fields.string(data, "text", owner)
    document = Document(fields.name(data, "id", owner) or default_id, text)
    document.extra = fields.others(data, DOCUMENT_KEYS)
    chains = Chains()
    # A key of another value or shape is the user's own.
    if data.get("markup") in MARKUPS:
        document.markup = document.extra.pop("markup")
    if _lists(data.get("turns"), {"start", "end", "speaker"}, _TURN_KEYS):
        document.turns = [_turn(item, text) for item in document.extra.pop("turns")]
    if sentences := fields.optional(data, "tokens", list, owner):
        document.tokens, document.own_tokens = fields.tokens(sentences, text), True
    if (items := _objects(data, "mentions")) is not None:
        document.mentions = _mentions(items, text, chains)
    ids = {mention.id for mention in document.mentions or ()}
    if (items := _objects(data, "relations")) is not None:
        document.relations = [_relation(r, n, ids) for n, r in enumerate(items, 1)]
    if (items := _objects(data, "zeros")) is not None:
        document.zeros = [_zero(zero, text, ids, chains) for zero in items]
        if extras := list(_zero_extras(items)):
            document.extra["zeros"] = extras
    merges = [(id, link) for id, links in chains.merges.items() for link in links]
    for anaphor, link in [*chains.links.items(), *chains.rejected.items(), *merges]:
        if link.antecedent not in ids:
            _refer(link.antecedent, ids, f'the antecedent of mention "{anaphor}"')
    if _lists(data.get("entities"), {"id", "name"}, _ENTITY_KEYS):
        chains.entities = [_entity(item) for item in document.extra.pop("entities")]
    return Record(document, chains)


def _objects(data: dict[str, Any], key: str, owner: str = "the document") -> list[Any] | None:
    items: list[Any] | None = fields.optional(data, key, list, owner)
    for item in items or ():
        if type(item) is not dict:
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
        if "rejected" in item and (rejected := fields.optional(item, "rejected", dict, owner)):
            chains.rejected[id] = _link(rejected, owner)
        # A key of another shape is the user's own.
        if item.get("merges") and _lists(item["merges"], {"antecedent"}, set(Link._fields)):
            chains.merges[id] = [_link(link, owner) for link in mentions[id].extra.pop("merges")]
    return list(mentions.values())


def _mention(item: dict[str, Any], id: str, text: str, owner: str) -> Mention:
    mention = Mention(id, *_span(item, text, owner))
    known = _MENTION_KEYS if item.get("antecedent") is None else _LINKED_MENTION_KEYS
    if not known.issuperset(item):
        mention.extra = fields.others(item, known)
    if "type" in item:
        mention.type = fields.optional(item, "type", str, owner)
    if "stands_for" in item:
        mention.stands_for = fields.optional(item, "stands_for", str, owner)
    if "kind" in item:
        mention.kind = fields.optional(item, "kind", str, owner)
    if mention.kind is not None and mention.kind not in KINDS:
        hint = did_you_mean(mention.kind.lower(), KINDS) or f"choose from {', '.join(KINDS)}"
        raise RcmError(Diagnostic(f'{owner} has the unknown kind "{mention.kind}"', hint=hint))
    if item.get("head") is not None:
        mention.head = start, end = fields.span(item["head"], text, f"the head of {owner}")
        if start < mention.start or end > mention.end:
            raise RcmError(f"the head of {owner}, at {start}-{end}, lies outside the mention")
    return mention


def _reasons(item: dict[str, Any], owner: str) -> tuple[Reason, ...]:
    reasons = [
        Reason(
            fields.string(rule, "rule", f"a rule of {owner}"),
            fields.string(rule, "verdict", f"a rule of {owner}"),
            fields.number(rule, "weight", owner, -math.inf, math.inf),
        )
        for rule in _objects(item, "rules", owner) or ()
    ]
    return tuple(reasons)


def _link(item: dict[str, Any], owner: str) -> Link:
    because = fields.optional(item, "because", list, owner) or ()
    return Link(
        fields.name(item, "antecedent", owner) or "",
        fields.number(item, "first_pass_score", owner, 0, 1),
        fields.number(item, "score", owner, 0, 1),
        _reasons(item, owner),
        tuple(fields.typed(words, str, f'"because" of {owner}') for words in because),
    )


def _relation(item: dict[str, Any], number: int, ids: set[str]) -> Relation:
    owner = f"relation {number}"
    type = fields.string(item, "type", owner)
    one, other = fields.name(item, "arg1", owner) or "", fields.name(item, "arg2", owner) or ""
    if one not in ids or other not in ids:
        for key in ("arg1", "arg2"):
            _refer(fields.name(item, key, owner), ids, f'"{key}" of {owner}')
    relation = Relation(type, one, other, fields.optional(item, "subtype", str, owner))
    if not _RELATION_KEYS.issuperset(item):
        relation.extra = fields.others(item, _RELATION_KEYS)
    return relation


def _zero(item: dict[str, Any], text: str, ids: set[str], chains: Chains) -> tuple[int, int]:
    span = _span(item, text, "a zero")
    if "antecedent" in item:
        target = fields.name(item, "antecedent", "a zero")
        chains.zeros[span] = target and _refer(target, ids, "the antecedent of a zero")
        if target and item.keys() & (_LINKED_ZERO_KEYS - _ZERO_KEYS):
            chains.links[zero_id(span)] = _link(item, "a zero")
    if rejected := fields.optional(item, "rejected", dict, "a zero"):
        chains.rejected[zero_id(span)] = _link(rejected, "a zero")
    return span


def _zero_extras(items: list[Any]) -> Iterator[dict[str, Any]]:
    for item in items:
        known = _ZERO_KEYS if item.get("antecedent") is None else _LINKED_ZERO_KEYS
        if not known.issuperset(item):
            yield fields.others(item, known - {"start", "end"})


def _lists(value: Any, required: set[str], allowed: set[str]) -> bool:
    """Tweets and name taggers have an "entities" key of their own, which passes through."""
    return isinstance(value, list) and all(
        isinstance(item, dict) and required <= item.keys() <= allowed for item in value
    )


def _turn(item: dict[str, Any], text: str) -> Turn:
    people = (fields.name(item, key, "a turn") or "" for key in ("speaker", "addressee"))
    return Turn(*_span(item, text, "a turn"), next(people), next(people))


def _entity(item: dict[str, Any]) -> Entity:
    owner = "an entity"
    aliases = fields.optional(item, "aliases", list, owner) or ()
    return Entity(
        fields.name(item, "id", owner) or "",
        fields.optional(item, "name", str, owner) or "",
        fields.optional(item, "type", str, owner),
        tuple(fields.typed(alias, str, "an alias") for alias in aliases),
        fields.name(item, "known_id", owner),
        fields.name(item, "global_id", owner),
        tuple(map(global_link, _objects(item, "global_links", owner) or ())),
        tuple(
            fields.typed(id, str, "a member")
            for id in fields.optional(item, "members", list, owner) or ()
        ),
    )


def global_link(item: dict[str, Any]) -> GlobalLink:
    owner = "a global link"
    because = fields.optional(item, "because", list, owner) or ()
    return GlobalLink(
        fields.name(item, "document", owner) or "",
        fields.name(item, "entity", owner) or "",
        fields.number(item, "score", owner, 0, 1) or 0.0,
        tuple(fields.typed(words, str, "a ground") for words in because),
        _reasons(item, owner),
    )
