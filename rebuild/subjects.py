"""Training the Japanese detector. It learns from every subject of WAC, overt or omitted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from rhoknp import Sentence
from scipy.sparse import csr_matrix, vstack
from torch.nn.functional import dropout, embedding_bag

from rcm_rules.core.columns import bounds, ranges
from rcm_rules.core.document import Record, Span
from rcm_rules.formats.knp.phrases import Phrases
from rcm_rules.languages.ja.detection import (
    EARLIER,
    OUTSIDE,
    OVERT,
    Detector,
    Reading,
    SubjectChoices,
    logits,
)
from rcm_rules.languages.ja.selection import Vectors

NETWORKS = 3
WIDTH = 32
EPOCHS = 4
RUN, RUNS_PER_STEP = 8, 16  # neighbouring predicates share their nouns, so are drawn together
DROPOUT = 0.4
MIN_COUNTS = (6, 6, 16)  # of a predicate's clue, a noun's and a pair's
RANKING = 0.3  # the extra weight of choosing among earlier nouns, given that one is the subject


def _subjects(path: str) -> Iterator[tuple[Span, Span]]:
    """A KNP file's predicates with their ga arguments, of which the key keeps only the omitted."""
    spans, tags, at = {}, [], 0
    for markup in Path(path).read_text("utf-8").split("EOS\n")[:-1]:
        sentence = Sentence.from_knp(markup + "EOS", post_init=False)
        for index, phrase in enumerate(sentence.base_phrases):
            span = spans[sentence.sid, index] = at, at + len(phrase.text)
            tags += [
                (span, (t.sid, t.base_phrase_index)) for t in phrase.rel_tags if t.type == "ガ"
            ]
            at = span[1]
        at += 1
    return ((span, spans[target]) for span, target in tags if target in spans)


def _labels(
    record: Record, phrases: Phrases, choices: SubjectChoices
) -> tuple[list[int], np.ndarray]:
    """Each predicate's place, and by pair whether the noun is its subject."""
    tokens, chains = phrases.tokens, record.chains
    ending = {m.end: chains.entity[m.id] for m in record.document.mentions or ()}
    named = list(_subjects(str(record.document.path)))
    places, wanted = [], []
    for head in phrases.predicates:
        start, end = phrases.span(head)
        zeros = [to for (a, b), to in chains.zeros.items() if a < end and start < b]
        places.append(OVERT if not zeros else OUTSIDE if zeros[0] is None else EARLIER)
        targets = [target for (a, b), target in named if a <= tokens.start[head] < b]
        overt = {ending[at] for a, b in targets for at in range(a + 1, b + 1) if at in ending}
        wanted.append({chains.entity[to] for to in zeros if to} if zeros else overt)
    right = [
        ending.get(tokens.end[token]) in wanted[row] and earlier == (places[row] == EARLIER)
        for row, token, earlier in zip(
            choices.predicate, choices.token, choices.earlier, strict=True
        )
    ]
    return places, np.array(right, bool)


class Lessons:
    """A corpus as one table of choices, with the right ones."""

    def __init__(self, records: Sequence[Record], vectors: Vectors) -> None:
        names: dict[str, int] = {}
        self.phrases = [Phrases(r.document.tokens) for r in records if r.document.tokens]
        parts = [
            SubjectChoices.of(phrases, vectors, lambda name: names.setdefault(name, len(names)))
            for phrases in self.phrases
        ]
        for part in parts:
            for clues in part.clues:
                clues.resize(clues.shape[0], len(names))
        stacked = [vstack([part.clues[i] for part in parts], "csr") for i in range(3)]
        common = np.flatnonzero(
            sum(m.getnnz(0) >= n for m, n in zip(stacked, MIN_COUNTS, strict=True))
        )
        self.features = np.array(list(names), object)[common].tolist()
        self.clues = [matrix[:, common] for matrix in stacked]
        self.edges = [np.cumsum([0, *(p.clues[i].shape[0] for p in parts)]) for i in range(3)]
        self.parts = parts
        labels = [_labels(*own) for own in zip(records, self.phrases, parts, strict=True)]
        self.place = np.array([place for places, _ in labels for place in places])
        self.right = np.concatenate([right for _, right in labels])
        self.predicate_vectors = np.concatenate([part.predicate_vectors for part in parts])
        self.noun_vectors = np.concatenate([part.noun_vectors for part in parts])
        self.centre = self.noun_vectors.mean(0)
        self.earlier = np.concatenate([part.earlier for part in parts])
        self.predicate = np.concatenate(
            [p.predicate + self.edges[0][i] for i, p in enumerate(parts)]
        )
        self.noun = np.concatenate([p.noun + self.edges[1][i] for i, p in enumerate(parts)])
        self.pairs = bounds(self.predicate, len(self.place))
        self.named = np.bincount(self.predicate, self.right, len(self.place)) > 0

    def train(self, documents: np.ndarray) -> Detector:
        """From the chosen documents."""
        taught = np.repeat(documents, np.diff(self.edges[0])) & (
            self.named | (self.place != EARLIER)
        )
        networks = [_descend(self, np.flatnonzero(taught), seed) for seed in range(NETWORKS)]
        weights = {name: np.stack([network[name] for network in networks]) for name in networks[0]}
        weights["clues"] = (weights["clues"] * 128).round() / 128 + 0.0  # so that it compresses
        return Detector(self.features, {name: a.astype(np.float16) for name, a in weights.items()})

    def held_out(self, folds: np.ndarray) -> "HeldOut":
        readings = {}
        for fold in np.unique(folds):
            detector = self.train(folds != fold)
            for i in np.flatnonzero(folds == fold):
                clues = tuple(
                    m[e[i] : e[i + 1]] for m, e in zip(self.clues, self.edges, strict=True)
                )
                choices = self.parts[i]._replace(clues=clues)
                readings[_identity(self.phrases[i])] = detector.weigh(self.phrases[i], choices)
        return HeldOut([], {}, readings)


