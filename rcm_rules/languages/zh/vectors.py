"""Word vectors, from those of the common words and the characters."""

from collections.abc import Sequence
from functools import cache, lru_cache
from zlib import crc32

import numpy as np

from rcm_rules.core.resources import MODELS
from rcm_rules.core.storage import load_part

FOLDER = MODELS / "zh-analyser"
WIDTH = 128


@cache
def _table() -> tuple[dict[str, int], np.ndarray]:
    settings, arrays = load_part(FOLDER, "vectors")
    return {piece: row for row, piece in enumerate(settings["pieces"])}, arrays["table"]


@lru_cache(maxsize=1 << 16)
def _vector(word: str) -> np.ndarray:
    """The sum of the longest known pieces from the right, where a compound has its head."""
    rows, table = _table()
    total, weight, rest = np.zeros(WIDTH, np.float32), 1.0, word[-12:]
    while rest:
        piece = next((rest[-n:] for n in (4, 3, 2) if rest[-n:] in rows), rest[-1])
        if piece in rows:
            total += np.float32(weight) * table[rows[piece]]
            weight *= 0.7
        rest = rest[: -len(piece)]
    if not total.any():  # a word in another script is near nothing but itself
        total[crc32(word.encode()) % WIDTH] = 1
    return total / np.linalg.norm(total)


def vectors(words: Sequence[str]) -> np.ndarray:
    """A row of unit length for each folded word."""
    return np.array([_vector(word) for word in words], np.float32).reshape(-1, WIDTH)
