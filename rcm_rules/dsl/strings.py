r"""Quoted strings. A backslash that starts no escape stands for itself, so "\d+" needs only one."""

import re
from unicodedata import normalize

_ESCAPES = {'"': '"', "\\": "\\", "n": "\n", "r": "\r", "t": "\t"}
_LETTERS = {character: letter for letter, character in _ESCAPES.items()}
_ESCAPED = re.compile(r'\\(["\\nrt]|u[0-9a-fA-F]{4})')
_UNSEEN = r"\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff"
_UNSAFE = re.compile(rf'["{_UNSEEN}]|\\(?=["\\nrtu{_UNSEEN}]|\Z)')


def unquote(literal: str) -> str:
    return _ESCAPED.sub(lambda m: _ESCAPES.get(m[1]) or chr(int(m[1][1:], 16)), literal[1:-1])


def unquote_words(literal: str) -> str:
    """With each accent joined to its letter, as in the text that rules see."""
    return normalize("NFC", unquote(literal))


def quote(text: str) -> str:
    return '"' + _UNSAFE.sub(lambda m: "\\" + _LETTERS.get(m[0], f"u{ord(m[0]):04x}"), text) + '"'
