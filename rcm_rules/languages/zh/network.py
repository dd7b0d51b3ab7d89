"""A small two-way LSTM that gives the CRF a second opinion on each character."""

from typing import NamedTuple

import numpy as np

from rcm_rules.analysis.networks import lstm_layer, reading_order, run_lstm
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
        layer = lstm_layer(own.bias[:, None], own.recurring, own.entering)
        states = run_lstm(layer, reading_order(characters.lengths), inputs=mixed)
        scores: np.ndarray = states @ own.out + own.out_bias
        return scores
