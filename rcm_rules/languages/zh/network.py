"""A small two-way LSTM that gives the CRF a second opinion on each character."""

from typing import NamedTuple

import numpy as np

from rcm_rules.languages.zh.features import OWN, Characters

BUCKETS = 8191


class Network(NamedTuple):
    symbols: np.ndarray
    mix: np.ndarray
    # By direction. The gates are in the order input, forget, cell, output.
    entering: np.ndarray
    recurring: np.ndarray
    bias: np.ndarray
    out: np.ndarray
    out_bias: np.ndarray

    def scores(self, characters: Characters) -> np.ndarray:
        """Characters by labels."""
        own = Network(*(array.astype(np.float32) for array in self))
        symbols = own.symbols[characters.keys[:, :OWN] % BUCKETS].sum(axis=1)
        mixed = np.hstack([symbols, characters.meaning]) @ own.mix
        states = [own._read(mixed, characters.steps(way == 1), way) for way in range(2)]
        scores: np.ndarray = np.hstack(states) @ own.out + own.out_bias
        return scores

    def _read(self, mixed: np.ndarray, steps: list[np.ndarray], way: int) -> np.ndarray:
        size = self.recurring.shape[1]
        states = np.zeros((len(mixed), size), np.float32)
        state = cell = states[steps[0]]
        for rows in steps:
            gates = mixed[rows] @ self.entering[way] + state[: len(rows)] @ self.recurring[way]
            gates = (gates + self.bias[way]).reshape(-1, 4, size).swapaxes(0, 1)
            enter, forget, _, leave = 0.5 + 0.5 * np.tanh(gates / 2)
            cell = forget * cell[: len(rows)] + enter * np.tanh(gates[2])
            states[rows] = state = leave * np.tanh(cell)
        return states
