"""The sentence splitter, trained on the same texts in the many layouts that people save."""

import random
import textwrap
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from rcm_rules.languages.en.sentences import WINDOW, Gap, gaps_before
from rcm_rules.languages.en.tokeniser import tokenise
from rcm_rules.languages.en.vocabulary import WordTable
from rebuild.analyser.examples import Batch
from rebuild.analyser.fitting import fit
from rebuild.analyser.student import Encoder

_WINDOWS = 16  # in a batch


class Segmenter(nn.Module):
    def __init__(self, vocabulary: WordTable) -> None:
        super().__init__()
        self.encoder = Encoder(vocabulary, width=48, units=32, depth=1, dropout=0.15)
        self.gaps = nn.Embedding(len(Gap), 48)
        self.output = nn.Linear(64, 1)

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        odds = self.output(self.encoder(batch.words, self.gaps(batch.given)))
        return {"start": torch.cat([torch.zeros_like(odds), odds], -1)}


def train_segmenter(segmenter: Segmenter, texts: Sequence[list[str]], epochs: int) -> None:
    """Each text is a list of its sentences."""

    def draw() -> list[Batch]:
        windows = [window for sentences in texts for window in _windows(sentences)]
        random.shuffle(windows)
        batches = []
        for i in range(0, len(windows), _WINDOWS):
            words, gaps, starts = zip(*windows[i : i + _WINDOWS], strict=True)
            targets = {"start": torch.tensor(starts)}
            batches.append(Batch(list(words), targets, torch.from_numpy(np.stack(gaps))))
        return batches

    fit(segmenter, torch.optim.AdamW(segmenter.parameters(), lr=6e-3, fused=True), draw, epochs)


def laid_out(sentences: list[str]) -> str:
    """The sentences in random paragraphs, which may be wrapped. Only white space changes."""
    paragraph_rate = random.choice([0, 0.2, 0.2, 0.4, 0.4, 1])
    heading_rate = random.choice([0.9, 1, 1]) if paragraph_rate else 0
    paragraphs = [""]
    for sentence in sentences:
        paragraphs[-1] += sentence + " "
        closed = sentence.rstrip("\"'”’)]").endswith((".", "!", "?"))
        if random.random() < (paragraph_rate if closed else heading_rate):
            paragraphs.append("")
    if random.random() < 0.4:
        width, slack = random.randint(35, 120), random.choice([0, 0, 0.15])
        paragraphs = [_wrapped(paragraph, width, slack) for paragraph in paragraphs]
    return random.choice(["\n", "\n", "\n\n"]).join(map(str.strip, paragraphs))


def _wrapped(paragraph: str, width: int, slack: float) -> str:
    """With slack, a line may end early, as in a proportional font."""
    width = round(width * (1 - slack * random.random()))
    return textwrap.fill(paragraph, width, break_long_words=False, break_on_hyphens=False)


def _windows(sentences: list[str]) -> list[tuple[list[str], np.ndarray, list[int]]]:
    text = laid_out(sentences)
    words, starts, ends = tokenise(text)
    gaps = gaps_before(text, starts, ends)
    # Layout moves offsets, so sentences are found by counting the characters that are not space.
    visible = np.cumsum([0, *(not c.isspace() for c in text)])[starts]
    firsts = np.cumsum([0, *(len("".join(sentence.split())) for sentence in sentences)])
    opens = np.isin(visible, firsts).astype(int).tolist()
    shift = random.choice([0, random.randrange(WINDOW)])
    cuts = [slice(i, i + WINDOW) for i in range(shift, len(words) - WINDOW + 1, WINDOW)]
    return [(words[cut], gaps[cut], opens[cut]) for cut in cuts]
