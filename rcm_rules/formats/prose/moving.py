"""Carrying all the offsets of a record from one text to another."""

from collections.abc import Callable
from dataclasses import replace

from rcm_rules.core.document import Chains, Document, Mention, Span
from rcm_rules.core.zeros import zero_id

Move = Callable[[int, int], Span]


def moved_document(document: Document, text: str, move: Move) -> Document:
    tokens, mentions, zeros = document.tokens, document.mentions, document.zeros
    if tokens:
        starts, ends = zip(*map(move, tokens.start, tokens.end), strict=True)
        tokens = replace(tokens, start=list(starts), end=list(ends))
    return replace(
        document,
        text=text,
        tokens=tokens,
        mentions=mentions and [_moved_mention(mention, move) for mention in mentions],
        zeros=zeros and [move(*span) for span in zeros],
    )


def moved_chains(chains: Chains, move: Move) -> Chains:
    """Only omitted subjects are known by their offsets."""
    ids = {zero_id(span): zero_id(move(*span)) for span in chains.zeros}
    return replace(
        chains,
        zeros={move(*span): antecedent for span, antecedent in chains.zeros.items()},
        links={ids.get(id, id): link for id, link in chains.links.items()},
        rejected={ids.get(id, id): link for id, link in chains.rejected.items()},
    )


def _moved_mention(mention: Mention, move: Move) -> Mention:
    start, end = move(mention.start, mention.end)
    return replace(mention, start=start, end=end, head=mention.head and move(*mention.head))
