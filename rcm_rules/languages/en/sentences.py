"""Where sentences start, judged from the words and from the white space between them."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import chain, pairwise

import numpy as np

from rcm_rules.analysis.networks import Arrays, Embedded, Linear
from rcm_rules.languages.en.encoder import Encoder
from rcm_rules.languages.en.vocabulary import WordTable

LONGEST_SENTENCE = 150  # words
WINDOW = 64  # words that the network reads at a time
_MARGIN = 8  # words at each end of a window that are only context
_WINDOWS_AT_ONCE = 320
_SURE = 2.0  # log-odds
_WIDEST_WRAP = 140  # characters
_LINE_END = re.compile("\r\n|[\n\r\v\f\x85\u2028\u2029]")
_STOPS = frozenset(".!?…。！？")


class Gap(IntEnum):
    """What stands before a word. A line end is told by the line that it closes."""

    NOTHING = 0
    SPACE = 1
    FULL_LINE = 2  # the word would not have fitted, so this may be a hard wrap
    NEARLY_FULL_LINE = 3
    SHORT_LINE = 4
    UNWRAPPED_LINE = 5
    PARAGRAPH = 6


def gaps_before(text: str, starts: Sequence[int], ends: Sequence[int]) -> np.ndarray:
    if not starts:
        return np.zeros(0, np.int64)
    start, end = np.array(starts), np.array(ends)
    gaps = (start > np.append(0, end[:-1])).astype(np.int64)
    gaps[0] = Gap.PARAGRAPH
    line_ends = np.array([m.start() for m in _LINE_END.finditer(text, 0, ends[-1])], dtype=np.intp)
    if not len(line_ends):
        return gaps
    line_starts = np.append(0, line_ends + 1)
    line = np.searchsorted(line_ends, start)
    firsts = np.flatnonzero(np.diff(line)) + 1  # of each line but the first
    lasts = np.append(firsts - 1, len(start) - 1)
    widths = end[lasts] - line_starts[line[lasts]]
    padded = np.pad(widths, 3)
    widest = np.max([padded[i : i + len(firsts)] for i in range(7)], axis=0)
    widths = widths[:-1]
    # The next word goes with all that clings to it, as in "(Reuters)".
    spaced = np.append(np.flatnonzero(gaps), len(start))
    next_word = end[spaced[np.searchsorted(spaced, firsts, "right")] - 1] - start[firsts]
    fill = (widths + 1 + next_word) / np.maximum(widest, 30)
    gaps[firsts] = np.select(
        [line[firsts] - line[firsts - 1] > 1, widths > _WIDEST_WRAP, fill > 1, fill > 0.8],
        [Gap.PARAGRAPH, Gap.UNWRAPPED_LINE, Gap.FULL_LINE, Gap.NEARLY_FULL_LINE],
        Gap.SHORT_LINE,
    )
    return gaps


class Segmenter:
    def __init__(self, arrays: Arrays, vocabulary: WordTable) -> None:
        self._encoder = Encoder(arrays, vocabulary)
        self._gaps = arrays["gaps.weight"].astype(np.float32)
        self._output = Linear(arrays, "output")

    def sentences(
        self, texts: Sequence[Sequence[str]], gaps: Sequence[np.ndarray]
    ) -> list[list[int]]:
        """For each text, the number of each word's sentence."""
        if not texts:
            return []
        sizes = np.array([len(words) for words in texts])
        scores = self._scores(list(chain.from_iterable(texts)), np.concatenate(gaps), sizes)
        return list(map(_numbered, texts, gaps, np.split(scores, sizes.cumsum()[:-1])))

    def _scores(self, words: list[str], gaps: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """The log-odds that each word starts a sentence, for texts that lie end to end."""
        stride = WINDOW - 2 * _MARGIN
        # Each window is read from its first bound to its last, and scored between the other two.
        bounds = [
            (max(i - _MARGIN, low), i, min(i + stride, high), min(i + stride + _MARGIN, high))
            for low, high in pairwise([0, *sizes.cumsum().tolist()])
            for i in range(low, high, stride)
        ]
        bounds.sort(key=lambda window: window[0] - window[3])
        scores = np.empty(len(words), np.float32)
        vectors, rows = self._encoder.embed(words)
        for i in range(0, len(bounds), _WINDOWS_AT_ONCE):
            first, low, high, last = np.array(bounds[i : i + _WINDOWS_AT_ONCE]).T
            window, offset = np.nonzero(np.arange(WINDOW) < (last - first)[:, None])
            read = first[window] + offset
            kinds, places = np.unique(rows[read] * len(Gap) + gaps[read], return_inverse=True)
            inputs = Embedded(vectors[kinds // len(Gap)] + self._gaps[kinds % len(Gap)], places)
            states = self._encoder.encode(inputs, last - first)
            kept = (read >= low[window]) & (read < high[window])
            scores[read[kept]] = self._output(states)[kept, 0]
        return scores


def _numbered(words: Sequence[str], gaps: np.ndarray, scores: np.ndarray) -> list[int]:
    for i in np.flatnonzero((scores > 0) & (gaps == Gap.NOTHING)).tolist():
        if words[i - 1][-1] not in _STOPS:
            scores[i] = 0
    # Where line ends were lost, a heading may end with no stop. Anywhere else that splits a name.
    flattened = not (gaps[1:] > Gap.SPACE).any()
    for i in np.flatnonzero((scores > 0) & (gaps == Gap.SPACE)).tolist():
        before = words[i - 1]
        if before[-1].isalnum() and not (flattened and scores[i] > _SURE and before.islower()):
            scores[i] = 0
    opens = (scores > 0) | (gaps == Gap.PARAGRAPH)
    for i, word in enumerate(words[1:-1], 1):
        if word == "“" and words[i - 1] == "." and gaps[i] and words[i + 1][0].isupper():
            opens[i] = True
    for first, last in pairwise([*np.flatnonzero(opens).tolist(), len(words)]):
        while last - first > LONGEST_SENTENCE:
            first += _MARGIN + int(scores[first + _MARGIN : first + LONGEST_SENTENCE].argmax())
            opens[first] = True
    return (opens.cumsum() - 1).tolist()
