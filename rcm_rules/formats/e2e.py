"""The JSON lines of e2e-coref: sentences of tokens, and clusters of inclusive token spans."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from rcm_rules.core.document import Record
from rcm_rules.formats import clusters, jsonfields, words
from rcm_rules.formats.source import Result, Source

HOLDS = {"tokens", "speakers", "document keys"}


def read(source: Source) -> Iterator[Result]:
    return clusters.read(source, from_dict)


def from_dict(data: dict[str, Any], id: str) -> Record:
    sentences = jsonfields.required(data, "sentences", "the document")
    document, tokens = clusters.tokenised(data, id, sentences)
    return clusters.clustered(document, data, lambda span: clusters.token_span(span, tokens))


def write(records: Iterable[Record], stream: TextIO, losses: Counter[str]) -> None:
    for record in records:
        tokens = words.tokens_for(record.document)
        words.count_respacing(record.document, " ".join(tokens.word), losses)
        speakers = [speaker or "-" for speaker in tokens.speaker or [""] * len(tokens)]
        data = {
            "doc_key": record.document.id,
            "sentences": clusters.sentences(tokens, tokens.word),
            "speakers": clusters.sentences(tokens, speakers),
            "clusters": clusters.token_clusters(words.place(record, tokens, losses)),
        }
        stream.write(jsonfields.line(clusters.passed_through(record.document, data, losses)))
