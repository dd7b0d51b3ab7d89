"""The embedded analyser's encoder: bidirectional LSTMs over word vectors and spellings."""

from collections.abc import Sequence

import numpy as np

from rcm_rules.analysis.networks import Arrays, Embedded, Linear, Lstms
from rcm_rules.languages.en.vocabulary import WordTable


class Encoder(Lstms):
    def __init__(self, arrays: Arrays, vocabulary: WordTable) -> None:
        super().__init__(arrays)
        self._vocabulary = vocabulary
        self._pretrained = Linear(arrays, "encoder.pretrained")
        self._features = arrays["encoder.features.weight"]
        self._feature_scale = arrays["encoder.features.scale"]

    def embed(self, words: Sequence[str]) -> Embedded:
        row_of = {word: row for row, word in enumerate(dict.fromkeys(words))}
        distinct = list(row_of)
        vectors = self._pretrained(self._vocabulary.vectors(distinct))
        features = self._features[self._vocabulary.feature_ids(distinct).T]
        vectors += features.sum(0, dtype=np.int16) * self._feature_scale
        return Embedded(vectors, np.fromiter(map(row_of.__getitem__, words), np.intp, len(words)))
