"""Operations on columns that are ragged or grouped into runs."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np


class _Codes(dict[str, int]):
    def __missing__(self, string: str) -> int:
        code = self[string] = len(self)
        return code


class Vocabulary:
    """Strings as integers. All string columns of a batch share one, so that they compare."""

    def __init__(self, strings: Iterable[str] = ("",)) -> None:
        self.codes = _Codes((string, code) for code, string in enumerate(strings))
        self._strings: list[str] = []

    def encode(self, strings: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self.codes.__getitem__, strings), np.int32)

    def code(self, string: str) -> int:
        return self.codes[string]

    @property
    def strings(self) -> list[str]:
        if len(self._strings) != len(self.codes):
            self._strings = list(self.codes)
        return self._strings

    def among(self, column: np.ndarray, strings: Collection[str]) -> np.ndarray:
        """Whether each row is one of the strings, which may be very many."""
        listed = np.zeros(len(self.codes), bool)
        listed[self.known(strings)] = True
        return listed.take(column)

    def known(self, strings: Collection[str]) -> list[int]:
        """The codes of those of the strings that have one. `strings` is a set or a dict."""
        if len(strings) > len(self.codes):
            return [code for string, code in self.codes.items() if string in strings]
        return [self.codes[string] for string in strings if string in self.codes]

    def distinct(self, column: np.ndarray) -> tuple[list[str], np.ndarray]:
        """A column's different strings, and each row's place among them."""
        codes, places = np.unique(column, return_inverse=True)
        strings = self.strings
        return [strings[code] for code in codes.tolist()], places


def ranges(starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The ranges from each start, one after another: [3, 9] and [2, 1] give [3, 4, 9]."""
    return np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())


def bounds(owners: np.ndarray, size: int) -> np.ndarray:
    """Where the run of each owner, from 0 to `size`, starts in a sorted column."""
    return np.searchsorted(owners, np.arange(size + 1, dtype=owners.dtype))


def run_starts(column: np.ndarray) -> np.ndarray:
    """True on each row that differs from the one before."""
    starts = np.ones(len(column), bool)
    starts[1:] = column[1:] != column[:-1]
    return starts


def distinct(column: np.ndarray) -> np.ndarray:
    """The sorted values of a column, once each. For integers this is faster than np.unique."""
    ordered = np.sort(column)
    return ordered[run_starts(ordered)]


def reduce_runs(how: np.ufunc, values: np.ndarray, edges: np.ndarray, empty: float) -> np.ndarray:
    """Reduce each run between two edges; a run of no rows gives `empty`."""
    filled = edges[1:] > edges[:-1]
    result = np.full(len(filled), empty, values.dtype)
    result[filled] = how.reduceat(values, edges[:-1][filled])
    return result


def running_total(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """A cumulative sum that begins anew wherever `starts` is true."""
    total = np.cumsum(values)
    return total - (total - values)[starts][np.cumsum(starts) - 1]


def among(keys: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """Whether each key is in a sorted column."""
    if not len(ordered):
        return np.zeros(len(keys), bool)
    return ordered[np.minimum(np.searchsorted(ordered, keys), len(ordered) - 1)] == keys


def pack(high: np.ndarray, low: np.ndarray) -> np.ndarray:
    """Two columns of non-negative 32-bit integers as one key that sorts by the first."""
    return (high.astype(np.int64) << 32) | low


def unpack(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return keys >> 32, keys & 0xFFFFFFFF


def joined(columns: Sequence[np.ndarray], dtype: type = np.int64) -> np.ndarray:
    """Columns end to end, even if there are none."""
    return np.concatenate(columns) if columns else np.zeros(0, dtype)


class Bags:
    """A set of words for each mention."""

    def __init__(self, column: np.ndarray, vocabulary: Vocabulary) -> None:
        """`column` holds each set as one string, its words separated by spaces."""
        strings, places = vocabulary.distinct(column)
        sets = [dict.fromkeys(string.split()) for string in strings]
        sizes = np.array([len(words) for words in sets], np.int64)
        words = vocabulary.encode(word for words in sets for word in words)
        self.size = sizes[places]
        self.word = words[ranges((np.cumsum(sizes) - sizes)[places], self.size)]
        self.owner = np.repeat(np.arange(len(column)), self.size)
        self._edges = bounds(self.owner, len(column))
        self._keys = np.sort(pack(self.owner, self.word))
        # One bit a word rules out most pairs before any word is compared.
        bits = np.uint64(1) << (self.word % 61).astype(np.uint64)
        self._bits = reduce_runs(np.bitwise_or, bits, self._edges, 0)

    def holds(self, owners: np.ndarray, words: np.ndarray) -> np.ndarray:
        """Whether each mention's set has the word beside it."""
        found = (self._bits[owners] >> (words % 61).astype(np.uint64)) & np.uint64(1) != 0
        rows = np.flatnonzero(found)
        found[rows] = among(pack(owners[rows], words[rows]), self._keys)
        return found

    def nested(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Whether, of each pair of mentions, one has all the other's words."""
        one, other = self._bits.take(left), self._bits.take(right)
        found: np.ndarray = one & other == np.minimum(one, other)
        rows = np.flatnonzero(found)
        left, right = left[rows], right[rows]
        found[rows] = self.shared(left, right) == np.minimum(self.size[left], self.size[right])
        return found

    def shared(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """How many words each pair of mentions has in common."""
        rows = np.flatnonzero(self._bits.take(left) & self._bits.take(right) != 0)
        sizes = self.size[left[rows]]
        words = self.word[ranges(self._edges[left[rows]], sizes)]
        rows = np.repeat(rows, sizes)
        return np.bincount(rows[self.holds(right[rows], words)], minlength=len(left))
