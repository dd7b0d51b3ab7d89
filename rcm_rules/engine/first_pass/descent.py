"""Training the ranker in NumPy, so that a plain install can do it."""

import numpy as np
from scipy.sparse import csr_matrix

from rcm_rules.engine.first_pass.examples import Examples
from rcm_rules.engine.first_pass.likelihood import ranking_loss
from rcm_rules.engine.first_pass.ranker import EMBEDDING, HIDDEN, TOP, Weights, encode, top_layer

RUN = 16  # neighbouring anaphors share their candidates, so they are drawn together
RUNS_PER_STEP = 8
MIN_STEPS = 300  # a small corpus gets more epochs


def descend(
    examples: Examples,
    anaphors: np.ndarray,
    epochs: float = 6,
    start: Weights | None = None,
    rate: float = 0.006,
    dropout: float = 0.15,
    decay: float = 0.3,
    seed: int = 0,
) -> Weights:
    """Adam on the likelihood of the true antecedents, with a rate that falls to zero."""
    random = np.random.default_rng(seed)
    weights = _initial(examples, random) | {name: a.copy() for name, a in (start or {}).items()}
    rate /= 3 if start else 1  # so that what was carried over is adapted, not lost
    anaphors = anaphors[np.diff(examples.edges)[anaphors] > 0]
    runs = np.array_split(anaphors, len(anaphors) // RUN + 1)
    steps = max(int(epochs * len(runs) / RUNS_PER_STEP), 1 if start else MIN_STEPS)
    rounds = steps * RUNS_PER_STEP // len(runs) + 1
    order = np.concatenate([random.permutation(len(runs)) for _ in range(rounds)])
    means = {name: np.zeros_like(array) for name, array in weights.items()}
    squares = {name: np.zeros_like(array) for name, array in weights.items()}
    for step in range(1, steps + 1):
        drawn = order[(step - 1) * RUNS_PER_STEP : step * RUNS_PER_STEP]
        batch = np.concatenate([runs[run] for run in drawn])
        size = rate * min(step / min(50, steps / 5), 1, 1 - (step - 1) / steps)
        correction = (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for name, slope in gradients(weights, examples, batch, random, dropout)[1].items():
            means[name] += 0.1 * (slope - means[name])
            squares[name] += 0.01 * (slope * slope - squares[name])
            weights[name] *= 1 - size * decay
            weights[name] -= size * correction * means[name] / (np.sqrt(squares[name]) + 1e-5)
    return {name: array.astype(np.float16) for name, array in weights.items()}


def gradients(
    weights: Weights,
    examples: Examples,
    anaphors: np.ndarray,
    random: np.random.Generator,
    dropout: float,
) -> tuple[float, Weights]:
    """The mean loss over some anaphors, and its gradient."""
    rows = examples.rows(anaphors)
    counts = examples.edges[anaphors + 1] - examples.edges[anaphors]
    edges = np.concatenate([[0], np.cumsum(counts)])
    mentions, places = np.unique(
        np.append(anaphors, examples.antecedent[rows]), return_inverse=True
    )
    right, left = places[: len(anaphors)], places[len(anaphors) :]

    ids = examples.ids[mentions]
    kept = (random.random(ids.shape, np.float32) >= dropout) / np.float32(1 - dropout)
    starts = np.arange(0, ids.size + 1, ids.shape[1])
    words = csr_matrix((kept.ravel(), ids.ravel(), starts), (len(ids), examples.features.size))
    vectors = examples.vectors[mentions].astype(np.float32)
    vectors *= (random.random(vectors.shape, np.float32) >= 2 * dropout) / np.float32(
        1 - 2 * dropout
    )
    summed = words @ weights["words"]
    own = encode(weights, summed, vectors)
    pair_features = examples.pair_values(rows)
    hidden = pair_features @ weights["bits"]
    hidden += (own @ weights["antecedent"])[left]
    hidden += np.repeat(own[right] @ weights["anaphor"], counts, 0)
    top = top_layer(weights, hidden)
    log_odds = top @ weights["out"] - np.repeat(own[right] @ weights["new"], counts)
    loss, slope = ranking_loss(log_odds, examples.corefer[rows], edges)

    # Most candidates are plainly wrong and have no gradient worth carrying back.
    live = np.flatnonzero(np.abs(slope) > 1e-3)
    slope = slope[live] / len(anaphors)
    top, hidden, pair_features = top[live], hidden[live], pair_features[live]
    d_top = np.outer(slope, weights["out"]) * (top > 0)
    d_hidden = (d_top @ weights["top"].T) * (hidden > 0)
    to_left = _scatter(left[live], len(mentions))
    to_right = _scatter(np.repeat(right, counts)[live], len(mentions))
    d_left, d_right, d_new = to_left @ d_hidden, to_right @ d_hidden, -(to_right @ slope)
    d_own = d_left @ weights["antecedent"].T + d_right @ weights["anaphor"].T
    d_own = (d_own + np.outer(d_new, weights["new"])) * (own > 0)
    return loss / len(anaphors), {
        "words": words.T @ (d_own @ weights["mention"].T),
        "mention": summed.T @ d_own,
        "meaning": vectors.T @ d_own,
        "antecedent": own.T @ d_left,
        "anaphor": own.T @ d_right,
        "new": own.T @ d_new,
        "bits": pair_features.T @ d_hidden,
        "top": hidden.T @ d_top,
        "top_bias": d_top.sum(0),
        "out": top.T @ slope,
    }


def _scatter(targets: np.ndarray, size: int) -> csr_matrix:
    """The matrix that adds each row to its target."""
    ones = np.ones(len(targets), np.float32)
    return csr_matrix((ones, targets, np.arange(len(targets) + 1)), (len(targets), size)).T


def _initial(examples: Examples, random: np.random.Generator) -> Weights:
    shapes = {
        "words": ((examples.features.size, EMBEDDING), 0.03),
        "mention": ((EMBEDDING, HIDDEN), 0.2),
        "meaning": ((examples.vectors.shape[1], HIDDEN), 0.05),
        "antecedent": ((HIDDEN, HIDDEN), 0.1),
        "anaphor": ((HIDDEN, HIDDEN), 0.1),
        "new": ((HIDDEN,), 0.1),
        "bits": ((len(examples.features.pair_features), HIDDEN), 0.1),
        "top": ((HIDDEN, TOP), 0.14),
        "top_bias": ((TOP,), 0.0),
        "out": ((TOP,), 0.2),
    }
    return {
        name: random.normal(0, spread, shape).astype(np.float32)
        for name, (shape, spread) in shapes.items()
    }
