"""DyGIE and SciERC: entities and relations listed by sentence, but indexed over the document."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from rcm_rules.core.document import Mention, Record, Relation, Span, Tokens
from rcm_rules.core.errors import RcmError
from rcm_rules.formats import clusters, words
from rcm_rules.formats import jsonfields as fields
from rcm_rules.formats.losses import count_lost
from rcm_rules.formats.numbering import Found, in_text_order, numbered
from rcm_rules.formats.source import Result, Source

HOLDS = {"tokens", "types", "relations", "unknown", "document keys"}

_UNTYPED = "Mention"  # DyGIE wants a label on every span
_READ = ("ner",)


def read(source: Source) -> Iterator[Result]:
    return clusters.read(source, from_dict)


def from_dict(data: dict[str, Any], id: str) -> Record:
    sentences = fields.required(data, "sentences", "the document")
    document, tokens = clusters.tokenised(data, id, sentences, _READ)
    names, links = _labelled(data, "ner", 1, tokens), _labelled(data, "relations", 2, tokens)
    chains = clusters.layer(data, "clusters")
    if names is None and links is None and not chains:
        return Record(document)
    entity = clusters.entities(chains or [], lambda span: clusters.token_span(span, tokens))
    mentions = {span: Mention("", *span) for span in entity}
    for spans, _ in [*(names or ()), *(links or ())]:
        mentions |= {span: Mention("", *span) for span in spans if span not in mentions}
    for (span,), label in names or ():
        mentions[span].type = None if label == _UNTYPED else label
    if chains is not None:
        singletons = sorted(mentions.keys() - entity.keys())
        entity |= {span: f"s{number}" for number, span in enumerate(singletons)}
    record = numbered(document, (Found(m, entity.get(span)) for span, m in mentions.items()))
    if links is not None:
        relations = []
        for (one, other), label in links:
            type, _, subtype = label.partition(".")
            relations.append(Relation(type, mentions[one].id, mentions[other].id, subtype or None))
        document.relations = in_text_order(relations, document)
    return record


def _labelled(
    data: dict[str, Any], key: str, count: int, tokens: Tokens
) -> list[tuple[list[Span], str]] | None:
    """Rows of `count` spans and a label. Predictions go on with scores, which are not read."""
    if (sentences := clusters.layer(data, key)) is None:
        return None
    rows = []
    for sentence in sentences:
        for row in fields.typed(sentence, list, f'each sentence of "{key}"'):
            if not isinstance(row, list) or len(row) <= 2 * count:
                shape = "start, end, " * count
                raise RcmError(f'"{key}" needs rows of [{shape}label], not {fields.shown(row)}')
            spans = [clusters.token_span(row[2 * n : 2 * n + 2], tokens) for n in range(count)]
            rows.append((spans, fields.typed(row[2 * count], str, f'a label in "{key}"')))
    return rows


def write(records: Iterable[Record], stream: TextIO, losses: Counter[str]) -> None:
    for record in records:
        document = record.document
        tokens = words.tokens_for(document)
        words.count_respacing(document, " ".join(tokens.word), losses)
        placed = words.place(record, tokens, losses)
        data: dict[str, Any] = {
            "doc_key": document.id,
            "dataset": document.extra.get("dataset", "rcm"),
            "sentences": clusters.sentences(tokens, tokens.word),
        }
        if document.mentions is not None:
            data["ner"] = [[] for _ in data["sentences"]]
            for first, last, _, mention in placed:
                data["ner"][tokens.sentence[first]].append([first, last, mention.type or _UNTYPED])
        if document.relations is not None:
            data["relations"] = _relation_rows(document.relations, placed, tokens, losses)
        if record.chains.entity:
            data["clusters"] = [c for c in clusters.token_clusters(placed) if len(c) > 1]
            count_lost("unknown", record, losses)
        stream.write(fields.line(clusters.passed_through(document, data, losses, _READ)))


def _relation_rows(
    relations: list[Relation], placed: list[words.Placed], tokens: Tokens, losses: Counter[str]
) -> list[list[Any]]:
    rows: list[list[Any]] = [[] for _ in words.sentence_ranges(tokens)]
    by_id = {item.mention.id: item for item in placed}
    for relation in relations:
        one, other = by_id.get(relation.arg1), by_id.get(relation.arg2)
        if one is None or other is None:
            losses["relations of a mention that was left out"] += 1
        elif tokens.sentence[one.first] != tokens.sentence[other.first]:
            losses["relations between sentences"] += 1
        else:
            label = ".".join(filter(None, [relation.type, relation.subtype]))
            rows[tokens.sentence[one.first]].append([*one[:2], *other[:2], label])
    return rows
