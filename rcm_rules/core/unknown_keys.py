"""Keeping a file's unknown keys from the engine, since any of them may give the chains away."""

from dataclasses import replace
from typing import Any, TypeVar

from rcm_rules.core.document import Document, Mention, Relation

Part = TypeVar("Part", Mention, Relation)


class SetAside:
    """In `bare`, a mention or relation has only a ticket for what was in its `extra`."""

    def __init__(self, document: Document) -> None:
        self._extra = document.extra
        self._extras: list[dict[str, Any]] = []
        self.bare = replace(
            document,
            extra={},
            mentions=document.mentions and list(map(self._take, document.mentions)),
            relations=document.relations and list(map(self._take, document.relations)),
        )

    def put_back(self, document: Document) -> Document:
        """What the engine made of `bare`, with all that was set aside."""
        return replace(
            document,
            extra=self._extra,
            mentions=document.mentions and list(map(self._give, document.mentions)),
            relations=document.relations and list(map(self._give, document.relations)),
        )

    def _take(self, part: Part) -> Part:
        if not part.extra:
            return part
        self._extras.append(part.extra)
        return replace(part, extra={"ticket": len(self._extras) - 1})

    def _give(self, part: Part) -> Part:
        if "ticket" not in part.extra:
            return part
        added = dict(part.extra)
        return replace(part, extra=self._extras[added.pop("ticket")] | added)
