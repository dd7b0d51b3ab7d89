"""The paper's first pass: a maximum entropy model each for names, nominals and pronouns."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rcm_rules.core.document import KINDS
from rcm_rules.core.logistic import fit_logistic
from rcm_rules.engine.first_pass.examples import Examples, kinds
from rcm_rules.engine.first_pass.features import Features
from rcm_rules.engine.first_pass.ranker import CEILING
from rcm_rules.engine.recipe import Recipe
from rcm_rules.tables.pairs import PairTable

NEGATIVES = 120_000  # for each model; more are sampled down and weighted up


@dataclass
class Maxent:
    features: Features
    weights: dict[str, np.ndarray]  # each has one row for each kind of anaphor

    @classmethod
    def train(cls, examples: Examples, anaphors: np.ndarray, recipe: Recipe) -> "Maxent":
        features: dict[Any, list[str]] = recipe.features
        by_kind = [examples.rows(anaphors[examples.kind[anaphors] == kind]) for kind in range(3)]
        # A kind with one class or none, as in a tiny corpus, borrows the pairs of all kinds.
        fitted = np.array(
            [
                _fit(
                    examples,
                    rows if len(set(examples.corefer[rows])) == 2 else examples.rows(anaphors),
                    features.get(kind),
                )
                for kind, rows in zip(KINDS, by_kind, strict=True)
            ],
            np.float32,
        )
        cuts = np.cumsum([1, len(examples.features.pair_features), examples.features.size])
        names = "bias", "bits", "antecedent", "anaphor"
        return cls(examples.features, dict(zip(names, np.split(fitted, cuts, 1), strict=True)))

    def score(self, pairs: PairTable) -> np.ndarray:
        ids, weights = self.features.ids(pairs.mentions), self.weights
        antecedent = weights["antecedent"][:, ids].sum(2)
        anaphor = weights["anaphor"][:, ids].sum(2) + weights["bias"]
        kind = kinds(pairs)
        scores = [np.zeros(0, np.float32)]
        for part in pairs.parts():
            by_model = weights["bits"] @ self.features.matrix(part).astype(np.float32)
            by_model += antecedent[:, part.antecedent] + anaphor[:, part.anaphor]
            scores.append(by_model[kind[part.anaphor], np.arange(len(part))])
        log_odds = np.concatenate(scores)
        # Squeezed below the ceiling, high scores keep their order.
        excess = np.maximum(log_odds - (CEILING - 1), 0)
        return log_odds - excess + excess / (1 + excess)


def _fit(examples: Examples, rows: np.ndarray, attributes: list[str] | None) -> np.ndarray:
    """The bias, then the weights of the pair features and of both mentions' words."""
    from scipy.sparse import csr_matrix, hstack

    size = examples.features.size
    if len(set(examples.corefer[rows])) < 2:
        return np.zeros(1 + len(examples.features.pair_features) + 2 * size)
    chance = np.where(
        examples.corefer[rows], 1, min(NEGATIVES / (~examples.corefer[rows]).sum(), 1)
    )
    drawn = np.random.default_rng(0).random(len(rows)) < chance
    rows = rows[drawn]
    blocks = [csr_matrix(examples.pair_values(rows))]
    for side in (examples.antecedent, examples.anaphor):
        ids = examples.ids[side[rows]]
        starts = np.arange(0, ids.size + 1, ids.shape[1])
        # Small inputs hold these many weights down harder than those of the pair features.
        ones = np.full(ids.size, 0.3, np.float32)
        blocks.append(csr_matrix((ones, ids.ravel(), starts), (len(rows), size)))
    matrix = hstack(blocks, "csr")
    if attributes is not None:
        features = examples.features
        columns = [name for name, _ in (*features.pair_features, *features.id_names * 2)]
        allowed = np.isin([name.removeprefix("anaphor.") for name in columns], attributes)
        matrix.data *= allowed[matrix.indices]
        matrix.eliminate_zeros()
    model = fit_logistic(matrix, examples.corefer[rows], 0.3, 100, 1 / chance[drawn])
    pair_features, words = np.split(model.coef_[0], [len(examples.features.pair_features)])
    return np.concatenate([model.intercept_, pair_features, 0.3 * words])
