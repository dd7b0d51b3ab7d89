"""Counting what a record has and a format cannot hold."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from rcm_rules.core.document import Record


def _mentions_with(field: str) -> Callable[[Record], int]:
    return lambda record: sum(bool(getattr(m, field)) for m in record.document.mentions or ())


def _tokens_with(*columns: str) -> Callable[[Record], int]:
    return lambda record: any(getattr(record.document.tokens, c, None) for c in columns)


def _inner_keys(record: Record) -> int:
    count = sum(len(relation.extra) for relation in record.document.relations or ())
    return count + sum(len(m.extra.keys() - {"parts"}) for m in record.document.mentions or ())


def _gaps(record: Record) -> int:
    return sum("parts" in mention.extra for mention in record.document.mentions or ())


def _unknown(record: Record) -> int:
    return sum(m.id not in record.chains.entity for m in record.document.mentions or ())


# Each kind of content: what it is called in a report, and how many a record has.
CONTENTS: dict[str, tuple[str, Callable[[Record], int]]] = {
    "heads": ("mention heads", _mentions_with("head")),
    "kinds": ("mention kinds", _mentions_with("kind")),
    "types": ("mention types", _mentions_with("type")),
    "gaps": ("gaps in discontinuous mentions", _gaps),
    "unknown": ("unknown entities (written as singletons)", _unknown),
    "relations": ("relations", lambda record: len(record.document.relations or ())),
    "zeros": ("omitted subjects", lambda r: len(r.document.zeros or r.chains.zeros)),
    "links": ("links with their scores and rules", lambda r: len(r.chains.links)),
    "entities": ("entity names and aliases", lambda record: len(record.chains.entities)),
    "document keys": ("other keys", lambda record: len(record.document.extra)),
    "inner keys": ("other keys", _inner_keys),
    "markup": (
        "documents' markup and turns",
        lambda r: bool(r.document.markup or r.document.turns),
    ),
    "tokens": ("documents' token boundaries", _tokens_with("word")),
    "tags": ("documents' part-of-speech tags", _tokens_with("upos", "xpos")),
    "syntax": ("documents' lemmas and dependencies", _tokens_with("lemma", "parent")),
    "speakers": ("documents' speakers", _tokens_with("speaker")),
}


class Unread(NamedTuple):
    """The layout of a document whose file has annotations that no record holds."""

    counts: Mapping[str, int]

    def left_behind(self, format: str) -> Mapping[str, int]:
        return self.counts


def count_lost(key: str, record: Record, losses: Counter[str]) -> None:
    """For content that a format holds in some documents and not in others."""
    label, count = CONTENTS[key]
    losses[label] += count(record)


def counted(
    records: Iterable[Record], holds: Collection[str], losses: Counter[str]
) -> Iterator[Record]:
    """The records as they are, while `losses` gains whatever is not among `holds`."""
    lost = [content for key, content in CONTENTS.items() if key not in holds]
    for record in records:
        for label, count in lost:
            losses[label] += count(record)
        yield record
