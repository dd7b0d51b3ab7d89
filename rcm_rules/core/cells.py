"""Users' text in a table that a spreadsheet may open."""

from typing import Any

_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def as_text(value: Any) -> Any:
    """A spreadsheet would run `=1+1`."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA) else value
