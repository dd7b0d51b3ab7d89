"""The words of a batch, one row each, and the moves that lead from one word to others."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from rcm_rules.analysis.language import Language
from rcm_rules.core.columns import ranges
from rcm_rules.core.zeros import ZERO
from rcm_rules.tables.mentions import Memo, MentionTable
from rcm_rules.tables.registry import ATTRIBUTES


@dataclass(eq=False)
class TokenTable(Memo):
    """Rows and character offsets run on from one document to the next."""

    mentions: MentionTable
    language: Language
    memo: dict[Any, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        documents = self.mentions.documents
        self.tokens = [document.tokens for document in documents]
        sizes = [len(tokens or ()) for tokens in self.tokens]
        self.first_row = np.cumsum([0, *sizes])
        self.first_offset = np.cumsum([0, *(len(document.text) + 1 for document in documents)])
        self.document = np.repeat(np.arange(len(sizes)), sizes)

    def __len__(self) -> int:
        return len(self.document)

    def column(self, name: str) -> np.ndarray:
        attribute = ATTRIBUTES[name]
        if not attribute.owner:
            return self.derive(attribute.compute)
        return or_nothing(self.mentions.derive(attribute.compute), self.headed)

    def values(self, name: str) -> list[Any]:
        """A column of `Tokens`. Lemmas and tags that are lacking are words and `upos`."""
        other = "upos" if name == "xpos" else "word"
        return list(chain(*(getattr(t, name) or getattr(t, other) for t in self.tokens if t)))

    def _numbers(self, name: str) -> np.ndarray:
        return np.fromiter(self.values(name), np.int64, len(self))

    @cached_property
    def start(self) -> np.ndarray:
        return self._numbers("start") + self.first_offset[self.document]

    @cached_property
    def end(self) -> np.ndarray:
        return self._numbers("end") + self.first_offset[self.document]

    @cached_property
    def parent(self) -> np.ndarray:
        own = self._numbers("parent")
        return np.where(own < 0, -1, own + self.first_row[self.document])

    @cached_property
    def next(self) -> np.ndarray:
        """The next word of the sentence, or -1."""
        sentence = self._numbers("sentence") + self.first_row[self.document]
        same = (np.diff(sentence, append=-1) == 0) & (np.diff(self.document, append=-1) == 0)
        return np.where(same, np.arange(1, len(self) + 1), -1)

    @cached_property
    def previous(self) -> np.ndarray:
        return np.where(np.roll(self.next, 1) >= 0, np.arange(-1, len(self) - 1), -1)

    def covered(self, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The range of words that each span of characters overlaps."""
        return np.searchsorted(self.end, start, "right"), np.searchsorted(self.start, end)

    @cached_property
    def spans(self) -> np.ndarray:
        """By mention: its start and end, and those of its head."""
        own = [(m.start, m.end, *(m.head or (m.start, m.end))) for m in self.mentions.mentions]
        base = self.first_offset[self.mentions["document"]]
        return np.array(own, np.int64).reshape(-1, 4).T + base

    @cached_property
    def head_of(self) -> np.ndarray:
        """By mention. In a flat name, a modifier's first word may head the whole phrase."""
        table = self.mentions
        own = np.where(table["stands_for"] != 0, table["last"] - 1, table["head_token"])
        return own + self.first_row[table["document"]]

    def _overt(self, order: np.ndarray) -> np.ndarray:
        """The mentions that have words, by falling `order`, so that the least is written last."""
        rows = np.argsort(-order, kind="stable")
        return rows[~self.mentions.equals("kind", ZERO)[rows]]

    def _by_word(self, words: np.ndarray, values: np.ndarray) -> np.ndarray:
        column = np.full(len(self), -1)
        column[words] = values
        return column

    @cached_property
    def headed(self) -> np.ndarray:
        """The shortest mention that each word heads, so "Ina" and not "Ina and Olle"; or -1."""
        rows = self._overt(self.spans[1] - self.spans[0])
        return self._by_word(self.head_of[rows], rows)

    @cached_property
    def _head_words(self) -> tuple[np.ndarray, np.ndarray]:
        return self.covered(*self.spans[2:])

    @cached_property
    def head(self) -> np.ndarray:
        first, stop = self._head_words
        rows = self._overt(stop - first)
        counts = np.maximum(stop - first, 0)[rows]
        return self._by_word(ranges(first[rows], counts), np.repeat(self.head_of[rows], counts))

    @cached_property
    def name_start(self) -> np.ndarray:
        return np.append(self._head_words[0], -1)[self.headed]

    @cached_property
    def name_end(self) -> np.ndarray:
        return np.append(self._head_words[1] - 1, -1)[self.headed]

    def _beside(self, edge: np.ndarray, step: np.ndarray) -> np.ndarray:
        rows = self._overt(self.spans[0] - self.spans[1])
        words = (edge + self.first_row[self.mentions["document"]])[rows]
        return np.append(self._by_word(words, self.head_of[rows]), -1)[step]

    @cached_property
    def mention_before(self) -> np.ndarray:
        return self._beside(self.mentions["last"] - 1, self.previous)

    @cached_property
    def mention_after(self) -> np.ndarray:
        return self._beside(self.mentions["first"], self.next)


def or_nothing(column: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The column at each row, and at -1 false, 0 or ""."""
    return np.concatenate((column, np.zeros(1, column.dtype))).take(rows)


LABELLED_MOVES = ("child", "parent")
# Each but the first is a column of the table that gives the word to go to, or -1.
MOVES = {
    "child": "To each word that depends on this one; with labels, only by those relations.",
    "parent": "To the word that this one depends on; with labels, only by those relations.",
    "next": "To the next word of the sentence.",
    "previous": "To the previous word of the sentence.",
    "head": "From any word of a name to the name's head. The head of a mention stays.",
    "name_start": "From the head of a name to its first word. Any other head stays.",
    "name_end": "From the head of a name to its last word. Any other head stays.",
    "mention_before": "To the head of the longest mention that ends just before this word.",
    "mention_after": "To the head of the longest mention that starts just after this word.",
}
