"""The entities of a collection's documents, as the mentions of one table."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rcm_rules.core.columns import pack, unpack
from rcm_rules.tables.mentions import MentionTable

_PART = 1 << 17


@dataclass(eq=False)
class EntityTable(MentionTable):
    """The whole collection counts as one document. The column `source` numbers the real ones.

    Fuller names come before shorter ones, and those before descriptions, so that "Voss" chooses
    between "Ina Voss" and "Olle Voss" and cannot join them. `vectors` has a row for each value of
    the column `vector`. The matrices are SciPy's, with rows of unit length.
    """

    sources: list[str] = field(default_factory=list)  # the documents' ids
    # Packed pairs of one document's entities, which a `never` kept apart there.
    apart: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    topics: Any = None  # documents by words
    neighbours: Any = None  # documents by the documents that are most like them
    contexts: Any = None  # rows by the words around their mentions
    wordings: Any = None  # rows by the words within their mentions


def cosines(matrix: Any, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Of each two rows of a sparse or dense matrix. A pair that recurs is worked out once."""
    keys, places = np.unique(
        pack(np.maximum(left, right), np.minimum(left, right)), return_inverse=True
    )
    found = np.zeros(len(keys), np.float32)
    for start in range(0, len(keys), _PART):
        one, other = unpack(keys[start : start + _PART])
        found[start : start + _PART] = (matrix[one] * matrix[other]).sum(axis=1)
    return found[places]
