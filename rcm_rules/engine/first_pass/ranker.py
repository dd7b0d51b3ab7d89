"""The default first pass: a small network that ranks candidates against "new entity"."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rcm_rules.core.columns import reduce_runs
from rcm_rules.core.odds import CERTAIN
from rcm_rules.engine.first_pass.examples import Examples
from rcm_rules.engine.first_pass.features import Features, meanings
from rcm_rules.engine.recipe import Recipe
from rcm_rules.tables.mentions import MentionTable
from rcm_rules.tables.pairs import PairTable

Weights = dict[str, np.ndarray]
EMBEDDING = 48
HIDDEN = 96
TOP = 32
# The model stays this far below a heuristic's certainty.
CEILING = CERTAIN - 1
_MENTIONS, _PAIRS = 256, 512  # so few at a time stay in the processor's cache


@dataclass
class Ranker:
    features: Features
    weights: Weights

    @classmethod
    def train(
        cls, examples: Examples, anaphors: np.ndarray, recipe: Recipe, start: Weights | None = None
    ) -> "Ranker":
        from rcm_rules.engine.first_pass.descent import descend

        return cls(examples.features, descend(examples, anaphors, recipe.epochs, start))

    def carried_to(self, features: Features, same_language: bool) -> Weights:
        """The weights that another ranker can start from. What this one never saw weighs 0."""
        weights = {name: array.astype(np.float32) for name, array in self.weights.items()}
        for name, own, wanted in (
            ("bits", self.features.pair_features, features.pair_features),
            ("words", self.features.id_names, features.id_names),
        ):
            row = {feature: i for i, feature in enumerate(own)}
            padded = np.pad(weights[name], ((0, 1), (0, 0)))
            weights[name] = padded[[row.get(feature, -1) for feature in wanted]]
        if not same_language:
            del weights["meaning"]
        return weights

    def score(self, pairs: PairTable) -> np.ndarray:
        """Each candidate's log-odds against the anaphor's starting a new entity."""
        weights, table = self._widened, pairs.mentions
        if not len(pairs):
            return np.zeros(0, np.float32)
        own = self._encoded(table, np.arange(len(table)))
        antecedent, anaphor = own @ weights["antecedent"], own @ weights["anaphor"]
        scores = []
        for part in pairs.parts():
            pair_features = self.features.matrix(part)
            for rows in _slices(len(part), _PAIRS):
                hidden = pair_features[:, rows].astype(np.float32).T @ weights["bits"]
                hidden += antecedent.take(part.antecedent[rows], 0)
                hidden += anaphor.take(part.anaphor[rows], 0)
                scores.append(top_layer(weights, hidden) @ weights["out"])
        log_odds = np.concatenate(scores) - (own @ weights["new"])[pairs.anaphor]
        # Shifting all of an anaphor's candidates keeps their order, which clipping would not.
        excess = np.maximum(reduce_runs(np.maximum, log_odds, pairs.edges, 0) - CEILING, 0)
        result: np.ndarray = log_odds - excess[pairs.anaphor]
        return result

    def slopes(self, pairs: PairTable) -> tuple[np.ndarray, np.ndarray]:
        """The pairs' features, and the gradient of each pair's score by them."""
        weights, bits = self._widened, self.features.matrix(pairs)
        rows, places = np.unique([pairs.antecedent, pairs.anaphor], return_inverse=True)
        left, right = self._encoded(pairs.mentions, rows)[places.reshape(2, -1)]
        hidden = bits.astype(np.float32).T @ weights["bits"]
        hidden += left @ weights["antecedent"] + right @ weights["anaphor"]
        above = (top_layer(weights, hidden) > 0) * weights["out"]
        return bits, weights["bits"] @ ((above @ weights["top"].T) * (hidden > 0)).T

    def _encoded(self, table: MentionTable, rows: np.ndarray) -> np.ndarray:
        weights, ids = self._widened, self.features.ids(table)
        parts = (rows[part] for part in _slices(len(rows), _MENTIONS))
        return np.concatenate(
            [
                encode(weights, weights["words"].take(ids[part].T, 0).sum(0), meanings(table, part))
                for part in parts
            ]
        )

    @cached_property
    def _widened(self) -> Weights:
        return {name: array.astype(np.float32) for name, array in self.weights.items()}


def _slices(length: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, length, size))


def encode(weights: Weights, summed: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Mentions as hidden vectors, from the sum of their words' embeddings and their meaning."""
    hidden = summed @ weights["mention"] + vectors @ weights["meaning"]
    return np.maximum(hidden, 0, out=hidden)


def top_layer(weights: Weights, hidden: np.ndarray) -> np.ndarray:
    """`hidden` is rectified in place."""
    top = np.maximum(hidden, 0, out=hidden) @ weights["top"]
    top += weights["top_bias"]
    return np.maximum(top, 0, out=top)
