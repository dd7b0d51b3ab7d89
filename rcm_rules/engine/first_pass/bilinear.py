"""A first pass for rich states: the ranker's attributes, and products of two mentions' states."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rcm_rules.core.extras import require
from rcm_rules.engine.first_pass.examples import Examples
from rcm_rules.engine.first_pass.features import Features, meanings
from rcm_rules.engine.first_pass.pooling import pooled_by_entity
from rcm_rules.engine.first_pass.ranker import Ranker, Weights
from rcm_rules.engine.recipe import Recipe
from rcm_rules.tables.pairs import PairTable

HEADS = 4  # products of each kind
_PAIRS = 8192  # at a time


class Block(NamedTuple):
    """Some anaphors with their candidates, as NumPy's arrays or as torch's."""

    ids: Any  # by mention
    meanings: Any
    anaphors: Any  # rows of those mentions
    bits: Any  # by pair
    anaphor: Any  # a row of `anaphors`
    antecedent: Any  # a row of the mentions


def block_log_odds(weights: Any, block: Block, drop: Callable[[Any], Any] = lambda x: x) -> Any:
    """One network's log-odds of each pair against "new entity". Training runs this in torch."""
    projected = drop(block.meanings) @ weights["meaning"]
    words = drop(weights["words"][block.ids].sum(1)) @ weights["mention"]
    own = drop((projected + words).clip(min=0))
    asking = own[block.anaphors]
    cells = block.anaphor * len(own) + block.antecedent
    unit = block.meanings / (block.meanings**2).sum(1)[:, None].clip(min=1e-6) ** 0.5
    directed = _products(asking @ weights["query"], own @ weights["key"], cells)
    alike = _products(projected[block.anaphors], projected, cells)
    hidden = (
        block.bits @ weights["bits"]
        + directed @ weights["directed"]
        + alike @ weights["alike"]
        + 4 * (unit[block.anaphors] @ unit.T).reshape(-1, 1)[cells] @ weights["cosine"]
        + (own @ weights["antecedent"])[block.antecedent]
        + (asking @ weights["anaphor"])[block.anaphor]
    )
    top = (hidden.clip(min=0) @ weights["top"] + weights["top_bias"]).clip(min=0)
    return top @ weights["out"] + directed.sum(1) - (asking @ weights["new"])[block.anaphor]


def _products(anaphors: Any, mentions: Any, cells: Any) -> Any:
    """Pairs by heads. To multiply all and pick the pairs is faster than to gather their rows."""
    left, right = (x.reshape(len(x), HEADS, -1).swapaxes(0, 1) for x in (anaphors, mentions))
    return (left @ right.mT).reshape(HEADS, -1).T[cells] / left.shape[2] ** 0.5


@dataclass
class BilinearRanker:
    """An ensemble. Each array of `weights` has a row for each member."""

    features: Features
    weights: Weights

    @classmethod
    def train(
        cls, examples: Examples, anaphors: np.ndarray, recipe: Recipe, start: Weights | None = None
    ) -> "BilinearRanker":
        """It has as many members as `start`, or else one."""
        require("torch", "large", "training a bilinear first pass")
        from rcm_rules.engine.first_pass.bilinear_descent import descend

        starts = members(start) if start else [None]
        trained = [descend(examples, anaphors, recipe.epochs, w, i) for i, w in enumerate(starts)]
        return cls(examples.features, ensemble(trained))

    def carried_to(self, features: Features, same_language: bool) -> Weights:
        """The weights that another can start from. What this one never saw weighs 0."""
        rankers = [Ranker(self.features, weights) for weights in members(self.weights)]
        return ensemble([ranker.carried_to(features, same_language) for ranker in rankers])

    def score(self, pairs: PairTable) -> np.ndarray:
        """The log-odds that each anaphor belongs to the entity of each of its candidates."""
        temperature = float(self.weights["temperature"].mean())
        return pooled_by_entity(pairs, self.against_new(pairs), temperature)

    def against_new(self, pairs: PairTable) -> np.ndarray:
        if not len(pairs):
            return np.zeros(0, np.float32)
        ids, scores = self.features.ids(pairs.mentions), []
        for part in pairs.parts(_PAIRS):
            anaphors, anaphor = np.unique(part.anaphor, return_inverse=True)
            rows = np.union1d(anaphors, part.antecedent)
            block = Block(
                ids[rows],
                meanings(pairs.mentions, rows),
                rows.searchsorted(anaphors),
                self.features.matrix(part).T.astype(np.float32),
                anaphor,
                rows.searchsorted(part.antecedent),
            )
            each = [block_log_odds(weights, block) for weights in self._members]
            scores.append(np.mean(each, 0))
        return np.concatenate(scores)

    @cached_property
    def _members(self) -> list[Weights]:
        return members({name: array.astype(np.float32) for name, array in self.weights.items()})


def members(weights: Weights) -> list[Weights]:
    return [dict(zip(weights, rows, strict=True)) for rows in zip(*weights.values(), strict=True)]


def ensemble(networks: list[Weights]) -> Weights:
    return {name: np.stack([network[name] for network in networks]) for name in networks[0]}
