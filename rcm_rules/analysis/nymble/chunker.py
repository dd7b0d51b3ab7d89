"""The nominal chunker: three maxent models that find heads, their types and their left edges.

Deciding by head lets chunks nest, as in "the board's chief".
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from rcm_rules.analysis.nymble.maxent import Classifier, Row
from rcm_rules.analysis.nymble.words import Chunk, shape, tags
from rcm_rules.core.document import Tokens
from rcm_rules.core.storage import load_part, save_part

_REACH = 12  # words in a chunk before its head
_NEVER_HEADS = frozenset({"PUNCT", "ADP", "AUX", "CCONJ", "SCONJ", "PART", "PRON"})


class NounPhrase(NamedTuple):
    """A mention from its first token to the end of its head, which starts at `head`."""

    first: int
    head: int
    stop: int
    kind: str
    type: str | None


class Context:
    """A document's words and tags, padded so that every word has two on each side."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.word = [*(word.lower() for word in tokens.word), "", ""]
        self.tag = [*tags(tokens), "", ""]

    def candidates(self) -> list[int]:
        upos = self.tokens.upos or [""] * len(self.tokens)
        return [token for token, tag in enumerate(upos) if tag not in _NEVER_HEADS]

    def before(self, head: int) -> range:
        """The tokens that a chunk could take in, from the head leftwards."""
        sentence, first = self.tokens.sentence, head
        while first > max(head - _REACH, 0) and sentence[first - 1] == sentence[head]:
            first -= 1
        return range(head - 1, first - 1, -1)

    def as_head(self, i: int) -> Row:
        w, t = self.word, self.tag
        return (
            *(w[i - 1], w[i], w[i + 1], w[i][-3:], w[i][-1:], shape(self.tokens.word[i])),
            *(t[i - 2], t[i - 1], t[i], t[i + 1], t[i + 2]),
            *(f"{t[i - 1]} {t[i]}", f"{t[i]} {t[i + 1]}", f"{t[i - 1]} {t[i]} {t[i + 1]}"),
            *(f"{t[i]} {t[i + 1]} {t[i + 2]}", f"{w[i - 1]} {t[i]}", f"{t[i]} {w[i + 1]}"),
            *(f"{w[i - 1]} {w[i]}", f"{w[i]} {w[i + 1]}"),
        )

    def as_typed(self, i: int) -> Row:
        w = self.word
        return w[i], w[i][:4], w[i][-4:], w[i][-2:], w[i][-1:], self.tag[i], w[i - 1], w[i + 1]

    def as_inside(self, i: int, head: int) -> Row:
        w, t = self.word, self.tag
        return (
            *(w[i], t[i], f"{t[i]} {t[i + 1]}", f"{t[i - 1]} {t[i]}", f"{w[i]} {t[i + 1]}"),
            *(f"{t[i]} {w[i + 1]}", f"{t[i - 1]} {t[i]} {t[i + 1]}", f"{t[i]} {t[head]}"),
            *(f"{t[i]} {t[head]} {t[head + 1]}", f"{t[i]} {min(head - i, 4)}", f"{w[i]} {t[head]}"),
        )


class Chunker(NamedTuple):
    heads: Classifier
    types: Classifier
    edges: Classifier

    @classmethod
    def train(cls, examples: Sequence[tuple[Tokens, list[NounPhrase]]]) -> Self:
        heads, types, edges = [], [], []
        for tokens, phrases in examples:
            context = Context(tokens)
            nominals = {phrase.stop - 1 for phrase in phrases if phrase.kind == "nominal"}
            heads += [(context.as_head(i), i in nominals) for i in context.candidates()]
            for first, head, stop, kind, label in phrases:
                if kind != "name":
                    types.append((context.as_typed(stop - 1), label))
                if kind != "pronoun":
                    head = head if kind == "name" else stop - 1
                    reached = [i for i in context.before(head) if i >= first - 1]
                    edges += [(context.as_inside(i, head), i >= first) for i in reached]
        return cls(
            *(
                Classifier.train(
                    [row for row, _ in cases], [answer for _, answer in cases], strength
                )
                for cases, strength in ((heads, 0.5), (types, 3.0), (edges, 0.5))
            )
        )

    def save(self, folder: Path) -> None:
        models = self._asdict().items()
        arrays = {k: v for name, model in models for k, v in model.arrays(name).items()}
        save_part(folder, "chunker", {name: model.labels for name, model in models}, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings, arrays = load_part(folder, "chunker")
        return cls(*(Classifier.from_arrays(settings[name], arrays, name) for name in cls._fields))

    def phrases(self, tokens: Tokens, names: list[Chunk], pronouns: list[int]) -> list[NounPhrase]:
        """Nominals outside the names, the names with their articles and titles, and pronouns."""
        context = Context(tokens)
        named = {token for name in names for token in range(name.first, name.stop)}
        free = [token for token in context.candidates() if token not in named]
        chosen = self.heads.predict([context.as_head(token) for token in free])
        nominals = [token for token, is_head in zip(free, chosen, strict=True) if is_head]
        kinds = dict.fromkeys(nominals, "nominal") | dict.fromkeys(pronouns, "pronoun")
        labels = self.types.predict([context.as_typed(token) for token in kinds])
        found = [NounPhrase(first, first, stop, "name", label) for first, stop, label in names]
        found += [
            NounPhrase(i, i, i + 1, kinds[i], label) for i, label in zip(kinds, labels, strict=True)
        ]
        self._grow(context, found)
        # A chunk takes a name whole or not at all.
        start = {token: name.first for name in names for token in range(name.first, name.stop)}
        return [phrase._replace(first=start.get(phrase.first, phrase.first)) for phrase in found]

    def _grow(self, context: Context, phrases: list[NounPhrase]) -> None:
        """Move every left edge out a word at a time, for as long as the model takes the word."""
        growing = [n for n, phrase in enumerate(phrases) if phrase.kind != "pronoun"]
        reach = [context.before(phrase.head) for phrase in phrases]
        while growing := [n for n in growing if phrases[n].first - 1 in reach[n]]:
            rows = [context.as_inside(phrases[n].first - 1, phrases[n].head) for n in growing]
            growing = [n for n, yes in zip(growing, self.edges.predict(rows), strict=True) if yes]
            for n in growing:
                phrases[n] = phrases[n]._replace(first=phrases[n].first - 1)
