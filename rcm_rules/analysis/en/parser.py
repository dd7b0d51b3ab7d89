"""The network that gives each word its tag, its parent and the mentions that it heads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rcm_rules.analysis.en.encoder import Arrays, Encoder, Linear
from rcm_rules.analysis.en.vocabulary import Vocabulary

# A word heads up to two mentions, as "cats" does in "cats and dogs".
POINTERS = ("parent", "first", "last", "outer_first", "outer_last")
REACH = 16  # distances beyond this share one bias
_BATCH = 2048  # words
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


class Parser:
    def __init__(self, arrays: Arrays, vocabulary: Vocabulary, labels: Labels) -> None:
        self.labels = labels
        self._encoder = Encoder(arrays, vocabulary)
        self._classes = Linear(arrays, "outputs.classes")
        self._pointers = [Linear(arrays, f"outputs.pointers.{name}") for name in POINTERS]
        self._distance = 4 * arrays["outputs.distance"].astype(np.float32)
        self._pair = Linear(arrays, "outputs.pair")
        self._deprel = Linear(arrays, "outputs.deprel")

    def parse(self, words: Sequence[str], lengths: np.ndarray) -> Parse:
        """Parse sentences that lie end to end, in batches of similar length."""
        starts = lengths.cumsum() - lengths
        order = np.argsort(-lengths, kind="stable")
        share = len(words) / max(round(len(words) / _BATCH), 1)
        batch_of = (lengths[order].cumsum() - 1) // share
        parts, places = [], []
        for batch in np.split(order, np.flatnonzero(np.diff(batch_of)) + 1):
            sentence, position = np.nonzero(np.arange(lengths[batch[0]]) < lengths[batch, None])
            places.append(starts[batch][sentence] + position)
            parts.append(self._parse([words[i] for i in places[-1].tolist()], lengths[batch]))
        back = np.argsort(np.concatenate(places))
        return Parse(*(np.concatenate(column)[back] for column in zip(*parts, strict=True)))

    def _parse(self, words: list[str], lengths: np.ndarray) -> Parse:
        states = self._encoder.encode(self._encoder.embed(words), lengths)
        cut = len(self.labels.tags)
        tags, counts, types = np.split(self._classes(states), [cut, cut + 3], axis=1)
        pointers = self._point(states, lengths)
        child, governor = np.split(self._pair(states), 2, axis=1)
        pairs = child + governor[np.arange(len(words)) + pointers[:, 0]]
        deprels = self._deprel(np.maximum(pairs, 0, out=pairs))
        deprels[:, self.labels.deprels.index("root")] = np.where(pointers[:, 0], -np.inf, np.inf)
        shares = _softmax(counts), _softmax(types)
        return Parse(tags.argmax(1), deprels.argmax(1), pointers, *shares, states)

    def _point(self, states: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        position = np.arange(lengths[0])
        present = position < lengths[:, None]
        rows = np.where(present, (lengths.cumsum() - lengths)[:, None] + position, 0)
        padding = _BARRED * ~present[:, None, :]
        offset = position[None, :] - position[:, None]
        biases = self._distance[:, offset.clip(-REACH, REACH) + REACH]
        columns = []
        for name, project, bias in zip(POINTERS, self._pointers, biases, strict=True):
            query, key = np.split(project(states)[rows], 2, axis=2)
            scores = query @ key.mT
            scores *= key.shape[2] ** -0.5
            if name != "parent":
                bias = bias + _BARRED * (offset > 0 if name.endswith("first") else offset < 0)
            scores += bias
            scores += padding
            best = trees(scores, lengths) if name == "parent" else scores.argmax(2)
            columns.append((best - position)[present])
        return np.stack(columns, axis=1)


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
