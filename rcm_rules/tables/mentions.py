"""The mentions of a batch of documents, one row each, in the order of the text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from rcm_rules.analysis.language import Language
from rcm_rules.core.columns import Bags, Vocabulary, bounds
from rcm_rules.core.document import Document, Mention, Relation

T = TypeVar("T")
_MOST_BYTES = 150_000_000


class Memo:
    """Keeps what was derived from a table. A huge one forgets the columns it used longest ago."""

    memo: dict[Any, Any]

    def derive(self, compute: Callable[[Any], T]) -> T:
        if compute in self.memo:
            self.memo[compute] = self.memo.pop(compute)
        else:
            derived = compute(self)
            if getattr(derived, "nbytes", 0) > _MOST_BYTES // 100:
                self._make_room()
            self.memo[compute] = derived
        result: T = self.memo[compute]
        return result

    def _make_room(self) -> None:
        size = 0
        for key in list(filter(callable, reversed(self.memo))):
            size += getattr(self.memo[key], "nbytes", 0)
            if size > _MOST_BYTES:
                del self.memo[key]


class MentionEdit(NamedTuple):
    """What a mention rule did. An added mention has no `before`, and a dropped one no `after`."""

    rule: str
    verb: str
    document: int
    before: Mention | None
    after: Mention | None


@dataclass(eq=False)
class MentionTable(Memo):
    documents: Sequence[Document]
    mentions: list[Mention]
    columns: dict[str, np.ndarray]  # `document`, and the columns of the language
    vocabulary: Vocabulary
    vectors: np.ndarray  # of each mention's head word
    states: np.ndarray  # of that word in its context; no columns if the analyser has none
    memo: dict[Any, Any] = field(default_factory=dict)
    edits: list[MentionEdit] = field(default_factory=list)
    tagged: list[list[Relation]] = field(default_factory=list)  # by document, from relation rules

    @classmethod
    def of(cls, documents: Sequence[Document], language: Language) -> "MentionTable":
        """The table of analysed documents."""
        ordered = [in_text_order(document) for document in documents]
        rows = [
            row
            for document, mentions in zip(documents, ordered, strict=True)
            for row in language.describe(document, mentions)
        ]
        vocabulary = Vocabulary()
        columns = {"document": np.repeat(np.arange(len(ordered)), [len(m) for m in ordered])}
        fields = language.columns
        transposed: list[Any] = list(zip(*rows, strict=True)) or [()] * len(fields)
        for (name, kind), values in zip(fields.items(), transposed, strict=True):
            if kind is str:
                columns[name] = vocabulary.encode(values)
            else:
                columns[name] = np.array(values, bool if kind is bool else np.int32)
        lemmas, places = vocabulary.distinct(columns["lemma"])
        vectors = language.analyser.vectors(lemmas)[places]
        listed = [mention for mentions in ordered for mention in mentions]
        # The words' states are large, and only the heads' are needed from here on.
        lean = [replace(d, tokens=d.tokens and replace(d.tokens, states=None)) for d in documents]
        return cls(lean, listed, columns, vocabulary, vectors, _states(documents, columns))

    def __len__(self) -> int:
        return len(self.mentions)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.columns[name]

    def own(self, name: str) -> np.ndarray:
        """A column that only some languages have. In the others it is 0, or ""."""
        return self.columns[name] if name in self.columns else np.zeros(len(self), np.int32)

    def equals(self, name: str, value: str) -> np.ndarray:
        return self.columns[name] == self.vocabulary.code(value)

    def bags(self, name: str) -> Bags:
        if name not in self.memo:
            self.memo[name] = Bags(self.columns[name], self.vocabulary)
        bags: Bags = self.memo[name]
        return bags

    def rows(self) -> list[range]:
        """The rows of each document."""
        edges = bounds(self["document"], len(self.documents)).tolist()
        return list(map(range, edges, edges[1:]))


def _states(documents: Sequence[Document], columns: dict[str, np.ndarray]) -> np.ndarray:
    heads = np.split(columns["head_token"], bounds(columns["document"], len(documents))[1:-1])
    found = [
        document.tokens.states[its]
        for document, its in zip(documents, heads, strict=False)
        if len(its) and document.tokens and document.tokens.states is not None
    ]
    return np.concatenate(found) if found else np.zeros((len(columns["document"]), 0), np.float16)


def in_text_order(document: Document) -> list[Mention]:
    """A mention comes before those that it contains."""
    return sorted(document.mentions or (), key=lambda m: (m.start, -m.end, m.id))
