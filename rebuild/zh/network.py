"""Training the name tagger's LSTM. This needs the rebuild extra."""

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy, dropout

from rcm_rules.languages.zh.crf import LABELS
from rcm_rules.languages.zh.features import OWN, Characters
from rcm_rules.languages.zh.network import BUCKETS, Network
from rebuild.zh.crf import batches

EPOCHS, RATE, INPUT, HIDDEN = 14, 0.008, 96, 96


class _Learner(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.symbols = nn.Embedding(BUCKETS, 32)
        nn.init.zeros_(self.symbols.weight)
        self.mix = nn.Linear(32 + width, INPUT, bias=False)
        self.lstms = nn.ModuleList(nn.LSTM(INPUT, HIDDEN, batch_first=True) for _ in range(2))
        self.out = nn.Linear(2 * HIDDEN, LABELS)

    def forward(self, ids: torch.Tensor, meaning: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
        symbols = (self.symbols(ids) * dropout(torch.ones(*ids.shape, 1), 0.3)).sum(1)
        # Hiding the whole vector of a character or word teaches the network to read the context.
        halves = meaning.unflatten(1, (2, -1)) * dropout(torch.ones(len(ids), 2, 1), 0.15)
        mixed = dropout(self.mix(torch.cat([symbols, 4 * halves.flatten(1)], 1)), 0.25)
        states = []
        # Turning the whole batch round turns each sentence round, with its padding still last.
        for lstm, turn in zip(self.lstms, ((), (0,)), strict=True):
            padded = torch.zeros(*real.shape, INPUT)
            padded[real.flip(turn)] = mixed.flip(turn)
            states.append(lstm(padded)[0][real.flip(turn)].flip(turn))
        return self.out(dropout(torch.cat(states, 1), 0.3))


def train(characters: Characters, gold: np.ndarray) -> Network:
    torch.manual_seed(0)
    learner = _Learner(characters.meaning.shape[1])
    ids = torch.tensor((characters.keys[:, :OWN] % BUCKETS).astype(int))
    meaning, answers = torch.tensor(characters.meaning), torch.tensor(gold)
    steps = list(batches(characters.lengths, EPOCHS, np.random.default_rng(0)))
    optimiser = torch.optim.AdamW(learner.parameters(), RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, len(steps), pct_start=0.1)
    for rows, real in steps:
        scores = learner(ids[rows], meaning[rows].float(), torch.tensor(real))
        optimiser.zero_grad()
        (cross_entropy(scores, answers[rows], reduction="sum") / 1000).backward()
        nn.utils.clip_grad_norm_(learner.parameters(), 1)
        optimiser.step()
        schedule.step()
    return _exported(learner)


def _exported(learner: _Learner) -> Network:
    mix = learner.mix.weight.T.clone()
    mix[32:] *= 4
    arrays = (
        learner.symbols.weight,
        mix,
        torch.stack([lstm.weight_ih_l0.T for lstm in learner.lstms]),
        torch.stack([lstm.weight_hh_l0.T for lstm in learner.lstms]),
        torch.stack([lstm.bias_ih_l0 + lstm.bias_hh_l0 for lstm in learner.lstms]),
        learner.out.weight.T,
        learner.out.bias,
    )
    return Network(*(array.detach().half().numpy() for array in arrays))
