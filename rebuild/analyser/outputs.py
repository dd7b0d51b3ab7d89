"""The output layers and the loss, which the teacher and the student share."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from rcm_rules.languages.en.parser import POINTERS, REACH, Labels

_BARRED = -1e4


class Outputs(nn.Module):
    """Scores for each word: its tag, parent and deprel, and the mentions that it heads.

    A word heads up to two mentions, as "cats" does in "cats and dogs". Pointers pick its parent
    and the first and last word of each mention.
    """

    def __init__(self, width: int, labels: Labels, arc: int, edge: int, label: int) -> None:
        super().__init__()
        self.class_sizes = {"tag": len(labels.tags), "count": 3, "type": len(labels.types)}
        self.classes = nn.Linear(width, sum(self.class_sizes.values()))
        sizes = dict(zip(POINTERS, (arc, edge, edge, edge // 2, edge // 2), strict=True))
        self.pointers = nn.ModuleDict({k: nn.Linear(width, 2 * n) for k, n in sizes.items()})
        self.distance = nn.Parameter(torch.zeros(len(POINTERS), 2 * REACH + 1))
        self.pair = nn.Linear(width, 2 * label)
        self.deprel = nn.Linear(label, len(labels.deprels))

    def forward(self, states: Tensor, present: Tensor, parents: Tensor | None) -> dict[str, Tensor]:
        """Deprels are scored for the given `parents`, or else for the best ones."""
        classes = self.classes(states).split(list(self.class_sizes.values()), -1)
        scores = dict(zip(self.class_sizes, classes, strict=True))
        position = torch.arange(states.shape[1])
        offset = position[None, :] - position[:, None]
        biases = 4 * self.distance[:, offset.clamp(-REACH, REACH) + REACH]
        padding = _BARRED * ~present[:, None, :]
        for name, bias in zip(POINTERS, biases, strict=True):
            query, key = self.pointers[name](states).chunk(2, -1)
            if name != "parent":
                bias = bias + _BARRED * (offset > 0 if name.endswith("first") else offset < 0)
            scores[name] = query @ key.mT / key.shape[-1] ** 0.5 + (bias + padding)
        if parents is None:
            parents = scores["parent"].argmax(-1)
        child, governor = self.pair(states).chunk(2, -1)
        governor = governor.gather(1, parents[..., None].expand_as(governor))
        scores["deprel"] = self.deprel(functional.relu(child + governor))
        return scores


def presence(words: list[list[str]]) -> Tensor:
    lengths = torch.tensor([len(sentence) for sentence in words])
    return torch.arange(int(lengths.max())) < lengths[:, None]


def loss_of(scores: Tensor, target: Tensor) -> Tensor:
    """Cross-entropy summed over words, against classes, sets of classes or probabilities."""
    logs = scores.float().log_softmax(-1)
    if target.dtype == torch.bool:
        return -logs.masked_fill(~target, _BARRED).logsumexp(-1)[target.any(-1)].sum()
    if target.is_floating_point():
        return -(logs * target).sum()
    return functional.nll_loss(logs.flatten(0, 1), target.flatten(), reduction="sum")
