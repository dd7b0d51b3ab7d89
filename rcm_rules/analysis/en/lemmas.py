"""Lemmas by rule: strip an ending, and keep the most frequent stem that is a known word."""

from collections.abc import Mapping
from functools import lru_cache

from rcm_rules.analysis.en.vocabulary import STRAIGHT_QUOTES

_PLURAL = (("ies", "y"), ("s", ""), ("es", ""), ("ves", "f"), ("ves", "fe"), ("men", "man"))
_ENDINGS = {
    "NNS": _PLURAL,
    "NNPS": _PLURAL,
    "VBZ": _PLURAL[:3],
    "VBD": (("ied", "y"), ("ed", "e"), ("ed", "")),
    "VBN": (("ied", "y"), ("ed", "e"), ("ed", "")),
    "VBG": (("ying", "ie"), ("ing", "e"), ("ing", "")),
    "JJR": (("ier", "y"), ("er", "e"), ("er", "")),
    "JJS": (("iest", "y"), ("est", "e"), ("est", "")),
}
_HISSING = ("sses", "shes", "ches", "xes", "zzes")
_IRREGULAR_PLURALS = {
    **{"children": "child", "feet": "foot", "teeth": "tooth", "geese": "goose", "mice": "mouse"},
    **{"oxen": "ox", "criteria": "criterion", "phenomena": "phenomenon", "crises": "crisis"},
    **{"analyses": "analysis", "theses": "thesis", "indices": "index", "alumni": "alumnus"},
    **{"wives": "wife", "lives": "life", "leaves": "leaf", "species": "species"},
    **{"series": "series", "news": "news"},
}


class Lemmatiser:
    """`exceptions` maps "word XPOS" to its lemma. `ranks` numbers words from the most frequent."""

    def __init__(self, exceptions: Mapping[str, str], ranks: Mapping[str, int]) -> None:
        self._exceptions, self._ranks = exceptions, ranks
        self.lemma = lru_cache(maxsize=30_000)(self._lemma)

    def _lemma(self, word: str, xpos: str) -> str:
        if xpos == "NNP" or word == "I":
            return word
        lower = word.lower().translate(STRAIGHT_QUOTES)
        if xpos == "NNPS":
            stem = self._stem(lower, xpos)
            return word[: len(stem)] if lower.startswith(stem) else stem.capitalize()
        if known := self._exceptions.get(f"{lower} {xpos}"):
            return known
        if xpos == "NNS" and lower in _IRREGULAR_PLURALS:
            return _IRREGULAR_PLURALS[lower]
        return self._stem(lower, xpos)

    def _stem(self, word: str, xpos: str) -> str:
        endings = [pair for pair in _ENDINGS.get(xpos, ()) if word[1:].endswith(pair[0])]
        stems = [word.removesuffix(old) + new for old, new in endings]
        if not stems or word.endswith("ss"):
            return word
        if word.endswith("s"):
            if word.endswith(_HISSING):
                stems.reverse()
            return next((s for s in stems if s in self._ranks and len(s) > 1), stems[0])
        bare = stems[-1]
        if len(bare) > 3 and bare[-1] == bare[-2]:  # stopped
            stems.append(bare[:-1])
        elif len(bare) <= 4 and stems[0] in self._ranks and _would_double(bare):  # hoped
            return stems[0]
        known = [stem for stem in stems if stem in self._ranks and len(stem) > 1]
        if bare in known and bare.endswith(("ll", "ss")):
            return bare
        return min(known, key=self._ranks.__getitem__) if known else bare


def _would_double(stem: str) -> bool:
    """Whether a short stem ends in a lone vowel and a consonant, as "hop" does."""
    vowels = [letter in "aeiou" for letter in stem]
    return sum(vowels) == 1 and vowels[-2:] == [True, False] and stem[-1] not in "wxy"
