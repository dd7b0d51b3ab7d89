"""Matrix products in bytes, which an x86 processor does more than twice as fast."""

import torch
from torch import Tensor, nn

# Seven bits: with eight, the sums overflow on processors that lack VNNI.
_LEVELS = 127
_SMOOTHING = 0.5


class ByteLinear(nn.Module):
    """A linear layer that rounds each row of its input on a scale of its own.

    A few of a transformer's dimensions are far larger than the rest, and would use up the scale.
    `peaks` tells which, and part of their size moves into the weights (SmoothQuant, Xiao et al.).
    """

    def __init__(self, layer: nn.Linear, peaks: Tensor) -> None:
        super().__init__()
        self._shrink = peaks.clamp(min=peaks.median()) ** -_SMOOTHING
        weight = layer.weight / self._shrink
        self._scales = weight.abs().amax(1).clamp(min=1e-9) / 127
        rounded = weight.div_(self._scales[:, None]).round_()
        self._offsets = torch.stack([rounded.sum(1) * self._scales, layer.bias])
        self._zeros = torch.zeros(len(rounded), dtype=torch.long)
        self._packed = torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), None)

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2) * self._shrink
        low = rows.amin(1, keepdim=True)
        step = (rows.amax(1, keepdim=True) - low).clamp(min=1e-9) / _LEVELS
        rounded = rows.sub_(low - step / 2).div_(step).to(torch.int8).view(torch.uint8)
        weights = self._packed, self._scales, self._zeros
        outputs: Tensor = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, 0, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        outputs.mul_(step).addmm_(torch.cat([low, torch.ones_like(low)], 1), self._offsets)
        return outputs.unflatten(0, inputs.shape[:-1])


def can_quantise() -> bool:
    return torch.backends.cpu.get_cpu_capability().startswith("AVX")


def quantise(network: nn.Module, sample: Tensor) -> None:
    """Replace the network's linear layers, after watching them work on a sample of pieces."""
    peaks: dict[nn.Module, Tensor] = {}

    def watch(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peaks[layer] = inputs[0][0, 1:-1].abs().amax(0)

    layers = {n: layer for n, layer in network.named_modules() if isinstance(layer, nn.Linear)}
    for layer in layers.values():
        layer.register_forward_pre_hook(watch)
    network(sample)
    while layers:
        name, layer = layers.popitem()
        network.set_submodule(name, ByteLinear(layer, peaks.pop(layer)))
