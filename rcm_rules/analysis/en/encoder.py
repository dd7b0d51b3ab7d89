"""A stack of bidirectional LSTMs over word embeddings, run with NumPy."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rcm_rules.analysis.en.vocabulary import Vocabulary

Arrays = Mapping[str, np.ndarray]


class Linear:
    def __init__(self, arrays: Arrays, name: str) -> None:
        self.weight = arrays[f"{name}.weight"].astype(np.float32).T
        self.bias = arrays[f"{name}.bias"].astype(np.float32)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        result = rows @ self.weight
        result += self.bias
        return result


class Embedded(NamedTuple):
    """Words as `vectors[rows]`, so that work on a frequent word is done once."""

    vectors: np.ndarray
    rows: np.ndarray


class _Layer(NamedTuple):
    """The weights of both directions. Their four gates lie on an axis of their own."""

    inputs: np.ndarray  # direction, input, gate * unit
    recurrent: np.ndarray  # direction, unit, gate * unit
    bias: np.ndarray  # direction, 1, gate * unit


class Encoder:
    def __init__(self, arrays: Arrays, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._pretrained = Linear(arrays, "encoder.pretrained")
        self._features = arrays["encoder.features.weight"]
        self._feature_scale = arrays["encoder.features.scale"]
        depth = sum(name.endswith("weight_ih_l0") for name in arrays)
        self._layers = [_layer(arrays, f"encoder.layers.{i}") for i in range(depth)]

    def embed(self, words: Sequence[str]) -> Embedded:
        row_of = {word: row for row, word in enumerate(dict.fromkeys(words))}
        distinct = list(row_of)
        vectors = self._pretrained(self._vocabulary.vectors(distinct))
        features = self._features[self._vocabulary.feature_ids(distinct).T]
        vectors += features.sum(0, dtype=np.int16) * self._feature_scale
        return Embedded(vectors, np.fromiter(map(row_of.__getitem__, words), np.intp, len(words)))

    def encode(self, words: Embedded, lengths: np.ndarray) -> np.ndarray:
        """A state for each word of sequences that lie end to end, the longest first."""
        ends = lengths.cumsum()
        step, sequence = np.nonzero(np.arange(lengths[0])[:, None] < lengths)
        # For each direction, the words in the order that they are read.
        order = np.stack([(ends - lengths)[sequence] + step, ends[sequence] - 1 - step])
        active = np.bincount(step).tolist()
        states = _run(self._layers[0], words.vectors, words.rows[order], order, active)
        for layer in self._layers[1:]:
            states += _run(layer, states, order, order, active)
        return states


def _layer(arrays: Arrays, name: str) -> _Layer:
    """Torch's gates, reordered to input, forget, output, cell.

    The first three are halved, so that one tanh serves all: sigmoid(x) = (tanh(x / 2) + 1) / 2.
    """

    def both(part: str) -> np.ndarray:
        stacked = np.stack([arrays[f"{name}.{part}_l0{way}"] for way in ("", "_reverse")])
        i, f, g, o = np.split(np.atleast_3d(stacked).astype(np.float32), 4, axis=1)
        return np.ascontiguousarray(np.concatenate([i / 2, f / 2, o / 2, g], axis=1).mT)

    return _Layer(both("weight_ih"), both("weight_hh"), both("bias_ih") + both("bias_hh"))


def _run(
    layer: _Layer, inputs: np.ndarray, rows: np.ndarray, order: np.ndarray, active: list[int]
) -> np.ndarray:
    """One layer. At each step, the next `active` columns of `rows` pick its inputs."""
    units = layer.recurrent.shape[1]
    projected = inputs @ layer.inputs
    projected += layer.bias
    way = np.arange(2)[:, None]
    states = np.empty((order.shape[1], 2, units), np.float32)
    state = np.zeros((2, active[0], units), np.float32)
    cell = state.copy()
    done = 0
    for count in active:
        now = slice(done, done + count)
        gates = state[:, :count] @ layer.recurrent
        gates += projected[way, rows[:, now]]
        np.tanh(gates, out=gates)
        opened = np.ascontiguousarray(gates.reshape(2, count, 4, units).transpose(2, 0, 1, 3))
        opened[:3] += 1
        opened[:3] *= 0.5
        cell = cell[:, :count] * opened[1]
        cell += opened[0] * opened[3]
        state = np.tanh(cell)
        state *= opened[2]
        states[order[:, now], way] = state
        done += count
    return states.reshape(-1, 2 * units)
