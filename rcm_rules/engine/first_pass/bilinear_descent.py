"""Training one network of the bilinear ranker. It needs torch, which scoring does not."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch

from rcm_rules.engine.first_pass.bilinear import HEADS, Block, block_log_odds
from rcm_rules.engine.first_pass.examples import Examples
from rcm_rules.engine.first_pass.likelihood import ranking_loss
from rcm_rules.engine.first_pass.ranker import Weights

EMBEDDING, WIDTH, PRODUCT, HIDDEN, TOP = 32, 384, 192, 96, 32
DECAY = 0.3
RUN = 48  # neighbouring anaphors share their candidates, so they are drawn together
RUNS_PER_STEP = 3
MIN_STEPS = 300  # a small corpus gets more epochs


def descend(
    examples: Examples,
    anaphors: np.ndarray,
    epochs: float,
    start: Weights | None,
    seed: int,
    rate: float = 0.003,
    dropout: float = 0.4,
) -> Weights:
    """AdamW on the likelihood of the true antecedents, with a rate that falls to zero."""
    random = np.random.default_rng(seed)
    initial = _initial(examples, random) | (start or {})
    weights = {k: torch.tensor(a, dtype=torch.float32).requires_grad_() for k, a in initial.items()}
    optimiser = torch.optim.AdamW(weights.values(), rate, (0.9, 0.99), 1e-6, DECAY, fused=True)
    peak = rate / 3 if start else rate  # so that what was carried over is adapted, not lost
    anaphors = anaphors[np.diff(examples.edges)[anaphors] > 0]
    steps = max(int(epochs * len(anaphors) / (RUN * RUNS_PER_STEP)), 1 if start else MIN_STEPS)
    for step, batch in zip(range(steps), _batches(anaphors, random), strict=False):
        optimiser.param_groups[0]["lr"] = peak * min((step + 1) / 50, 1 - step / steps)
        rows, counts = examples.rows(batch), examples.edges[batch + 1] - examples.edges[batch]
        block = _block(examples, batch, rows, counts)
        log_odds = block_log_odds(weights, block, partial(_dropped, random, dropout))
        edges = np.append(0, counts.cumsum())
        slope = ranking_loss(log_odds.detach().numpy(), examples.corefer[rows], edges)[1]
        slope[np.abs(slope) < 1e-7] = 0  # products of such numbers are subnormal, and slow
        log_odds.backward(torch.from_numpy(slope / len(batch)))
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
    return {name: tensor.detach().numpy().astype(np.float16) for name, tensor in weights.items()}


def _batches(anaphors: np.ndarray, random: np.random.Generator) -> Iterator[np.ndarray]:
    while True:
        runs = np.array_split(np.roll(anaphors, random.integers(RUN)), len(anaphors) // RUN + 1)
        for drawn in np.array_split(random.permutation(len(runs)), len(runs) // RUNS_PER_STEP or 1):
            yield np.concatenate([runs[run] for run in drawn])


def _block(examples: Examples, anaphors: np.ndarray, rows: np.ndarray, counts: np.ndarray) -> Block:
    mentions = np.union1d(anaphors, examples.antecedent[rows])
    return Block(
        torch.from_numpy(examples.ids[mentions]),
        torch.from_numpy(examples.vectors[mentions]).float(),
        torch.from_numpy(mentions.searchsorted(anaphors)),
        torch.from_numpy(examples.pair_values(rows)),
        torch.from_numpy(np.repeat(np.arange(len(anaphors)), counts)),
        torch.from_numpy(mentions.searchsorted(examples.antecedent[rows])),
    )


def _dropped(random: np.random.Generator, share: float, rows: torch.Tensor) -> torch.Tensor:
    """Dropout. NumPy draws bytes several times as fast as torch draws its masks."""
    kept = random.integers(0, 256, rows.shape, np.uint8) >= 256 * share
    return rows * torch.from_numpy(kept * np.float32(1 / (1 - share)))


def _initial(examples: Examples, random: np.random.Generator) -> Weights:
    shapes = {
        "words": ((examples.features.size, EMBEDDING), 0.03),
        "mention": ((EMBEDDING, WIDTH), 0.2),
        "meaning": ((examples.vectors.shape[1], WIDTH), 0.05),
        "query": ((WIDTH, PRODUCT), 0.04),
        "key": ((WIDTH, PRODUCT), 0.04),
        "directed": ((HEADS, HIDDEN), 0.1),
        "alike": ((HEADS, HIDDEN), 0.1),
        "cosine": ((1, HIDDEN), 0.2),
        "antecedent": ((WIDTH, HIDDEN), 0.04),
        "anaphor": ((WIDTH, HIDDEN), 0.04),
        "new": ((WIDTH,), 0.04),
        "bits": ((len(examples.features.pair_features), HIDDEN), 0.1),
        "top": ((HIDDEN, TOP), 0.14),
        "top_bias": ((TOP,), 0.0),
        "out": ((TOP,), 0.2),
    }
    drawn = {name: random.normal(0, spread, shape) for name, (shape, spread) in shapes.items()}
    return drawn | {"temperature": np.ones(())}
