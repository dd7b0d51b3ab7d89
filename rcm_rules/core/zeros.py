"""Omitted subjects as mentions, so that they go through the pair table like any anaphor."""

from rcm_rules.core.document import Document, Mention, Span

ZERO = "zero"


def zero_id(predicate: Span) -> str:
    """Under this id, `Chains.links` holds the scores and rules of an omitted subject's link."""
    return f"∅{predicate[0]}-{predicate[1]}"


def zero_mentions(document: Document) -> list[Mention]:
    """Each spans its predicate."""
    spans = dict.fromkeys(document.zeros or ()) if document.tokens else ()
    return [Mention(zero_id(span), *span, head=span, kind=ZERO) for span in spans]
