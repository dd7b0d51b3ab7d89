"""The first-pass models that a recipe can choose, and their form on disk."""

from pathlib import Path
from typing import Any, Protocol

import numpy as np

from rcm_rules.core.storage import load_part, save_part
from rcm_rules.engine.first_pass.bilinear import BilinearRanker
from rcm_rules.engine.first_pass.features import Features
from rcm_rules.engine.first_pass.maxent import Maxent
from rcm_rules.engine.first_pass.ranker import Ranker
from rcm_rules.tables.pairs import PairTable


class FirstPass(Protocol):
    """Its class also has `train(examples, anaphors, recipe)`."""

    features: Features
    weights: dict[str, np.ndarray]

    def score(self, pairs: PairTable) -> np.ndarray:
        """The float32 log-odds of each pair, below those of a heuristic's 1."""


MODELS: dict[str, Any] = {"ranker": Ranker, "bilinear": BilinearRanker, "maxent": Maxent}


def save_first_pass(folder: Path, kind: str, model: FirstPass) -> None:
    settings = {
        "kind": kind,
        "bits": model.features.pair_features,
        "slots": model.features.mention_features,
    }
    save_part(folder, "first-pass", settings, model.weights)


def load_first_pass(folder: Path) -> FirstPass:
    settings, weights = load_part(folder, "first-pass")
    model: FirstPass = MODELS[settings["kind"]](Features.stored(settings, folder), weights)
    return model
