"""Mentions and their types, read off the parser's output for one document."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rcm_rules.core.document import Document, Mention, Tokens
from rcm_rules.core.heads import head_span, head_token, kind_of, with_heads
from rcm_rules.languages.en.entity_types import entity_types
from rcm_rules.languages.en.parser import Parse

# Below a half, since a missed mention breaks a chain and a spurious one mostly stays alone.
_THRESHOLD = 0.4
_OUTER_THRESHOLD = 0.5
# A proper noun that is an argument nearly always heads a mention, whatever the network doubts.
_NAME_THRESHOLD = 0.02
_ARGUMENTS = frozenset({"nsubj", "nsubj:pass", "obj", "obl", "obl:agent", "nmod", "nmod:poss"})


def find_mentions(text: str, tokens: Tokens, parse: Parse, types: Sequence[str]) -> list[Mention]:
    assert tokens.upos and tokens.deprel
    named = [
        u == "PROPN" and d in _ARGUMENTS for u, d in zip(tokens.upos, tokens.deprel, strict=True)
    ]
    inner = np.flatnonzero(1 - parse.mentions[:, 0] > np.where(named, _NAME_THRESHOLD, _THRESHOLD))
    outer = np.flatnonzero(parse.mentions[:, 2] > _OUTER_THRESHOLD)
    heads = np.concatenate([inner, outer])
    ranges = heads[:, None] + np.concatenate(
        [parse.pointers[inner, 1:3], parse.pointers[outer, 3:]]
    )
    head_of: dict[tuple[int, int], int] = {}
    surest_first = np.argsort(parse.mentions[heads, 0], kind="stable")
    for head, (first, last) in zip(
        heads[surest_first].tolist(), ranges[surest_first].tolist(), strict=True
    ):
        head_of.setdefault((first, -last), head)
    mentions: list[Mention] = []
    found_heads = []
    for (first, last), head in _nested(head_of):
        start, end, kind = tokens.start[first], tokens.end[last], kind_of(tokens, head)
        span = head_span(tokens, head, kind, start, end)
        mentions.append(Mention(f"m{len(mentions)}", start, end, span, kind))
        found_heads.append(head)
    labels = entity_types(text, tokens, mentions, found_heads, parse.types, types)
    for mention, label in zip(mentions, labels, strict=True):
        mention.type = label
    return mentions


def with_types(
    text: str, tokens: Tokens, mentions: Sequence[Mention], parse: Parse, types: Sequence[str]
) -> list[Mention]:
    """The mentions, with a type, head and kind on those that lack them."""
    heads = [head_token(tokens, *(m.head or (m.start, m.end))) for m in mentions]
    headed = with_heads(Document("", text, tokens, list(mentions))).mentions or ()
    found = zip(headed, entity_types(text, tokens, headed, heads, parse.types, types), strict=True)
    return [m if m.type else replace(m, type=label) for m, label in found]


def _nested(head_of: dict[tuple[int, int], int]) -> list[tuple[tuple[int, int], int]]:
    """Token ranges with their heads, in order, after cutting those that cross.

    A range whose end cuts another's loses the overlap, unless its head lies there.
    """
    kept: list[list[int]] = []
    enclosing: list[list[int]] = []
    for (first, negative_last), head in sorted(head_of.items()):
        last = -negative_last
        while enclosing and enclosing[-1][1] < last:
            other = enclosing[-1]
            if other[1] >= first:
                if head <= other[1]:
                    last = other[1]
                    break
                first = other[1] + 1
            enclosing.pop()
        kept.append([first, last, head])
        enclosing.append(kept[-1])
    distinct = {(first, last): head for first, last, head in kept}
    return sorted(distinct.items(), key=lambda item: (item[0][0], -item[0][1]))
