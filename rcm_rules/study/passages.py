"""A pair of mentions in its text, with the partners on which a rule fired."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from rcm_rules.core.document import Document, Span
from rcm_rules.core.marking import Mark
from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.naming import words
from rcm_rules.study.study import Study
from rcm_rules.tables.mentions import MentionTable

if TYPE_CHECKING:
    from rich.text import Text

_GAP = " … "
_WORD = 20  # characters that a cut may move to fall between words
STYLES = {"antecedent": "bold cyan", "anaphor": "bold magenta"}


@dataclass(frozen=True)
class Passage:
    document: Document
    spans: dict[str, Span]  # antecedent, anaphor, and perhaps antecedent.partner, anaphor.partner

    @classmethod
    def between(cls, table: MentionTable, rows: dict[str, int]) -> "Passage":
        spans = {role: (table.mentions[r].start, table.mentions[r].end) for role, r in rows.items()}
        return cls(table.documents[table["document"][rows["anaphor"]]], spans)

    @classmethod
    def of(cls, study: Study, row: int, rule: Rule | None = None) -> "Passage":
        """The pair in a row of the study. `rule` is one that fired on it."""
        batch = int(np.searchsorted(study.offsets, row, "right")) - 1
        pairs, row = study.pairs[batch], row - study.offsets[batch]
        rows = {"antecedent": pairs.antecedent[row], "anaphor": pairs.anaphor[row]}
        if rule and (operation := study.engine.compiler(rule.when)).joins:
            join = pairs.join(operation.joins)
            held = operation.rows(join)
            first = held[np.searchsorted(held, np.searchsorted(join.pair, row))]
            for side in sorted(operation.joins):
                rows[f"{side}.partner"] = join.owners(f"{side}.partner")[first]
        return cls.between(pairs.mentions, rows)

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
            style = STYLES.get(piece.value, "underline")
            if piece.value in STYLES and not piece.cut:
                shown.append("[" if piece.opens else "]", style)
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
