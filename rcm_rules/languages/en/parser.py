"""The network that gives each word its tag, its parent and the mentions that it heads."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from rcm_rules.analysis.networks import Arrays, Embedded, Linear
from rcm_rules.core.columns import ranges

# A word heads up to two mentions, as "cats" does in "cats and dogs".
POINTERS = ("parent", "first", "last", "outer_first", "outer_last")
REACH = 16  # distances beyond this share one bias
# Words at a time. The encoder needs many sentences abreast; pointers pad theirs to one length.
_ENCODED, _DECODED = 12_000, 1000
_BARRED = np.float32(-1e4)


class Labels(NamedTuple):
    tags: list[str]  # "UPOS XPOS"
    deprels: list[str]
    types: list[str]


class Parse(NamedTuple):
    """A row for each word. Pointers are distances from the word, so a root's parent is 0."""

    tag: np.ndarray
    deprel: np.ndarray
    pointers: np.ndarray  # a column for each of POINTERS
    mentions: np.ndarray  # the probabilities that it heads none, one and two
    types: np.ndarray  # the probability of each, if it heads a mention
    states: np.ndarray  # the encoder's


class WordReader(Protocol):
    """What gives the words their states. A word is whatever its `embed` takes."""

    def embed(self, words: Sequence[Any]) -> Embedded: ...

    def encode(self, words: Embedded, lengths: np.ndarray) -> np.ndarray: ...


class Parser:
    def __init__(self, arrays: Arrays, encoder: WordReader, labels: Labels) -> None:
        self.labels = labels
        self._encoder = encoder
        halved = ["outputs.pair", *(f"outputs.pointers.{name}" for name in POINTERS)]
        self._outputs = Linear(arrays, "outputs.classes", *halved)
        halves = np.repeat([len(arrays[f"{name}.bias"]) // 2 for name in halved], 2)
        self._cuts = np.cumsum([len(arrays["outputs.classes.bias"]), *halves[:-1]]).tolist()
        self._distance = 4 * arrays["outputs.distance"].astype(np.float32)
        self._deprel = Linear(arrays, "outputs.deprel")

    def parse(self, words: Sequence[Any], lengths: np.ndarray) -> Parse:
        """Parse sentences that lie end to end, in batches of similar length."""
        whole: list[np.ndarray] = []
        for places, part in self._parts(words, lengths):
            whole = whole or [np.empty((len(words), *c.shape[1:]), c.dtype) for c in part]
            for column, rows in zip(whole, part, strict=True):
                column[places] = rows
        return Parse(*whole)

    def _parts(
        self, words: Sequence[Any], lengths: np.ndarray
    ) -> Iterator[tuple[np.ndarray, Parse]]:
        """The places of some words, and their parse."""
        order = np.argsort(-lengths, kind="stable")
        places, lengths = (
            ranges((lengths.cumsum() - lengths)[order], lengths[order]),
            lengths[order],
        )
        for rows, batch in _batches(lengths, _ENCODED):
            embedded = self._encoder.embed([words[i] for i in places[rows].tolist()])
            states = self._encoder.encode(embedded, batch)
            for within, alike in _batches(batch, _DECODED):
                yield places[rows][within], self._decode(states[within], alike)

    def _decode(self, states: np.ndarray, lengths: np.ndarray) -> Parse:
        classes, child, governor, *sides = np.split(self._outputs(states), self._cuts, axis=1)
        cut = len(self.labels.tags)
        tags, counts, types = np.split(classes, [cut, cut + 3], axis=1)
        pointers = self._point(sides, lengths)
        pairs = child + governor[np.arange(len(states)) + pointers[:, 0]]
        deprels = self._deprel(np.maximum(pairs, 0, out=pairs))
        deprels[:, self.labels.deprels.index("root")] = np.where(pointers[:, 0], -np.inf, np.inf)
        shares = _softmax(counts), _softmax(types)
        return Parse(tags.argmax(1), deprels.argmax(1), pointers, *shares, states)

    def _point(self, sides: list[np.ndarray], lengths: np.ndarray) -> np.ndarray:
        """`sides` holds the words' queries and then their keys, for each pointer in turn."""
        position = np.arange(lengths[0])
        present = position < lengths[:, None]
        rows = np.where(present, (lengths.cumsum() - lengths)[:, None] + position, 0)
        padding = _BARRED * ~present[:, None, :]
        offset = position[None, :] - position[:, None]
        biases = self._distance[:, offset.clip(-REACH, REACH) + REACH]
        columns = []
        for name, query, key, bias in zip(POINTERS, sides[::2], sides[1::2], biases, strict=True):
            scores = query[rows] @ key[rows].mT
            scores *= key.shape[1] ** -0.5
            if name != "parent":
                bias = bias + _BARRED * (offset > 0 if name.endswith("first") else offset < 0)
            scores += bias
            scores += padding
            best = trees(scores, lengths) if name == "parent" else scores.argmax(2)
            columns.append((best - position)[present])
        return np.stack(columns, axis=1)


def _batches(lengths: np.ndarray, size: int) -> Iterator[tuple[slice, np.ndarray]]:
    """Even runs of sentences with about `size` words: the rows of those words, and the lengths."""
    ends = lengths.cumsum()
    share = ends[-1] / max(round(ends[-1] / size), 1)
    done = 0
    for batch in np.split(lengths, np.flatnonzero(np.diff((ends - 1) // share)) + 1):
        yield slice(done, done := done + int(batch.sum())), batch


def trees(scores: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Parents from `scores[sentence, child, parent]`: no cycles, and one root, its own parent."""
    parents = scores.argmax(2)
    tops = parents
    for _ in range(int(lengths[0]).bit_length()):
        tops = np.take_along_axis(tops, tops, axis=1)
    padding = np.arange(scores.shape[1]) >= lengths[:, None]
    sound = ((tops == tops[:, :1]) | padding).all(1)
    sound &= parents[np.arange(len(parents)), tops[:, 0]] == tops[:, 0]
    for i in np.flatnonzero(~sound).tolist():
        n = lengths[i]
        parents[i, :n] = _mended(scores[i, :n, :n], parents[i, :n].tolist())
    return parents


def _mended(scores: np.ndarray, parents: list[int]) -> list[int]:
    """Choose a root, then break each cycle at the arc that is cheapest to move outside it."""
    likely = _softmax(scores)
    roots = [i for i, parent in enumerate(parents) if parent == i] or list(range(len(parents)))
    root = max(roots, key=likely.diagonal().__getitem__)
    parents[root] = root
    rooted = {root}
    for word in range(len(parents)):
        while word not in rooted:
            path, here = [], word
            while here not in rooted and here not in path:
                path.append(here)
                here = parents[here]
            if here in rooted:
                rooted.update(path)
                break
            cycle = path[path.index(here) :]
            below = list(cycle)
            for member in below:
                below += [i for i, p in enumerate(parents) if p == member and i not in cycle]
            gains = scores[cycle] - scores[cycle, [parents[i] for i in cycle]][:, None]
            gains[:, below] = -np.inf
            row, parent = divmod(int(gains.argmax()), len(parents))
            parents[cycle[row]] = parent
    return parents


def _softmax(scores: np.ndarray) -> np.ndarray:
    powers = np.exp(scores - scores.max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)
