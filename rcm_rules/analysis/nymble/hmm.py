"""A name tagger after Nymble (Bikel et al. 1997).

A state depends on the state and the word before it. A word depends on its state and the word
before it, and backs off to the word, its shape and tag, and its first and last letters alone.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from rcm_rules.analysis.networks import viterbi
from rcm_rules.analysis.nymble import states
from rcm_rules.analysis.nymble.counts import KeyedCounts
from rcm_rules.analysis.nymble.states import Family
from rcm_rules.analysis.nymble.words import Chunk, hashed, sentences, shape, tags
from rcm_rules.core.document import Tokens
from rcm_rules.core.storage import load_part, save_part

Variant = Callable[[str, str | None], str | None]
"""From a name and its type to the variant whose states it should train, or None for the usual."""

_VIEWS = ("word", "before", "bigram", "form", "prefix", "suffix")
WORD, BEFORE, BIGRAM, FORM, PREFIX, SUFFIX = range(len(_VIEWS))
# How many counts each back-off is worth.
MOVE_PRIOR, BIGRAM_PRIOR, WORD_PRIOR, VIEW_PRIOR = 8.0, 30.0, 0.5, 5.0
_BATCH = 128  # sentences


class NameTagger:
    def __init__(self, families: Sequence[Family], counts: Mapping[str, KeyedCounts]) -> None:
        self.families, self._counts = families, counts
        self._size = size = states.count(families)
        self._legal = states.legal(families)
        moves = counts["move"].totals((size + 1) ** 2).reshape(size + 1, size + 1)
        moves = (moves + 0.1) * self._legal
        self._moves = (moves / moves.sum(axis=1, keepdims=True)).astype(np.float32)
        self._in_state = counts["word"].totals(size) + 1
        self._prior = self._in_state / self._in_state.sum()
        # Words seen once tell how ready a state is for a word never seen.
        words = counts["word"]
        _, first, kinds = np.unique(words.key, return_index=True, return_counts=True)
        once = first[(kinds == 1) & (words.times[first] == 1)]
        novel = np.bincount(words.column[once], minlength=size) + 1
        self._novel = (novel / novel.sum()).astype(np.float32)

    @classmethod
    def train(cls, examples: Sequence[tuple[Tokens, list[Chunk]]], variant: Variant | None) -> Self:
        """Learn from documents' tokens and their names, which must not overlap."""

        def family(tokens: Tokens, name: Chunk) -> Family:
            text = " ".join(tokens.word[name.first : name.stop])
            return Family(name.type, variant(text, name.type) if variant else None)

        found = [[family(tokens, name) for name in names] for tokens, names in examples]
        families = sorted({one for row in found for one in row}, key=str)
        edge = states.count(families)
        keys, path, moves, ends = [], [], [], []
        for (tokens, names), row in zip(examples, found, strict=True):
            keys.append(_keys(tokens))
            for words in sentences(tokens):
                inside = [
                    (name.first - words.start, name.stop - words.start, families.index(one))
                    for name, one in zip(names, row, strict=True)
                    if words.start <= name.first and name.stop <= words.stop
                ]
                steps = states.encode(len(words), inside)
                path += steps
                moves += [a * (edge + 1) + b for a, b in zip([edge, *steps], steps, strict=False)]
                ends.append(steps[-1] * (edge + 1) + edge)
        columns, state = np.concatenate(keys).T, np.array(path)
        counts = {
            view: KeyedCounts.of(key, state) for view, key in zip(_VIEWS, columns, strict=True)
        }
        # Letters matter for words that are rare, so only those teach them.
        _, index, times = np.unique(columns[WORD], return_inverse=True, return_counts=True)
        rare = times[index] <= 3
        for view in (PREFIX, SUFFIX):
            counts[_VIEWS[view]] = KeyedCounts.of(columns[view][rare], state[rare])
        after = np.concatenate([columns[BEFORE], np.zeros(len(ends), np.uint32)])
        return cls(families, {**counts, "move": KeyedCounts.of(after, np.array(moves + ends))})

    def save(self, folder: Path) -> None:
        arrays = {
            k: v for name, table in self._counts.items() for k, v in table.arrays(name).items()
        }
        save_part(folder, "names", {"families": self.families}, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings, arrays = load_part(folder, "names")
        counts = {name: KeyedCounts.from_arrays(arrays, name) for name in (*_VIEWS, "move")}
        return cls([Family(*fields) for fields in settings["families"]], counts)

    def tag(self, documents: Sequence[Tokens]) -> list[list[Chunk]]:
        """The names of each document, in order."""
        names: list[list[Chunk]] = [[] for _ in documents]
        keys = [_keys(tokens) for tokens in documents]
        queue = [(i, words) for i, tokens in enumerate(documents) for words in sentences(tokens)]
        queue.sort(key=lambda item: -len(item[1]))
        for start in range(0, len(queue) if self.families else 0, _BATCH):
            batch = queue[start : start + _BATCH]
            paths = self._paths([keys[i][words.start : words.stop] for i, words in batch])
            for (i, words), path in zip(batch, paths, strict=True):
                names[i] += states.decode(path, words.start, self.families)
        return [sorted(found, key=lambda name: name.first) for found in names]

    def _paths(self, batch: list[np.ndarray]) -> list[list[int]]:
        """The best path for each sentence."""
        keys, lengths = np.concatenate(batch), np.array([len(keys) for keys in batch])
        with np.errstate(divide="ignore"):  # a move that is not legal has no probability
            path = viterbi(
                np.log(self._emissions(keys)),
                lengths,
                lambda rows: np.log(self._transitions(keys[rows, BEFORE])),
                np.log(self._moves[:-1, -1]),
            )
        return [steps.tolist() for steps in np.split(path, lengths.cumsum()[:-1])]

    def _transitions(self, before: np.ndarray) -> np.ndarray:
        """By word, P(state | state before, word before)."""
        side = self._size + 1
        seen = self._counts["move"].rows(before, side * side).reshape(-1, side, side)
        total = seen.sum(axis=2, keepdims=True) + MOVE_PRIOR
        return ((seen + MOVE_PRIOR * self._moves) / total)[:, :, :-1]

    def _emissions(self, keys: np.ndarray) -> np.ndarray:
        """By word, P(word | state, word before), up to a factor that all states share."""
        word, before, bigram, form, prefix, suffix = (
            self._counts[view].rows(keys[:, column], self._size)
            for column, view in enumerate(_VIEWS)
        )
        guess = self._novel * _lift(prefix, self._novel) * _lift(suffix, self._novel)
        guess /= guess.sum(axis=1, keepdims=True)
        alone = (word + WORD_PRIOR * guess) / self._in_state
        prior = BIGRAM_PRIOR + before
        likely = (bigram + prior * alone) / (before + prior)
        return likely / likely.max(axis=1, keepdims=True) * _lift(form, self._prior)


def _lift(counts: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """How much likelier each state becomes once a feature with these counts is seen."""
    return (counts / prior + VIEW_PRIOR) / (counts.sum(axis=1, keepdims=True) + VIEW_PRIOR)


def _keys(tokens: Tokens) -> np.ndarray:
    rows, tag = [], tags(tokens)
    for words in sentences(tokens):
        before = ""
        for i in words:
            word = tokens.word[i]
            form = f"{shape(word)} {tag[i]} {i == words.start}"
            # One character of a caseless script says as much as three letters.
            size = 3 if word.lower() != word.upper() else 1
            views = word, before, f"{before} {word}", form, word[:size], word[-size:]
            rows.append([hashed(view) for view in views])
            before = word
    return np.array(rows, np.uint32).reshape(-1, len(_VIEWS))
