"""The small networks that ship, as torch trains them. `rcm_rules.languages.en` runs them."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from rcm_rules.languages.en.parser import Labels
from rcm_rules.languages.en.vocabulary import WordTable, spelling
from rebuild.analyser.examples import Batch, Sentence, by_equal_length, gold_batch
from rebuild.analyser.fitting import fit
from rebuild.analyser.outputs import Outputs, presence

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
BATCH = 1000  # words
_DIMENSIONS = 256
_FEATURES = 12_000
_GOLD_REPEATS = 2  # in an epoch


def quantised(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Bytes, and the scale of each column."""
    scale = (np.abs(matrix).max(0) / 127).astype(np.float32)
    return np.round(matrix / scale).astype(np.int8), scale


def build_vocabulary(words: Iterable[str]) -> WordTable:
    """The principal components of the pretrained pieces, and the most frequent features."""
    ids = AutoTokenizer.from_pretrained(PRETRAINED).get_vocab()
    table = AutoModel.from_pretrained(PRETRAINED).get_input_embeddings().weight.detach().numpy()
    table = table - table.mean(0)
    axes = np.linalg.eigh(table.T @ table).eigenvectors[:, ::-1][:, :_DIMENSIONS]
    counts: Counter[str] = Counter()
    for word, count in Counter(words).items():
        counts.update(dict.fromkeys(spelling(word), count))
    features = ["", *(feature for feature, n in counts.most_common(_FEATURES) if n >= 5)]
    return WordTable(sorted(ids, key=ids.get), features, *quantised(table @ axes))


class Encoder(nn.Module):
    """Reads sequences of equal length, since padding would reach the backward direction."""

    def __init__(
        self, vocabulary: WordTable, width: int, units: int, depth: int, dropout: float
    ) -> None:
        super().__init__()
        self.vocabulary, self.dropout = vocabulary, dropout
        self.pretrained = nn.Linear(_DIMENSIONS, width)
        self.features = nn.EmbeddingBag(len(vocabulary.features), width, mode="sum")
        nn.init.normal_(self.pretrained.weight, std=0.5)  # its inputs have unit length
        nn.init.normal_(self.features.weight, std=0.1)
        self.layers = nn.ModuleList(
            nn.LSTM(2 * units if i else width, units, batch_first=True, bidirectional=True)
            for i in range(depth)
        )

    def forward(self, words: list[list[str]], extra: Tensor | float = 0.0) -> Tensor:
        flat = [word for sequence in words for word in sequence]
        features = torch.from_numpy(self.vocabulary.feature_ids(flat))
        if self.training:
            features[:, 0] *= torch.rand(len(flat)) > 2 * self.dropout  # as if the word were new
        inputs = self.pretrained(torch.from_numpy(self.vocabulary.vectors(flat)))
        inputs = (inputs + self.features(features)).unflatten(0, (len(words), -1)) + extra
        states = self.layers[0](self._dropped(inputs))[0]
        for layer in self.layers[1:]:
            states = states + layer(self._dropped(states))[0]
        return self._dropped(states)

    def _dropped(self, states: Tensor) -> Tensor:
        """Dropout with one mask for a whole sequence."""
        mask = states.new_ones(len(states), 1, states.shape[2])
        return states * nn.functional.dropout(mask, self.dropout, self.training)


class Student(nn.Module):
    def __init__(self, vocabulary: WordTable, labels: Labels, dropout: float = 0.08) -> None:
        super().__init__()
        self.encoder = Encoder(vocabulary, width=192, units=128, depth=3, dropout=dropout)
        self.outputs = Outputs(256, labels, arc=64, edge=32, label=96)

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        return self.outputs(self.encoder(batch.words), presence(batch.words), batch.given)


def train_student(
    student: Student,
    gold: Sequence[Sentence],
    taught: Sequence[Batch],
    labels: Labels,
    epochs: int,
    after_epoch: Callable[[], None] = lambda: None,
) -> None:
    def draw() -> list[Batch]:
        groups = by_equal_length(random.sample([*gold] * _GOLD_REPEATS, k=size), BATCH)
        return [*taught, *(gold_batch(group, labels) for group in groups)]

    size = len(gold) * _GOLD_REPEATS
    optimiser = torch.optim.AdamW(
        student.parameters(), lr=4e-3, betas=(0.9, 0.98), weight_decay=0.03, fused=True
    )
    fit(student, optimiser, draw, epochs, after_epoch, type=2.5, count=2)


def arrays_of(network: nn.Module) -> dict[str, np.ndarray]:
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    arrays = {name: array.astype(np.float16) for name, array in weights.items()}
    name = "encoder.features"
    arrays[f"{name}.weight"], arrays[f"{name}.scale"] = quantised(weights[f"{name}.weight"])
    return arrays
