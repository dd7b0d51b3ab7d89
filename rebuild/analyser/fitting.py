"""The training loop."""

import logging
import random
import time
from collections.abc import Callable

import torch
from torch import nn

from rebuild.analyser.examples import Batch
from rebuild.analyser.outputs import loss_of

log = logging.getLogger(__name__)
_WARM_UP = 0.04  # of all steps
# Without these instructions bfloat16 is emulated, many times slower than float32.
FAST_BFLOAT16 = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))


def mixed_precision() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=FAST_BFLOAT16)


def fit(
    network: nn.Module,
    optimiser: torch.optim.Optimizer,
    draw: Callable[[], list[Batch]],
    epochs: int,
    after_epoch: Callable[[], None] = lambda: None,
    **weights: float,
) -> None:
    """Train on what `draw` gives for each epoch, at a rate that rises and then falls to zero.

    `weights` scale the losses of the targets that they name.
    """
    peaks = [group["lr"] for group in optimiser.param_groups]
    for epoch in range(epochs):
        network.train()
        batches, total, began = draw(), 0.0, time.process_time()
        random.shuffle(batches)
        # Not each batch's own size, which would give the words of a small one more weight.
        size = sum(len(words) for batch in batches for words in batch.words) / len(batches)
        for step, batch in enumerate(batches):
            done = (epoch + (step + 0.5) / len(batches)) / epochs
            for group, peak in zip(optimiser.param_groups, peaks, strict=True):
                group["lr"] = peak * min(done / _WARM_UP, 1, 1.4 * (1 - done))
            with mixed_precision():
                scores = network(batch)
            losses = [
                weights.get(name, 1) * loss_of(scores[name], target)
                for name, target in batch.targets.items()
            ]
            loss = torch.stack(losses).sum() / size
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            total += loss.item()
        seconds = time.process_time() - began
        log.info(
            "epoch %d of %d: loss %.3f, %.0f s", epoch + 1, epochs, total / len(batches), seconds
        )
        network.eval()
        after_epoch()
