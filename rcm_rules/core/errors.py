"""The one exception that rcm raises for unusable input, and the diagnostics it carries."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal


@dataclass(frozen=True)
class Diagnostic:
    """A fault and its place. Lines and columns count from 1."""

    message: str
    path: str | None = None
    line: int | None = None
    column: int | None = None
    hint: str | None = None
    code: str = "input"
    severity: Literal["error", "warning"] = "error"
    excerpt: str | None = None  # the faulty line, shown above a caret

    def __str__(self) -> str:
        place = [self.path, self.line, self.column if self.line else None] if self.path else []
        text = "".join(f"{part}:" for part in place if part is not None)
        text += (" " if text else "") + ("warning: " if self.severity == "warning" else "")
        text += self.message + (f"; {self.hint}" if self.hint else "")
        if self.excerpt is not None and self.column:
            indent = "".join(c if c == "\t" else " " for c in self.excerpt[: self.column - 1])
            text += f"\n    {self.excerpt}\n    {indent}^"
        return text


class RcmError(Exception):
    """Input that cannot be used. `diagnostics` holds every fault that was found."""

    def __init__(self, *faults: Diagnostic | str) -> None:
        self.diagnostics = tuple(Diagnostic(f) if isinstance(f, str) else f for f in faults)
        super().__init__(*self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def did_you_mean(word: str, known: Iterable[str]) -> str | None:
    """A hint that names the nearest known word, or None when nothing is near."""
    nearest = get_close_matches(word, sorted(known), n=1)
    return f'did you mean "{nearest[0]}"?' if nearest else None
