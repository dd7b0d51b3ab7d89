"""The mention pairs that may be related, and what the nearest-neighbour tagger sees of them."""

from collections.abc import Iterator, Set
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple
from zlib import crc32

import numpy as np

from rcm_rules.core.document import Document, Mention
from rcm_rules.core.entity_types import category
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.heads import head_token, token_range

# The columns of an example: 16-bit hashes, then two bit sets of the intervening words.
HEAD1, HEAD2, TYPE1, TYPE2, BETWEEN, FIRST_WORD, LAST_WORD, BAG = range(8)
WIDTH = BAG + 2


class RelationExample(NamedTuple):
    """Two mentions in the order of their heads."""

    first: Mention
    second: Mention
    features: tuple[int, ...]


class _Placed(NamedTuple):
    head: int
    first: int
    stop: int
    name: tuple[int, int]  # the tokens of the head span
    type: int
    mention: Mention


@lru_cache(maxsize=1 << 16)
def _hash(word: str) -> int:
    return crc32(word.lower().encode(errors="replace")) & 0xFFFF


def examples(document: Document, coreferent: Set[tuple[str, str]]) -> Iterator[RelationExample]:
    """Pairs in one sentence, with at most one mention between their heads, that do not corefer."""
    tokens = document.tokens
    if tokens is None:
        message = f'document "{document.id}" has no tokens, which the relation tagger needs'
        raise RcmError(Diagnostic(message, document.path, document.line, hint="analyse it"))
    placed = []
    for mention in document.mentions or () if len(tokens) else ():
        span = mention.head or (mention.start, mention.end)
        general = category(mention.type)
        kind = _hash(mention.type or "" if general == "unknown" else general)
        head, extent = head_token(tokens, *span), token_range(tokens, mention.start, mention.end)
        placed.append(_Placed(head, *extent, token_range(tokens, *span), kind, mention))
    placed.sort(key=lambda one: one[:3])
    words = [_hash(word) for word in tokens.lemma or tokens.word]
    for index, left in enumerate(placed):
        for right in placed[index + 1 : index + 3]:
            apart = tokens.sentence[left.head] != tokens.sentence[right.head]
            same = left.head == right.head or (left.mention.id, right.mention.id) in coreferent
            if not apart and not same:
                yield RelationExample(left.mention, right.mention, _features(words, left, right))


def _features(words: list[int], left: _Placed, right: _Placed) -> tuple[int, ...]:
    # Where one mention holds the other, the words count from the outer one's head.
    holds_right, holds_left = left.stop > right.head, right.first <= left.head
    start = left.name[1] if holds_right else left.stop
    between = words[start : right.name[0] if holds_left else right.first]
    sequence = 2 * holds_right + holds_left
    for word in between:
        sequence = (sequence * 40503 + word + 4) % 65521
    bag = reduce(or_, (1 << word % 32 for word in between), 0)
    ends = (between[0], between[-1]) if between else (sequence, sequence)
    heads = words[left.head], words[right.head]
    return *heads, left.type, right.type, sequence, *ends, bag >> 16, bag & 0xFFFF


def feature_matrix(rows: list[tuple[int, ...]]) -> np.ndarray:
    return np.array(rows, dtype=np.uint16).reshape(-1, WIDTH)