@dataclass
class HeldOut(Detector):
    """Reads each training text as a detector that never saw it does, like any later text."""

    readings: dict[str, Reading]

    def read(self, phrases: Phrases, vectors: Vectors) -> Reading:
        return self.readings[_identity(phrases)]


def _identity(phrases: Phrases) -> str:
    return repr((phrases.tokens.word, phrases.tokens.parent, phrases.upos))


def _descend(lessons: Lessons, predicates: np.ndarray, seed: int) -> dict[str, np.ndarray]:
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    shapes = {
        **dict.fromkeys(("predicate_meaning", "noun_meaning"), (len(lessons.centre), WIDTH)),
        **dict.fromkeys(("predicate", "noun", "selection"), (WIDTH, WIDTH)),
        **dict.fromkeys(("places", "plain_places"), (WIDTH, 3)),
        **dict.fromkeys(("out", "plain_out"), (WIDTH, 1)),
    }
    dense = {name: (0.1 * torch.randn(shape)).requires_grad_() for name, shape in shapes.items()}
    clues = (0.01 * torch.randn(len(lessons.features), WIDTH)).requires_grad_()
    weights = {**dense, "clues": clues, "centre": torch.from_numpy(lessons.centre)}
    groups: list[dict[str, Any]] = [
        {"params": [clues], "lr": 0.01, "eps": 2e-4},  # rare clues move slowly
        {"params": [w for name, w in dense.items() if "meaning" in name], "lr": 0.02},
        {"params": [w for name, w in dense.items() if "meaning" not in name], "lr": 0.005},
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.1, fused=True)
    runs = np.array_split(predicates, len(predicates) // RUN + 1)
    order = np.concatenate([random.permutation(len(runs)) for _ in range(EPOCHS)])
    steps = np.array_split(order, len(order) // RUNS_PER_STEP + 1)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 20, 1 - step / len(steps))
    )
    for drawn in steps:
        optimiser.zero_grad()
        _loss(lessons, weights, np.concatenate([runs[run] for run in drawn])).backward()
        optimiser.step()
        schedule.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def _loss(lessons: Lessons, weights: dict[str, torch.Tensor], predicates: np.ndarray) -> Any:
    counts = np.diff(lessons.pairs)[predicates]
    pairs = ranges(lessons.pairs[predicates], counts)
    nouns, noun = np.unique(lessons.noun[pairs], return_inverse=True)
    rows = torch.from_numpy(np.repeat(np.arange(len(predicates)), counts))

    def thinned(vectors: np.ndarray) -> torch.Tensor:
        centre = weights["centre"]
        return centre + (torch.from_numpy(vectors) - centre) * dropout(centre * 0 + 1, DROPOUT)

    def total(odds: torch.Tensor, chosen: np.ndarray | bool = True) -> torch.Tensor:
        return torch.zeros(len(predicates)).index_add(0, rows, odds * torch.as_tensor(chosen))

    batch = SimpleNamespace(
        predicate=rows,
        noun=torch.from_numpy(noun),
        predicate_vectors=thinned(lessons.predicate_vectors[predicates]),
        noun_vectors=thinned(lessons.noun_vectors[nouns]),
    )
    drawn = zip(lessons.clues, (predicates, nouns, pairs), strict=True)
    summed = [_summed(clues[own], weights["clues"]) for clues, own in drawn]
    of_pairs, of_places = (x.exp() for x in logits(weights, summed, batch))
    place = lessons.place[predicates]
    unnamed = (place[:, None] == (OVERT, OUTSIDE)) & ~lessons.named[predicates, None]
    right = total(of_pairs, lessons.right[pairs]) + (of_places * torch.from_numpy(unnamed)).sum(1)
    omitted = torch.from_numpy(place == EARLIER)
    ranking = (right[omitted] / total(of_pairs, lessons.earlier[pairs])[omitted]).log().sum()
    joint = (right / (total(of_pairs) + of_places.sum(1))).log().sum()
    return -(joint + RANKING * ranking) / len(predicates)


def _summed(clues: csr_matrix, embeddings: torch.Tensor) -> torch.Tensor:
    columns, starts = torch.from_numpy(clues.indices), torch.from_numpy(clues.indptr[:-1])
    kept = dropout(torch.ones(clues.nnz), DROPOUT)
    return embedding_bag(columns, embeddings, starts, mode="sum", per_sample_weights=kept)
