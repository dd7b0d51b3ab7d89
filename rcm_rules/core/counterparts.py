"""Telling which of our mentions another party means, where the spans differ."""

from collections.abc import Sequence

from rcm_rules.core.document import Document, Mention
from rcm_rules.core.heads import head_token, token_range


def counterparts(
    mentions: Sequence[Mention], heads: Sequence[int], document: Document
) -> list[Mention | None]:
    """For each of another party's mentions, ours on the same span, or else on the same head.

    `heads` holds the offset at which each of theirs has its syntactic head.
    """
    tokens = document.tokens
    if not tokens:
        return [None] * len(mentions)
    ours = [mention for mention in document.mentions or () if not mention.stands_for]
    by_span = {(m.start, m.end): m for m in ours}
    by_head: dict[int, list[Mention]] = {}
    by_name: dict[int, list[Mention]] = {}
    for m in ours:
        span = m.head or (m.start, m.end)
        by_head.setdefault(head_token(tokens, *span), []).append(m)
        for token in range(*token_range(tokens, *span)):
            by_name.setdefault(token, []).append(m)
    matched = []
    for theirs, offset in zip(mentions, heads, strict=True):
        token = head_token(tokens, offset, offset + 1)
        near = by_head.get(token) or by_name.get(token, [])
        gaps = [abs(m.start - theirs.start) + abs(m.end - theirs.end) for m in near]
        closest = near[gaps.index(min(gaps))] if near else None
        matched.append(by_span.get((theirs.start, theirs.end), closest))
    return matched


def head_offsets(mentions: Sequence[Mention], *documents: Document) -> list[int]:
    """Where each mention's syntactic head starts, by the first of the documents with a tree."""
    for document in documents:
        if (tokens := document.tokens) and tokens.parent:
            return [tokens.start[head_token(tokens, *m.head or (m.start, m.end))] for m in mentions]
    return [mention.start for mention in mentions]
