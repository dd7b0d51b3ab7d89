"""Bags of words as sparse matrices."""

from array import array
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from rcm_rules.core.columns import Vocabulary


class Counts:
    """A matrix of rows by words, which grows a row at a time."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._words, self._edges = vocabulary, array("i"), array("q", [0])

    def add(self, words: Iterable[str]) -> None:
        self._words.extend(map(self._vocabulary.codes.__getitem__, words))
        self._edges.append(len(self._words))

    def matrix(self) -> Any:
        shape = len(self._edges) - 1, len(self._vocabulary.codes)
        cells = np.ones(len(self._words), np.float32)
        matrix = csr_array((cells, np.array(self._words), np.array(self._edges)), shape)
        matrix.sum_duplicates()
        return matrix


def unit_rows(matrix: Any, weights: np.ndarray | None = None) -> Any:
    """Each row at unit length. With `weights`, one for each word, the cells become tf-idf."""
    if weights is not None:
        matrix.data = (1 + np.log(matrix.data)) * weights[matrix.indices]
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    matrix.data /= np.repeat(np.maximum(lengths, 1e-9), np.diff(matrix.indptr))
    return matrix
