"""Ids and an order for mentions and relations that say nothing of the chains.

Many files list mentions entity by entity, or put the entity's id in the mention's.
"""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from rcm_rules.core.document import Chains, Document, Mention, Record, Relation
from rcm_rules.formats.source import Source


class Found(NamedTuple):
    mention: Mention
    entity: str | None
    line: int = 1


def _place(found: Found) -> tuple[int, int, tuple[int, ...]]:
    return found.mention.start, -found.mention.end, found.mention.head or ()


def numbered(
    document: Document, found: Iterable[Found], source: Source | None = None, layout: object = None
) -> Record:
    """The record with its mentions in text order. Those without an id get m0, m1 and so on.

    A span that is tagged twice is kept twice, and reported if `source` is given.
    """
    chains = Chains()
    document.mentions = []
    previous = None
    for mention, entity, line in sorted(found, key=_place):
        mention.id = mention.id or f"m{len(document.mentions)}"
        document.mentions.append(mention)
        if entity is not None:
            chains.entity[mention.id] = entity
        if source and previous == (mention.start, mention.end):
            words = " ".join(document.text[mention.start : mention.end][:60].split())
            source.warn(f'"{words}" is tagged more than once in document "{document.id}"', line)
        previous = mention.start, mention.end
    return Record(document, chains, layout=layout)


def in_text_order(relations: Iterable[Relation], document: Document) -> list[Relation]:
    """The relations sorted by their arguments, each once."""
    rank = {mention.id: index for index, mention in enumerate(document.mentions or ())}
    distinct = {(rank[r.arg1], rank[r.arg2], r.label): r for r in relations}
    return [distinct[key] for key in sorted(distinct)]


class Closure:
    """The entities that follow from pairwise links."""

    def __init__(self) -> None:
        self._parent: dict[Hashable, Hashable] = {}
        self._names: dict[Hashable, str] = {}

    def link(self, one: Hashable, other: Hashable) -> None:
        self._parent[self._root(one)] = self._root(other)

    def entity(self, item: Hashable) -> str:
        """An id for the item's entity. Ask only after the last link."""
        return self._names.setdefault(self._root(item), f"e{len(self._names)}")

    def _root(self, item: Hashable) -> Hashable:
        while (parent := self._parent.setdefault(item, item)) != item:
            self._parent[item] = self._parent[parent]
            item = parent
        return item
