"""The layers of the analysers' networks, run with NumPy on many sequences abreast."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

Arrays = Mapping[str, np.ndarray]
_WAYS = np.arange(2)[:, None]


class Linear:
    def __init__(self, arrays: Arrays, *names: str) -> None:
        """Several layers give their outputs side by side."""
        self.weight = np.concatenate([arrays[f"{n}.weight"] for n in names], dtype=np.float32).T
        self.bias = np.concatenate([arrays[f"{n}.bias"] for n in names], dtype=np.float32)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        result = rows @ self.weight
        result += self.bias
        return result


class Embedded(NamedTuple):
    """Words as `vectors[rows]`, so that work on a frequent word is done once."""

    vectors: np.ndarray
    rows: np.ndarray


class Lstms:
    def __init__(self, arrays: Arrays) -> None:
        depth = sum(name.endswith("weight_ih_l0") for name in arrays)
        self._layers = [_from_torch(arrays, f"encoder.layers.{i}") for i in range(depth)]

    def encode(self, words: Embedded, lengths: np.ndarray) -> np.ndarray:
        """A state for each word of sequences that lie end to end."""
        steps = reading_order(lengths)
        first, *others = self._layers
        states = run_lstm(first[:, :, : 1 + first.shape[3]], steps, _projector(first, words))
        for layer in others:
            states += run_lstm(layer, steps, inputs=states)
        return states


def reading_order(lengths: np.ndarray) -> list[np.ndarray]:
    """For sequences that lie end to end: at each step, the places read forwards and backwards.

    The longest sequences come first in a step, so those that have ended fall off its end.
    """
    order = np.argsort(-lengths, kind="stable")
    ends, lengths = lengths.cumsum()[order], lengths[order]
    step, sequence = np.nonzero(np.arange(lengths[0])[:, None] < lengths)
    places = np.stack([(ends - lengths)[sequence] + step, ends[sequence] - 1 - step])
    return np.split(places, np.bincount(step).cumsum()[:-1], axis=1)


def viterbi(
    scores: np.ndarray,
    lengths: np.ndarray,
    moves: Callable[[np.ndarray], np.ndarray],
    ending: np.ndarray,
) -> np.ndarray:
    """The best state for each row of `scores`, in sequences that lie end to end.

    All values are logarithms. `moves` gives those into some rows, by earlier and later state; the
    last earlier state is the start of a sequence. `ending` holds those out of each state.
    """
    steps = [places[0] for places in reading_order(lengths)]
    best = np.full((len(lengths), scores.shape[1] + 1), -np.inf, np.float32)
    best[:, -1] = 0
    back = np.zeros(scores.shape, np.uint16)
    for rows in steps:
        options = best[: len(rows), :, None] + moves(rows)
        back[rows] = options.argmax(axis=1)
        best[: len(rows), :-1], best[:, -1] = options.max(axis=1) + scores[rows], -np.inf
    state, path = (best[:, :-1] + ending).argmax(axis=1), np.zeros(len(scores), int)
    for rows in reversed(steps):
        path[rows] = state[: len(rows)]
        state[: len(rows)] = back[rows, state[: len(rows)]]
    return path


def _from_torch(arrays: Arrays, name: str) -> np.ndarray:
    def both(part: str) -> np.ndarray:
        stacked = np.stack([arrays[f"{name}.{part}_l0{way}"] for way in ("", "_reverse")])
        return np.atleast_3d(stacked).astype(np.float32).mT

    return lstm_layer(both("bias_ih") + both("bias_hh"), both("weight_hh"), both("weight_ih"))


def lstm_layer(bias: np.ndarray, recurring: np.ndarray, entering: np.ndarray) -> np.ndarray:
    """Weights by gate, direction, input and unit. The inputs are 1, the state, and the word.

    Gates are in torch's order: input, forget, cell, output. They are scaled so that one exp, which
    is twice as fast as tanh, serves all: tanh(x) = 2 / (1 + exp(-2x)) - 1.
    """
    joined = np.hstack([bias, recurring, entering])
    gates = zip(np.split(joined, 4, axis=2), (-1, -1, -2, -1), strict=True)
    return np.ascontiguousarray(np.stack([gate * scale for gate, scale in gates]))


def _projector(layer: np.ndarray, words: Embedded) -> Callable[[np.ndarray], np.ndarray]:
    """What the words at some places add to the gates, computed once for each distinct word."""
    units = layer.shape[3]
    projected = (words.vectors @ layer[:, :, 1 + units :]).reshape(4, -1, units)
    return lambda places: projected.take(words.rows[places] + len(words.vectors) * _WAYS, axis=1)


def run_lstm(
    layer: np.ndarray,
    steps: list[np.ndarray],
    projector: Callable[[np.ndarray], np.ndarray] | None = None,
    inputs: np.ndarray | None = None,
) -> np.ndarray:
    """One layer, on its `inputs` or their projection. A step holds each direction's places."""
    width, units = layer.shape[2:]
    states = np.empty((sum(places.shape[1] for places in steps), 2, units), np.float32)
    read = np.zeros((*steps[0].shape, width), np.float32)
    read[:, :, 0] = 1
    cell = np.zeros((*steps[0].shape, units), np.float32)
    with np.errstate(over="ignore", under="ignore"):  # infinity shuts a gate, as it should
        for places in steps:
            read, cell = read[:, : places.shape[1]], cell[:, : places.shape[1]]
            if inputs is not None:
                read[:, :, 1 + units :] = inputs[places]
            gates = read @ layer
            if projector:
                gates += projector(places)
            np.exp(gates, out=gates)
            gates += 1
            cell /= gates[1]
            cell += _gated_tanh(gates[2], gates[0], out=gates[2])
            state = np.exp(np.multiply(cell, -2, out=gates[1]), out=gates[1])
            state += 1
            states[places, _WAYS] = _gated_tanh(state, gates[3], out=read[:, :, 1 : 1 + units])
    return states.reshape(-1, 2 * units)


def _gated_tanh(value: np.ndarray, gate: np.ndarray, out: np.ndarray) -> np.ndarray:
    """tanh(x) * sigmoid(y), from 1 + exp(-2x), which is overwritten, and 1 + exp(-y)."""
    np.divide(2, value, out=value)
    value -= 1
    return np.divide(value, gate, out=out)
