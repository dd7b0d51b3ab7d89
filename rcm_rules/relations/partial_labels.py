"""What a partly labelled corpus says of its relations, in `repeated_relations` and `judged`."""

from typing import Any

from rcm_rules.core.document import Document, Relation
from rcm_rules.core.errors import Diagnostic, RcmError


def known_relations(document: Document) -> list[Relation]:
    """The relations with their repeats for coreferent mentions.

    The repeats reveal the chains, so they serve only to train or score a relation tagger.
    """
    repeats = _objects(document, "repeated_relations", type=str, arg1=str, arg2=str)
    return [
        *(document.relations or ()),
        *(Relation(r["type"], r["arg1"], r["arg2"], r.get("subtype")) for r in repeats),
    ]


def judged_types(document: Document, offset: int) -> frozenset[str] | None:
    """The types or labels that annotators looked for at this offset. None means all of them."""
    if document.extra.get("judged") is None:
        return None
    spans = _objects(document, "judged", start=int, end=int, type=str)
    return frozenset(span["type"] for span in spans if span["start"] <= offset < span["end"])


def _objects(document: Document, key: str, **fields: type) -> list[dict[str, Any]]:
    items = document.extra.get(key) or []
    if isinstance(items, list) and all(
        isinstance(item, dict) and all(isinstance(item.get(k), t) for k, t in fields.items())
        for item in items
    ):
        return items
    message = f'"{key}" must be a list of objects, each with {", ".join(fields)}'
    raise RcmError(Diagnostic(message, document.path, document.line))
