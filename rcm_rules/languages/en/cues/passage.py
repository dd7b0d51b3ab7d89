"""One document's mentions, by the tokens where they stand, and the cues found so far."""

from collections.abc import Mapping, Sequence
from typing import Any

from rcm_rules.analysis.description import Describer, Description
from rcm_rules.core.document import Mention
from rcm_rules.languages.en.knowledge import NO_SENSES, knowledge


class Passage:
    def __init__(
        self,
        describer: Describer,
        mentions: Sequence[Mention],
        rows: Sequence[Description],
        columns: Mapping[str, Any],
    ) -> None:
        self.syntax, self.mentions, self.rows, self.known = describer, mentions, rows, knowledge()
        self.tokens, self.word, self.lemma = describer.tokens, describer.word, describer.lemma
        self.parent, self.base, self.deprel = describer.parent, describer.base, describer.deprel
        self.columns = {
            name: [NO_SENSES if kind is tuple else kind()] * len(rows)
            for name, kind in columns.items()
        }
        self.genders: dict[int, str] = {}  # the likely ones of names
        referring = [(i, row) for i, row in enumerate(rows) if row.referring]
        # "Ina" heads both "Ina" and "Ina and Olle".
        self.inner = {row.head_token: i for i, row in referring}
        self.outer = {row.head_token: i for i, row in reversed(referring)}
        self.starting = {row.first: i for i, row in reversed(referring)}  # the longest

    def __getitem__(self, name: str) -> list[Any]:
        return self.columns[name]

    def point(self, name: str, row: int, target: int | None) -> None:
        if target is not None:
            self.columns[name][row] = target - row

    def at(self, token: int) -> str:
        """The word in lower case, or "" beyond the text."""
        return self.word[token] if 0 <= token < len(self.word) else ""

    def child(self, token: int, *labels: str) -> int:
        """The first dependent with one of the labels, or -1."""
        base = self.base
        return next((i for i in self.syntax.children.get(token, ()) if base[i] in labels), -1)

    def whole(self, token: int) -> int | None:
        """The mention of all that a token heads. "Ina" is not the subject in "Ina and Olle met"."""
        found = self.outer.get(token)
        if found is None or self.rows[found].coordinated or self.child(token, "conj") < 0:
            return found
        return None
