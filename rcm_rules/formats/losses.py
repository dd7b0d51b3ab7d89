"""Counting what a record has and a format cannot hold."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator

from rcm_rules.document import Record


def _mentions_with(field: str) -> Callable[[Record], int]:
    return lambda record: sum(bool(getattr(m, field)) for m in record.document.mentions or ())


def _tokens_with(*columns: str) -> Callable[[Record], int]:
    return lambda record: any(getattr(record.document.tokens, c, None) for c in columns)


def _other_keys(record: Record) -> int:
    document = record.document
    count = len(document.extra) + sum(len(r.extra) for r in document.relations or ())
    return count + sum(len(m.extra.keys() - {"parts"}) for m in document.mentions or ())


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
    "extra": ("other keys", _other_keys),
    "tokens": ("documents' token boundaries", _tokens_with("word")),
    "syntax": ("documents' tags and syntax", _tokens_with("lemma", "upos", "xpos", "parent")),
    "speakers": ("documents' speakers", _tokens_with("speaker")),
}


def counted(
    records: Iterable[Record], holds: Collection[str], losses: Counter[str]
) -> Iterator[Record]:
    """The records as they are, while `losses` gains whatever is not among `holds`."""
    lost = [content for key, content in CONTENTS.items() if key not in holds]
    for record in records:
        for label, count in lost:
            losses[label] += count(record)
        yield record
