"""Comparing proper names, in any script."""

import re
import unicodedata

_IDEOGRAPHIC = r"\u3040-\u30ff\u3400-\u9fff"
# Where words are not spaced, each character is a part. "C++" and "C#" are not "C".
_PART = re.compile(rf"[{_IDEOGRAPHIC}]|(?:[^\W{_IDEOGRAPHIC}]|[+#])+")


def spelling(name: str) -> tuple[str, ...]:
    """The name's parts in order, without its punctuation: "U.S." is spelt like "US"."""
    plain = unicodedata.normalize("NFKC", name)
    return tuple(_PART.findall(re.sub(r"(?<=\b\w)\.(?=\w\b)", "", plain)))


def name_parts(name: str) -> frozenset[str]:
    return frozenset(spelling(name.casefold()))


def abbreviates(short: str, full: str) -> bool:
    initials = "".join(word[0] for word in full.split() if word[0].isupper())
    return len(initials) > 1 and short.replace(".", "") == initials
