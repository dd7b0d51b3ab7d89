"""A pair of mentions in its text, with the partners on which a rule fired."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rcm_rules.core.document import Document, Span
from rcm_rules.core.marking import Mark
from rcm_rules.engine.naming import words
from rcm_rules.firing.compiler import Operation
from rcm_rules.study.judged import offsets
from rcm_rules.tables.mentions import MentionTable
from rcm_rules.tables.pairs import PairTable

if TYPE_CHECKING:
    from rich.text import Text

_GAP = " … "
_WORD = 20  # characters that a cut may move to fall between words
STYLES = {"antecedent": "bold cyan", "anaphor": "bold magenta"}
STYLES |= {"mention": "bold magenta", "arg1": "bold magenta", "arg2": "bold cyan"}
# Of a changed decision: the antecedent without the rule, and with it.
_LABELLED = {"before": "bold yellow", "after": "bold cyan"}
_ROLES = ("antecedent", "anaphor", "antecedent.partner", "anaphor.partner", *_LABELLED)


@dataclass(frozen=True)
class Passage:
    document: Document
    spans: dict[str, Span]  # by role

    @classmethod
    def between(cls, table: MentionTable, rows: dict[str, int]) -> "Passage":
        """A row below 0 stands for no mention."""
        [place] = places(table, {role: np.array([row]) for role, row in rows.items()})
        return cls.at(table.documents, place)

    @classmethod
    def at(cls, documents: Sequence[Document], place: Sequence[int] | np.ndarray) -> "Passage":
        """From a row of `places`."""
        document, *ends = map(int, place)
        spans = zip(_ROLES, ends[::2], ends[1::2], strict=True)
        return cls(documents[document], {role: (a, b) for role, a, b in spans if a >= 0})

    def words(self, role: str) -> str:
        return words(self.document, self.spans[role])

    def excerpt(self, context: int = 60) -> tuple[str, list[Mark[str]]]:
        """The text within `context` characters of the mentions, and each one's role in it."""
        text, windows = self.document.text, self._windows(context)
        shown, marks = _GAP.lstrip() if windows[0][0] else "", []
        for low, high in windows:
            shift = len(shown) - low
            inside = [(s, role) for role, s in self.spans.items() if low <= s[0] and s[1] <= high]
            marks += [Mark(start + shift, end + shift, role) for (start, end), role in inside]
            shown += re.sub(r"\s", " ", text[low:high]) + _GAP * bool(text[high : high + 2].strip())
        return shown.rstrip(), marks

    def for_terminal(self, context: int = 60) -> "Text":
        """The pair in brackets, which show without colour too, and its partners underlined."""
        from rich.text import Text

        from rcm_rules.core.marking import weave
        from rcm_rules.core.terminal import printable

        text, marks = self.excerpt(context)
        shown = Text()
        styles: list[str] = []
        for piece in weave(printable(text), marks):
            if isinstance(piece, str):
                shown.append(piece, " ".join(styles))
                continue
            style = (STYLES | _LABELLED).get(piece.value, "underline")
            if style != "underline" and not piece.cut:
                label = f"{piece.value}: " * (piece.value in _LABELLED)
                shown.append(f"[{label}" if piece.opens else "]", style)
            styles = [*styles, style] if piece.opens else styles[:-1]
        return shown

    def to_dict(self) -> dict[str, Any]:
        mentions = {
            role: {"start": start, "end": end, "text": self.words(role)}
            for role, (start, end) in self.spans.items()
        }
        return {"document": self.document.id, **mentions}

    def _windows(self, context: int) -> list[Span]:
        text = self.document.text
        windows: list[Span] = []
        for start, end in sorted(self.spans.values()):
            low, high = max(start - context, 0), min(end + context, len(text))
            space = text.rfind(" ", max(low - _WORD, 0), low + 1)
            low = space + 1 if space >= 0 else low * (low > _WORD)
            space = text.find(" ", high, high + _WORD)
            high = space if space >= 0 else len(text) if high + _WORD > len(text) else high
            if windows and low <= windows[-1][1] + _WORD:
                earlier = windows.pop()
                low, high = min(low, earlier[0]), max(high, earlier[1])
            windows.append((low, high))
        return windows


class ChangedDecision(NamedTuple):
    """Its passage marks the anaphor, and the antecedents `before` and `after` if there are any."""

    passage: Passage
    result: str  # one of `decisions.RESULTS`
    right_before: bool | None  # None for no link, or one that the key does not judge
    right_after: bool | None

    def to_dict(self) -> dict[str, Any]:
        return {"before": None, "after": None} | self.passage.to_dict() | {"result": self.result}


def places(table: MentionTable, rows: dict[str, np.ndarray]) -> np.ndarray:
    """For each passage its document, and then a start and an end for each role, or -1."""
    spans, anaphors = table.derive(offsets), rows["anaphor"]
    columns = [
        np.where(rows[role][:, None] >= 0, spans[rows[role]], -1)
        if role in rows
        else np.full((len(anaphors), 2), -1)
        for role in _ROLES
    ]
    return np.column_stack([table["document"][anaphors], *columns])


def places_of_firings(
    pairs: PairTable, rows: np.ndarray, operation: Operation | None = None
) -> np.ndarray:
    """Of some pairs, with the partners through which the `operation` holds on them."""
    roles = {"antecedent": pairs.antecedent[rows], "anaphor": pairs.anaphor[rows]}
    if operation and operation.joins and len(rows):
        join = pairs.join(operation.joins)
        held = operation.rows(join)
        first = held[np.searchsorted(held, np.searchsorted(join.pair, rows))]
        roles |= {f"{s}.partner": join.owners(f"{s}.partner")[first] for s in operation.joins}
    return places(pairs.mentions, roles)
