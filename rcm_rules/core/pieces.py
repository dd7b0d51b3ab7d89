"""Text cut in a way that no tokeniser affects, so that word lists match alike everywhere."""

import re

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_PIECE = re.compile(rf"[^\W{_UNSPACED}]+|\S")


def pieces(text: str) -> list[str]:
    """Runs of letters and digits in lower case; any other character stands alone.

    In scripts that are written without spaces, each character is a piece.
    """
    return _PIECE.findall(text.lower().replace("’", "'"))


def spaced(text: str) -> str:
    """The pieces of a text that is in lower case and singly spaced, with a space between each."""
    plain = text.isascii() and text.replace(" ", "").isalnum()
    return text if plain else " ".join(pieces(text))


def unspaced_language(text: str) -> str | None:
    """The code for Japanese or Chinese, if most of the text's words are in their scripts."""
    if text.isascii() or not re.search(f"[{_UNSPACED}]", text):
        return None
    # Such a word has about two characters.
    if len(re.findall(f"[{_UNSPACED}]", text)) <= 2 * len(re.findall("[A-Za-z]+", text)):
        return None
    return "ja" if re.search("[\u3041-\u3096]", text) else "zh"


def piece_spans(text: str) -> list[tuple[int, int]]:
    return [found.span() for found in _PIECE.finditer(text)]
