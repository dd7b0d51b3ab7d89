"""What the networks know of a word: a pretrained vector, and features of its spelling."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, groupby, repeat
from operator import itemgetter

import numpy as np
from tokenizers import Tokenizer
from tokenizers.models import WordPiece
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

from rcm_rules.languages.en.tokeniser import encodable

STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_LONGEST = 40  # characters of a word that are looked at
_MOST_PIECES = 8


def spelling(word: str) -> tuple[str, str, str, str]:
    """The word, its last three and two letters, and its shape, each behind a letter of its own."""
    word = word[:_LONGEST] if word.isascii() else word[:_LONGEST].translate(STRAIGHT_QUOTES)
    lower = word.lower()
    if word.isalpha() and word.islower():
        shape = "x"
    else:
        kinds = ("X" if c.isupper() else "x" if c.isalpha() else c for c in word)
        runs = groupby("d" if c.isdigit() else c for c in kinds)
        shape = "".join(c if c == "x" else "".join(run)[:4] for c, run in runs)
    return f"w{lower}", f"s{lower[-3:]}", f"t{lower[-2:]}", f"h{shape}"


class WordTable:
    """`table` times `scale` holds a vector for each piece. Feature 0 stands for any unknown one."""

    def __init__(
        self, pieces: list[str], features: list[str], table: np.ndarray, scale: np.ndarray
    ) -> None:
        self.pieces, self.features, self.table, self.scale = pieces, features, table, scale
        self.piece_ids = {piece: i for i, piece in enumerate(pieces)}
        self._feature_ids = {feature: i for i, feature in enumerate(features)}
        self._splitter = Tokenizer(WordPiece(self.piece_ids, unk_token="[UNK]"))
        self._splitter.normalizer = BertNormalizer()
        self._splitter.pre_tokenizer = BertPreTokenizer()
        self._look_up = lru_cache(maxsize=30_000)(self._ids)

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        """For each word, the mean vector of its pieces, scaled to unit length."""
        pieces = list(map(itemgetter(0), map(self._look_up, words)))
        counts = np.fromiter(map(len, pieces), np.intp, len(pieces))
        flat = np.fromiter(chain.from_iterable(pieces), np.intp)
        firsts = counts.cumsum() - counts
        sums = self.table[flat[firsts]].astype(np.float32)
        for nth in range(1, counts.max(initial=0)):
            longer = np.flatnonzero(counts > nth)
            sums[longer] += self.table[flat[firsts[longer] + nth]]
        sums *= self.scale
        sums /= np.sqrt(np.einsum("ij,ij->i", sums, sums))[:, None]
        return sums

    def feature_ids(self, words: Sequence[str]) -> np.ndarray:
        ids = chain.from_iterable(map(itemgetter(1), map(self._look_up, words)))
        return np.fromiter(ids, np.int64).reshape(-1, 4)

    def _ids(self, word: str) -> tuple[tuple[int, ...], tuple[int, ...]]:
        features = spelling(word)
        lower = features[0][1:]
        if lower in self.piece_ids:
            pieces = [self.piece_ids[lower]]
        else:
            pieces = self._splitter.encode(encodable(lower)).ids or [self.piece_ids["[UNK]"]]
        return tuple(pieces[:_MOST_PIECES]), tuple(map(self._feature_ids.get, features, repeat(0)))
