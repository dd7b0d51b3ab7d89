"""The states of the name tagger, and names as paths through them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from rcm_rules.analysis.nymble.words import Chunk

# The word before a name ("Mr", "in") and the word after it ("said") have states of their own.
PREFIX, FIRST, MIDDLE, LAST, ONLY, SUFFIX = PARTS = range(6)
OUTSIDE = 0


class Family(NamedTuple):
    """Names that share six states: those of a type, or of a variant such as transliterations."""

    type: str | None
    variant: str | None = None


def count(families: Sequence[Family]) -> int:
    return 1 + len(PARTS) * len(families)


def encode(length: int, names: Iterable[tuple[int, int, int]]) -> list[int]:
    """The path for names that do not overlap, each a first token, a stop and a family's number."""
    path = [OUTSIDE] * length
    spans = [(first, stop, 1 + len(PARTS) * family) for first, stop, family in names]
    for _, stop, base in spans:
        path[stop : stop + 1] = [base + SUFFIX] * (stop < length)
    for first, _, base in spans:
        if first:
            path[first - 1] = base + PREFIX
    for first, stop, base in spans:
        parts = [ONLY] if stop - first == 1 else [FIRST, *[MIDDLE] * (stop - first - 2), LAST]
        path[first:stop] = [base + part for part in parts]
    return path


def decode(path: Sequence[int], offset: int, families: Sequence[Family]) -> list[Chunk]:
    names, first = [], offset
    for token, state in enumerate(path, offset):
        if state != OUTSIDE:
            family, part = divmod(state - 1, len(PARTS))
            if part in (FIRST, ONLY):
                first = token
            if part in (LAST, ONLY):
                names.append(Chunk(first, token + 1, families[family].type))
    return names


def legal(families: Sequence[Family]) -> np.ndarray:
    """Which state may follow which. The extra last row and column stand for a sentence's edge."""
    size = count(families)
    family, part = np.divmod(np.arange(-1, size), len(PARTS))
    part[[OUTSIDE, size]] = -1
    same = family[:, None] == family
    is_open, goes_on = np.isin(part, (FIRST, MIDDLE)), np.isin(part, (MIDDLE, LAST))
    closed, begins = np.isin(part, (LAST, ONLY)), np.isin(part, (FIRST, ONLY))
    allowed = np.where(is_open[:, None], same & goes_on, ~goes_on)
    allowed[part == PREFIX] = (same & begins)[part == PREFIX]
    allowed[:, part == SUFFIX] = (same & closed[:, None])[:, part == SUFFIX]
    return allowed
