"""The analyser of the large English model: the embedded one's decoding on a transformer's states.

Words, sentences, lemmas and word vectors come from the embedded analyser's folder.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np

from rcm_rules.analysis.pretrained.transformer import Transformer
from rcm_rules.core.document import Document, Tokens
from rcm_rules.core.heads import head_among, head_span, head_token, token_range
from rcm_rules.core.resources import MODELS
from rcm_rules.core.storage import load_part
from rcm_rules.languages.en.analyser import EnglishAnalyser, EnglishNetworks, parsed_lengths
from rcm_rules.languages.en.encoder import Arrays, Embedded, Linear, Lstms
from rcm_rules.languages.en.parser import Labels, Parse, Parser

WORDS = MODELS / "en-analyser"
_STRETCH = 5000  # words whose states are held at a time
_MOST_BYTES = 200_000_000
_NO_MENTION = 0.6  # the probability at which a word surely heads none
_TAIL = 7  # words after its head that count towards a phrase's state
_STATE_WEIGHT, _DOUBT_WEIGHT = 1.2, 10


class LargeEnglishAnalyser(EnglishAnalyser):
    def __init__(self, folder: Path, transformer: Transformer | None = None) -> None:
        """Without a `transformer`, it reads the one that its folder names."""
        super().__init__(folder, repairs=False)  # most make this parser worse
        self._transformer = transformer or Transformer(**load_part(folder, "encoder")[0])
        self._transformer.download()

    def networks(self) -> EnglishNetworks:
        return self._networks

    @cached_property
    def _networks(self) -> EnglishNetworks:
        return _LargeNetworks(self._folder, self._transformer)


class _LargeNetworks(EnglishNetworks):
    always_groups = True

    def __init__(self, folder: Path, transformer: Transformer) -> None:
        self._transformer = transformer
        self._settings, self._arrays = load_part(folder, "parser")
        self._states = Linear(self._arrays, "encoder.states")
        self._vectors = Linear(self._arrays, "encoder.pretrained")
        self._width = len(self._arrays["mean"]) // len(transformer.bands)
        super().__init__(WORDS)

    def _load_parser(self, folder: Path) -> Parser:
        return Parser(self._arrays, _SkippedLstms(self._arrays), Labels(**self._settings))

    def _parses(self, tokens: Sequence[Tokens]) -> Iterator[Parse]:
        for its in tokens:
            whole: list[np.ndarray] = []
            for rows, part in self._stretches(its):
                whole = whole or [_room(len(its), column) for column in part]
                for column, values in zip(whole, part, strict=True):
                    column[rows] = values
            yield Parse(*whole)

    def _completed(self, document: Document, given: Tokens, parse: Parse, *rest: Any) -> Document:
        if document.mentions is not None:  # nothing is in doubt about which words head one
            parse.states[:, -parse.mentions.shape[1] :] = 0
        completed = super()._completed(document, given, parse, *rest)
        if document.mentions is None:
            _head_by_names(completed, self._width)
        return completed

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
            yield rows, _firmer(parse._replace(states=_for_linking(states, parse)))


class _SkippedLstms(Lstms):
    """LSTMs over rows that are already embedded, part of which passes straight to the output."""

    def __init__(self, arrays: Arrays) -> None:
        super().__init__(arrays)
        self._skip = float(arrays["encoder.skip"])

    def embed(self, words: Sequence[np.ndarray]) -> Embedded:
        return Embedded(np.stack(words), np.arange(len(words)))

    def encode(self, words: Embedded, lengths: np.ndarray) -> np.ndarray:
        return super().encode(words, lengths) + self._skip * words.vectors


def _firmer(parse: Parse) -> Parse:
    """The decoding was set for a weaker parser, and would overrule this one too readily."""
    parse.mentions[parse.mentions[:, 0] > _NO_MENTION] = 1, 0, 0
    squares = parse.types**2
    return parse._replace(types=squares / squares.sum(1, keepdims=True))


def _head_by_names(document: Document, width: int) -> None:
    """Make "its leader Ina Voss" a name, where it is one mention that the noun heads.

    The name keeps the `width` of its own state, and takes the noun's columns about the phrase.
    """
    tokens, mentions = document.tokens, document.mentions or ()
    assert tokens and tokens.upos
    heads = [head_token(tokens, *(m.head or (m.start, m.end))) for m in mentions]
    taken = set(heads)
    for mention, noun in zip(mentions, heads, strict=True):
        stop, last = noun + 1, token_range(tokens, mention.start, mention.end)[1]
        while stop < last and tokens.upos[stop] == "PROPN":
            stop += 1
        name = range(noun + 1, stop)
        if name and tokens.upos[noun] == "NOUN" and taken.isdisjoint(name):
            head = head_among(tokens, name.start, stop)
            mention.kind = "name"
            mention.head = head_span(tokens, head, "name", tokens.start[name[0]], mention.end)
            tokens.states[head, width:] = tokens.states[noun, width:]


def _room(rows: int, like: np.ndarray) -> np.ndarray:
    """An empty column. The states of a long book are kept on disk, as few are read again."""
    shape = rows, *like.shape[1:]
    if rows * like[0].nbytes < _MOST_BYTES:
        return np.empty(shape, like.dtype)
    with TemporaryFile() as file:
        return np.memmap(file, like.dtype, "w+", shape=shape)


def _for_linking(states: np.ndarray, parse: Parse) -> np.ndarray:
    """What the first pass reads of a word: its state, its phrase's, and the parser's doubts."""
    own = _STATE_WEIGHT * states[:, 1:].mean(1)
    sums, word = np.cumsum([0 * own[0], *own], 0), np.arange(len(own))
    first, stop = word + parse.pointers[:, 1], word + parse.pointers[:, 2].clip(max=_TAIL) + 1
    phrase = (sums[stop] - sums[first]) / (stop - first)[:, None]
    doubts = _DOUBT_WEIGHT * np.hstack([parse.types, parse.mentions])
    return np.hstack([own, phrase, doubts], dtype=np.float16)


def spaces_before(tokens: Tokens) -> list[bool]:
    return [start > end for start, end in zip(tokens.start, [0, *tokens.end], strict=False)]
