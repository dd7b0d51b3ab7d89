"""The JSON lines of fastcoref. Clusters count characters or words of "text", or else tokens."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, TextIO

from rcm_rules.core.document import Document, Record, Span, Tokens
from rcm_rules.formats import clusters, e2e, words
from rcm_rules.formats import jsonfields as fields
from rcm_rules.formats.source import Result, Source

HOLDS = {"document keys"}


def read(source: Source) -> Iterator[Result]:
    return clusters.read(source, from_dict)


def from_dict(data: dict[str, Any], id: str) -> Record:
    if given := fields.optional(data, "tokens", list, "the document"):
        document, tokens = _tokenised(data, id, given)
        return clusters.clustered(document, data, lambda span: clusters.token_span(span, tokens))
    if isinstance(data.get("text"), list):  # what `is_split_into_words=True` predicts
        document, tokens = _tokenised(data, id, data["text"])
        locate = partial(clusters.token_span, tokens=tokens, inclusive=False)
        return clusters.clustered(document, data, locate)
    if data.get("text") is None and "sentences" in data:
        return e2e.from_dict(data, id)
    text = fields.string(data, "text", "the document")
    document = clusters.document(data, id, text)
    return clusters.clustered(document, data, lambda span: fields.span(span, text, "a span"))


def _tokenised(data: dict[str, Any], id: str, given: list[Any]) -> tuple[Document, Tokens]:
    flat = not any(isinstance(item, list) for item in given[:1])
    document, tokens = clusters.tokenised(data, id, [given] if flat else given)
    if flat:
        tokens.sentence = words.guess_sentences(tokens, document.text)
    return document, tokens


def write(records: Iterable[Record], stream: TextIO, losses: Counter[str]) -> None:
    for record in records:
        document = record.document
        spans: dict[Span, object] = {}
        for mention in document.mentions or ():
            span = mention.start, mention.end
            losses["mentions on the same span as another"] += span in spans
            spans.setdefault(span, record.chains.entity.get(mention.id, span))
        chains = defaultdict(list)
        for span in sorted(spans):
            chains[spans[span]].append(span)
        data = {
            "doc_key": document.id,
            "text": document.text,
            "clusters": list(chains.values()),
            "clusters_strings": [[document.text[a:b] for a, b in c] for c in chains.values()],
        }
        stream.write(fields.line(clusters.passed_through(document, data, losses)))
