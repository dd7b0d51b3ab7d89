"""A RoBERTa parser and mention finder, which labels raw text for the student."""

import random
from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from rcm_rules.languages.en.parser import Labels
from rcm_rules.languages.en.vocabulary import STRAIGHT_QUOTES
from rebuild.analyser.examples import Batch, Sentence, by_length, gold_batch
from rebuild.analyser.fitting import fit, mixed_precision
from rebuild.analyser.outputs import Outputs, presence

PRETRAINED = "FacebookAI/roberta-base"
_LAYERS, _FROZEN = 10, 3
_PLACE_SENTENCES = 450  # an epoch


class Teacher(nn.Module):
    def __init__(self, labels: Labels) -> None:
        super().__init__()
        self.tokeniser = AutoTokenizer.from_pretrained(PRETRAINED, add_prefix_space=True)
        self.encoder = AutoModel.from_pretrained(
            PRETRAINED,
            num_hidden_layers=_LAYERS,
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,  # drawing the masks is slow on a CPU
            attention_probs_dropout_prob=0.0,
        )
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:_FROZEN].requires_grad_(False)
        self.dropout = nn.Dropout(0.15)
        self.outputs = Outputs(
            self.encoder.config.hidden_size, labels, arc=256, edge=128, label=256
        )

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        return self.outputs(self.states(batch.words), presence(batch.words), batch.given)

    def states(self, words: list[list[str]]) -> Tensor:
        """For each word, the mean state of its pieces."""
        plain = [[word.translate(STRAIGHT_QUOTES)[:30] for word in sentence] for sentence in words]
        pieces = self.tokeniser(
            plain, is_split_into_words=True, padding=True, truncation=True, return_tensors="pt"
        )
        owners = torch.tensor(
            [[-1 if i is None else i for i in pieces.word_ids(row)] for row in range(len(words))]
        )
        owned = owners[:, None, :] == torch.arange(max(map(len, words)))[None, :, None]
        states = self.encoder(**pieces).last_hidden_state
        return self.dropout((owned / owned.sum(-1, keepdim=True).clamp(min=1)) @ states)

    @torch.no_grad()
    def label(self, words: list[list[str]]) -> Batch:
        """A batch whose targets are probabilities, scaled by how likely each is to matter."""
        present = presence(words)
        with mixed_precision():
            scores = self.outputs(self.states(words), present, None)
        targets = {k: v.float().softmax(-1) * present[..., None] for k, v in scores.items()}
        heads_any, heads_two = 1 - targets["count"][..., :1], targets["count"][..., 2:]
        for side in ("first", "last"):
            targets[side] *= heads_any
            targets[f"outer_{side}"] *= heads_two
        # A user's mention may have any word as its head, so every word learns a little of types.
        targets["type"] *= heads_any.clamp(min=0.05)
        halved = {name: target.bfloat16() for name, target in targets.items()}
        return Batch(words, halved, scores["parent"].argmax(-1))


def train_teacher(
    teacher: Teacher,
    gold: Sequence[Sentence],
    places: Sequence[Sentence],
    labels: Labels,
    epochs: int,
    after_epoch: Callable[[], None] = lambda: None,
) -> None:
    def draw() -> list[Batch]:
        sentences = [*gold, *random.sample(places, min(_PLACE_SENTENCES, len(places)))]
        return [gold_batch(group, labels) for group in by_length(sentences, 480)]

    groups = [
        {"params": [p for p in teacher.encoder.parameters() if p.requires_grad], "lr": 1.2e-4},
        {"params": list(teacher.outputs.parameters()), "lr": 1.5e-3},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    fit(teacher, optimiser, draw, epochs, after_epoch)
