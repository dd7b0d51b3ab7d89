"""Sentences of tagged words, and the stretches of them that the front end learns and finds."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple
from zlib import crc32

from rcm_rules.core.document import Tokens


class Chunk(NamedTuple):
    """Tokens from `first` to `stop`, end exclusive."""

    first: int
    stop: int
    type: str | None


def sentences(tokens: Tokens) -> Iterator[range]:
    start = 0
    for _, run in groupby(tokens.sentence):
        stop = start + len(list(run))
        yield range(start, stop)
        start = stop


def tags(tokens: Tokens) -> list[str]:
    """The finest tags that the tokens have."""
    return tokens.xpos or tokens.upos or [""] * len(tokens)


def hashed(feature: str) -> int:
    return crc32(feature.encode(errors="replace"))


@lru_cache(maxsize=1 << 16)
def shape(word: str) -> str:
    """Runs of capitals, small letters, digits and caseless letters: "X.X." or "Xx" or "d,d"."""
    kinds = (
        "X"
        if c.isupper()
        else "x"
        if c.islower()
        else "d"
        if c.isdigit()
        else "c"
        if c.isalpha()
        else c
        for c in word
    )
    return "".join(kind for kind, _ in groupby(kinds))[:4]
