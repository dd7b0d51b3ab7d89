"""Training the name tagger's CRF, by AdaGrad with dropout."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_matrix

from rcm_rules.core.document import Document
from rcm_rules.languages.zh.crf import (
    FIRST,
    LABELS,
    LAST,
    MIDDLE,
    ONLY,
    PARTS,
    SCALE,
    TYPES,
    Crf,
    legal,
)
from rcm_rules.languages.zh.features import Characters, characters
from rcm_rules.languages.zh.words import fold, segment

EPOCHS, BATCH, RATE, DROPOUT = 12, 32, 0.12, 0.4
KEPT = 90_000  # features, by the size of their weights


def examples(documents: Sequence[Document]) -> tuple[Characters, np.ndarray]:
    """The characters of documents whose names are marked, and their labels."""
    *columns, gold = map(np.concatenate, zip(*_examples(documents), strict=True))
    return Characters(*columns), gold


def batches(
    lengths: np.ndarray, epochs: int, random: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows of a few sentences, and where they lie once the sentences are padded."""
    starts = lengths.cumsum() - lengths
    for _ in range(epochs):
        # Sentences of like length go together, so that little is padded.
        order = np.argsort(lengths + 8 * random.random(len(lengths)))
        for first in random.permutation(range(0, len(order), BATCH)):
            batch = order[first : first + BATCH]
            real = np.arange(lengths[batch].max()) < lengths[batch, None]
            yield (starts[batch, None] + np.arange(real.shape[1]))[real], real


def train(characters: Characters, gold: np.ndarray) -> Crf:
    keys, meaning, lengths = characters
    keys, features = np.unique(keys, return_inverse=True)
    shapes = (len(keys), LABELS), (meaning.shape[1], LABELS), (LABELS, LABELS)
    weights = [np.zeros(shape, np.float32) for shape in shapes]
    squares = [np.full(shape, 0.1, np.float32) for shape in shapes]
    random = np.random.default_rng(0)
    for rows, real in batches(lengths, EPOCHS, random):
        used, matrix = _dropped(features[rows], random)
        dense = meaning[rows].astype(np.float32)
        scores = matrix @ weights[0][used] + dense @ weights[1]
        slope, moves = _gradient(scores, weights[2], gold[rows], real)
        steps = (used, matrix.T @ slope), (..., dense.T @ slope), (..., moves)
        for weight, square, (where, step) in zip(weights, squares, steps, strict=True):
            square[where] = summed = square[where] + step * step
            weight[where] -= RATE * step / np.sqrt(summed)
    kept = np.sort(np.argsort(-np.ptp(weights[0], axis=1), kind="stable")[:KEPT])
    table = np.pad((weights[0][kept] * SCALE).round().clip(-127, 127), ((0, 1), (0, 0)))
    return Crf(keys[kept], table.astype(np.int8), weights[1], weights[2])


def _examples(documents: Sequence[Document]) -> Iterator[tuple[np.ndarray, ...]]:
    for document in documents:
        labels = np.zeros(len(document.text), int)
        for name in document.mentions or ():
            if name.kind == "name":
                size = name.end - name.start
                parts = [ONLY] if size == 1 else [FIRST, *[MIDDLE] * (size - 2), LAST]
                labels[name.start : name.end] = 1 + TYPES.index(name.type) * len(PARTS)
                labels[name.start : name.end] += parts
        tokens = segment(document.text, fold(document.text))
        offsets = [at for span in zip(tokens.start, tokens.end, strict=True) for at in range(*span)]
        keys, meaning, lengths = characters(tokens)
        yield keys, meaning.astype(np.float16), lengths, labels[offsets]


def _dropped(features: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, csr_matrix]:
    """The features in use, and characters by those features, with some left out."""
    kept = random.random(features.shape, np.float32) >= DROPOUT
    used, columns = np.unique(features[kept], return_inverse=True)
    values = np.full(len(columns), 1 / (1 - DROPOUT), np.float32)
    return used, csr_matrix((values, columns, np.append(0, kept.sum(axis=1).cumsum())))


def _gradient(
    scores: np.ndarray, moves: np.ndarray, gold: np.ndarray, real: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Of the loss by scores and by moves. Sentences are padded, at both ends, with the label 0."""
    real = np.pad(real, ((0, 0), (1, 1)))
    emit = np.zeros((*real.shape, LABELS))
    emit[..., 0] = 1
    emit[real] = np.exp(scores - scores.max(axis=1, keepdims=True)) + 1e-20
    move = np.exp(moves) * legal()
    forward, backward = emit.copy(), emit.copy()  # each holds its own position's emission
    for i in range(1, real.shape[1]):
        for table, here, there, step in ((forward, i, i - 1, move), (backward, ~i, -i, move.T)):
            table[:, here] *= table[:, there] @ step
            table[:, here] /= table[:, here].sum(axis=1, keepdims=True)
    pairs = forward[:, :-1, :, None] * move * backward[:, 1:, None, :]
    pairs /= pairs.sum(axis=(2, 3), keepdims=True)
    slope = pairs.sum(axis=2)[real[:, 1:]]
    slope[np.arange(len(gold)), gold] -= 1
    path = np.zeros(real.shape, int)
    path[real] = gold
    expected = pairs.sum(axis=(0, 1))
    np.subtract.at(expected, (path[:, :-1], path[:, 1:]), 1)
    return slope.astype(np.float32), expected.astype(np.float32)
