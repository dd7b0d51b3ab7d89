"""Users' text, made fit to show."""

import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LONGEST = 60  # characters of a mention quoted in a list


def printable(text: str) -> str:
    """The text at the same length, without the characters that a terminal would obey."""
    return _CONTROL.sub(lambda found: " " if found[0] == "\r" else "\ufffd", text)


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"
