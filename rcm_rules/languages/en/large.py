"""The analyser of the large English model: the embedded one's decoding on a transformer's states.

Words, sentences, lemmas and word vectors come from the embedded analyser's folder.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from rcm_rules.analysis.pretrained.transformer import Transformer
from rcm_rules.core.document import Tokens
from rcm_rules.core.resources import MODELS
from rcm_rules.core.storage import load_part
from rcm_rules.languages.en.analyser import EnglishAnalyser, EnglishNetworks, parsed_lengths
from rcm_rules.languages.en.encoder import Arrays, Embedded, Linear, Lstms
from rcm_rules.languages.en.parser import Labels, Parse, Parser

WORDS = MODELS / "en-analyser"
_STRETCH = 5000  # words whose states are held at a time


class LargeEnglishAnalyser(EnglishAnalyser):
    def __init__(self, folder: Path, transformer: Transformer | None = None) -> None:
        """Without a `transformer`, it reads the one that its folder names."""
        super().__init__(folder)
        self._transformer = transformer

    def networks(self) -> EnglishNetworks:
        return self._networks

    @cached_property
    def _networks(self) -> EnglishNetworks:
        transformer = self._transformer or Transformer(**load_part(self._folder, "encoder")[0])
        return _LargeNetworks(self._folder, transformer)


class _LargeNetworks(EnglishNetworks):
    rereads = False

    def __init__(self, folder: Path, transformer: Transformer) -> None:
        self._transformer = transformer
        self._settings, self._arrays = load_part(folder, "parser")
        self._states = Linear(self._arrays, "encoder.states")
        self._vectors = Linear(self._arrays, "encoder.pretrained")
        super().__init__(WORDS)

    def _load_parser(self, folder: Path) -> Parser:
        return Parser(self._arrays, _SkippedLstms(self._arrays), Labels(**self._settings))

    def _parses(self, tokens: Sequence[Tokens]) -> Iterator[Parse]:
        for its in tokens:
            whole: list[np.ndarray] = []
            for rows, part in self._stretches(its):
                whole = whole or [np.empty((len(its), *c.shape[1:]), c.dtype) for c in part]
                for column, values in zip(whole, part, strict=True):
                    column[rows] = values
            yield Parse(*whole)

    def _stretches(self, tokens: Tokens) -> Iterator[tuple[slice, Parse]]:
        """The parse of a text, in runs of whole sentences."""
        bounds, spaced = np.append(0, parsed_lengths(tokens).cumsum()), spaces_before(tokens)
        cuts = np.flatnonzero(np.diff(bounds[:-1] // _STRETCH, prepend=-1))
        for first, last in pairwise([*cuts, len(bounds) - 1]):
            words = tokens.word[rows := slice(bounds[first], bounds[last])]
            states = self._transformer.states(words, spaced[rows])
            states -= self._arrays["mean"].reshape(states.shape[1:])
            states /= self._arrays["spread"].reshape(states.shape[1:])
            inputs = self._states(states.reshape(len(words), -1))
            inputs += self._vectors(self.vocabulary.vectors(words))
            parse = self._parser.parse(list(inputs), np.diff(bounds[first : last + 1]))
            yield rows, parse._replace(states=_for_linking(states))


class _SkippedLstms(Lstms):
    """LSTMs over rows that are already embedded, part of which passes straight to the output."""

    def __init__(self, arrays: Arrays) -> None:
        super().__init__(arrays)
        self._skip = float(arrays["encoder.skip"])

    def embed(self, words: Sequence[np.ndarray]) -> Embedded:
        return Embedded(np.stack(words), np.arange(len(words)))

    def encode(self, words: Embedded, lengths: np.ndarray) -> np.ndarray:
        return super().encode(words, lengths) + self._skip * words.vectors


def _for_linking(states: np.ndarray) -> np.ndarray:
    return states[:, 1:].reshape(len(states), -1).astype(np.float16)


def spaces_before(tokens: Tokens) -> list[bool]:
    return [start > end for start, end in zip(tokens.start, [0, *tokens.end], strict=False)]
