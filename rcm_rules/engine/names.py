"""Comparing proper names, in any script."""

import re
import unicodedata

_IDEOGRAPHIC = r"\u3040-\u30ff\u3400-\u9fff"
# Where words are not spaced, each character is a part. "C++" and "C#" are not "C".
_PART = re.compile(rf"[{_IDEOGRAPHIC}]|(?:[^\W{_IDEOGRAPHIC}]|[+#])+")

# The same in running text, where "U.S." is one part and an accent may stand apart.
_WRITTEN = re.compile(
    rf"[{_IDEOGRAPHIC}]|(?:[^\W{_IDEOGRAPHIC}]|[+#\u0300-\u036f]|(?<=\b\w)\.(?=\w\b))+"
)


def parts_in(text: str) -> tuple[list[str], list[tuple[int, int]]]:
    """A text's parts as `spelling` would give them, without regard to case, and their spans."""
    found = list(_WRITTEN.finditer(text))
    joined = unicodedata.normalize("NFKC", "\0".join([match[0] for match in found]))
    return joined.replace(".", "").casefold().split("\0"), [match.span() for match in found]


def spelling(name: str) -> tuple[str, ...]:
    """The name's parts in order, without its punctuation: "U.S." is spelt like "US"."""
    if name.isascii() and name.replace(" ", "").isalnum():
        return tuple(name.split())
    plain = unicodedata.normalize("NFKC", name)
    return tuple(_PART.findall(re.sub(r"(?<=\b\w)\.(?=\w\b)", "", plain)))


def name_parts(name: str) -> frozenset[str]:
    return frozenset(spelling(name.casefold()))


def abbreviates(short: str, full: str) -> bool:
    initials = "".join(word[0] for word in full.split() if word[0].isupper())
    return len(initials) > 1 and short.replace(".", "") == initials
