"""The network that reads tags, syntax, mentions and types off the encoder's states."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from rcm_rules.analysis.pretrained.transformer import Transformer
from rcm_rules.core.document import Document
from rcm_rules.core.files import writing_folder
from rcm_rules.core.storage import save_part
from rcm_rules.formats import read
from rcm_rules.languages.en.analyser import EnglishAnalyser
from rcm_rules.languages.en.parser import Labels
from rebuild.analyser.examples import (
    PLACES,
    Batch,
    Sentence,
    by_equal_length,
    gold_batch,
    labels_of,
    sentences_of,
)
from rebuild.analyser.fitting import fit
from rebuild.analyser.outputs import Outputs, presence
from rebuild.gum import commercial_gum
from rebuild.large.encoding import ROBERTA
from rebuild.large.settings import HALF_PARSER, PARSER, ParserSettings

_REDOCRED_TYPES = {"PER": "person", "ORG": "organization", "LOC": "place", "TIME": "time"}


class EncodedWords(list[str]):
    """A sentence's words, which carry the states that they had in their document."""

    states: np.ndarray


class LargeParser(nn.Module):
    def __init__(self, labels: Labels, sample: np.ndarray) -> None:
        """`sample` holds some words' states, by which each dimension is standardised."""
        super().__init__()
        self.vectors = EnglishAnalyser().vectors
        self.register_buffer("mean", torch.tensor(sample.mean(0, dtype=np.float32)).flatten())
        self.register_buffer("spread", torch.tensor(sample.std(0, dtype=np.float32)).flatten())
        width = PARSER.width
        self.encoder = nn.ModuleDict(
            {
                "states": nn.Linear(len(self.mean), width),
                "pretrained": nn.Linear(self.vectors(["a"]).shape[1], width),
                "layers": nn.ModuleList(
                    nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)
                    for _ in range(PARSER.depth)
                ),
            }
        )
        nn.init.normal_(self.encoder["pretrained"].weight, std=0.3)
        self.outputs = Outputs(width, labels, arc=128, edge=64, label=192)

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        read = torch.from_numpy(np.stack([words.states for words in batch.words])).flatten(2)
        read = dropout((read - self.mean) / self.spread, PARSER.input_dropout, self.training)
        vectors = torch.from_numpy(self.vectors([w for words in batch.words for w in words]))
        inputs = self.encoder["states"](PARSER.input_scale * read)
        inputs = inputs + self._dropped(self.encoder["pretrained"](vectors).view_as(inputs))
        first, *others = self.encoder["layers"]
        states = first(self._dropped(inputs))[0]
        for layer in others:
            states = states + layer(self._dropped(states))[0]
        states = self._dropped(states + PARSER.skip * inputs)
        return self.outputs(states, presence(batch.words), batch.given)

    def _dropped(self, states: Tensor) -> Tensor:
        return dropout(states, PARSER.dropout, self.training)

    def arrays(self) -> dict[str, np.ndarray]:
        arrays = {name: tensor.numpy().copy() for name, tensor in self.state_dict().items()}
        arrays["encoder.states.weight"] *= PARSER.input_scale
        arrays["encoder.skip"] = np.array(PARSER.skip)
        return {name: array.astype(np.float16) for name, array in arrays.items()}


def encoded_sentences(document: Document, transformer: Transformer) -> Iterator[Sentence]:
    tokens, done = document.tokens, 0
    assert tokens is not None
    spaced = np.array(tokens.start) > [0, *tokens.end[:-1]]
    states = transformer.states(tokens.word, spaced).astype(np.float16)
    for sentence in sentences_of(document):
        sentence.words = words = EncodedWords(sentence.words)
        words.states = states[done : (done := done + len(words))]
        yield sentence


def typed_sentences(corpora: Path, transformer: Transformer) -> Iterator[Sentence]:
    """Sentences that teach types alone: Re-DocRED's names, and LitBank's kinds of place."""
    kinds_of_place = {label: label for label in PLACES}
    for name, count, labels in (
        ("redocred", PARSER.redocred, _REDOCRED_TYPES),
        ("litbank", PARSER.litbank, kinds_of_place),
    ):
        for record in list(read([corpora / "en" / name / "train.jsonl"]))[:count]:
            mentions = [
                replace(mention, type=labels[mention.type], head=None)
                for mention in record.document.mentions or ()
                if mention.type in labels and mention.kind != "pronoun"
            ]
            # The embedded analyser's syntax tells which word heads each mention.
            [parsed] = EnglishAnalyser(repairs=False).analyse([Document("", record.document.text)])
            for sentence in encoded_sentences(replace(parsed, mentions=mentions), transformer):
                if sentence.types and len(sentence.words) <= PARSER.longest_typed:
                    yield Sentence(sentence.words, types=sentence.types)


def train_parser(
    gold: Sequence[Sentence], typed: Sequence[Sentence], labels: Labels, schedule: ParserSettings
) -> LargeParser:
    def draw() -> list[Batch]:
        sentences = [*gold, *random.sample(typed, int(schedule.typed_share * len(gold)))]
        random.shuffle(sentences)
        return [gold_batch(group, labels) for group in by_equal_length(sentences, PARSER.batch)]

    parser = LargeParser(labels, np.concatenate([s.words.states for s in gold[::4]]))
    optimiser = torch.optim.AdamW(
        parser.parameters(), PARSER.rate, (0.9, 0.98), weight_decay=PARSER.decay, fused=True
    )
    fit(parser, optimiser, draw, schedule.epochs, type=2, count=2)
    return parser


def build_analysers(corpora: Path, work: Path, transformer: Transformer) -> list[Path]:
    """The folders of the analyser, and of two that each never saw one half of GUM."""
    folders = [work / name for name in ("en-large-analyser", "without-half-0", "without-half-1")]
    if all(folder.is_dir() for folder in folders):
        return folders
    documents = [list(encoded_sentences(r.document, transformer)) for r in commercial_gum(corpora)]
    typed = list(typed_sentences(corpora, transformer))
    labels = labels_of([sentence for sentences in documents for sentence in sentences])
    plans = [
        (documents, PARSER, 0),
        *((documents[1 - half :: 2], HALF_PARSER, half) for half in (0, 1)),
    ]
    for folder, (known, schedule, seed) in zip(folders, plans, strict=True):
        if not folder.is_dir():
            random.seed(seed)
            torch.manual_seed(seed)
            parser = train_parser([s for its in known for s in its], typed, labels, schedule)
            with writing_folder(folder) as draft:
                save_part(draft, "parser", labels._asdict(), parser.arrays())
                save_part(draft, "encoder", asdict(ROBERTA))
    return folders
