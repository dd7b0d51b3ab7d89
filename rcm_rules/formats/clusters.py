"""What the JSON of e2e-coref, fastcoref and DyGIE shares: bare tokens and clusters of spans."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from rcm_rules.core.document import Document, Mention, Record, Span, Tokens
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.formats import jsonfields as fields
from rcm_rules.formats import words
from rcm_rules.formats.jsonl import DOCUMENT_KEYS
from rcm_rules.formats.numbering import Closure, Found, numbered
from rcm_rules.formats.source import Result, Source

_PREDICTED = {"predicted_clusters", "predicted_ner", "predicted_relations"}
_READ = {"doc_key", "sentences", "speakers", "clusters", "clusters_strings", "subtoken_map"}
_READ |= DOCUMENT_KEYS | _PREDICTED


def read(source: Source, parse: fields.Parse) -> Iterator[Result]:
    warned = False

    def noting(data: Any, id: str) -> Record:
        nonlocal warned
        record = parse(fields.typed(data, dict, "a document"), id)
        if data.get("clusters") and "predicted_clusters" in data and not warned:
            source.warn('"predicted_clusters" is read, and "clusters" is left aside')
            warned = True
        return record

    return fields.read_objects(source, noting)


def layer(data: dict[str, Any], key: str) -> list[Any] | None:
    """A tool's output keeps the key beside its predictions. The predictions are what is read."""
    predicted = not _PREDICTED.isdisjoint(data)
    return fields.optional(data, f"predicted_{key}" if predicted else key, list, "the document")


def document(data: dict[str, Any], id: str, text: str, read: Collection[str] = ()) -> Document:
    id = fields.name(data, "doc_key", "the document") or fields.name(data, "id", "it") or id
    return Document(id, text, extra=fields.others(data, {*_READ, *read}))


def tokenised(
    data: dict[str, Any], id: str, sentences: Any, read: Collection[str] = ()
) -> tuple[Document, Tokens]:
    if "subtoken_map" in data:
        message = 'the document is in word pieces, as its "subtoken_map" shows'
        raise RcmError(Diagnostic(message, hint="map its sentences and spans back to words"))
    for sentence in fields.typed(sentences, list, '"sentences"'):
        for word in fields.typed(sentence, list, 'each of "sentences"'):
            if not fields.typed(word, str, "a token"):
                raise RcmError("a token is empty")
    text, tokens = words.joined(sentences)
    tokens.speaker = _speakers(data, len(tokens))
    result = document(data, id, text, read)
    result.tokens, result.own_tokens = tokens, True
    return result, tokens


def _speakers(data: dict[str, Any], count: int) -> list[str] | None:
    given = fields.optional(data, "speakers", list, "the document") or ()
    flat = [name for item in given for name in (item if isinstance(item, list) else [item])]
    speakers = ["" if name in (None, "-", "_") else str(name) for name in flat]
    if any(speakers) and len(speakers) != count:
        raise RcmError(f'"speakers" has {len(speakers)} names for {count} tokens')
    return speakers if any(speakers) else None


def token_span(value: Any, tokens: Tokens, *, inclusive: bool = True) -> Span:
    first, end = fields.pair(value, "a span")
    last = end if inclusive else end - 1
    if not 0 <= first <= last < len(tokens):
        message = f"the span [{first}, {end}] does not fit the document's {len(tokens)} tokens"
        hint = f"spans count tokens from 0, end {'inclusive' if inclusive else 'exclusive'}"
        raise RcmError(Diagnostic(message, hint=hint))
    return tokens.start[first], tokens.end[last]


def entities(clusters: list[Any], locate: Callable[[Any], Span]) -> dict[Span, str]:
    """The entity of each span. Clusters that share a span are one, as in e2e-coref."""
    closure, spans = Closure(), []
    for cluster in clusters:
        # fastcoref writes null for a span that it cannot map back to the text.
        members = fields.typed(cluster, list, "a cluster")
        located = [locate(span) for span in members if span not in (None, [None, None])]
        for span in located:
            closure.link(span, located[0])
        spans += located
    return {span: closure.entity(span) for span in sorted(spans)}


def clustered(document: Document, data: dict[str, Any], locate: Callable[[Any], Span]) -> Record:
    clusters = layer(data, "clusters")
    # These tools want "clusters": [] on text that is yet to be resolved.
    if not clusters and "predicted_clusters" not in data:
        return Record(document)
    found = entities(clusters or [], locate).items()
    return numbered(document, (Found(Mention("", *span), entity) for span, entity in found))


def sentences(tokens: Tokens, column: list[str]) -> list[list[str]]:
    return [column[run.start : run.stop] for run in words.sentence_ranges(tokens)]


def token_clusters(placed: Iterable[words.Placed]) -> list[list[list[int]]]:
    clusters = defaultdict(list)
    for item in placed:
        clusters[item.entity].append([item.first, item.last])
    return list(clusters.values())


def passed_through(
    document: Document, data: dict[str, Any], losses: Counter[str], read: Collection[str] = ()
) -> Any:
    """`data` and the document's other keys, but for those that the format gives a meaning."""
    kept = fields.others(document.extra, {*data, *_READ, *read})
    losses["other keys"] += sum(
        data.get(k) != v for k, v in document.extra.items() if k not in kept
    )
    return data | kept
