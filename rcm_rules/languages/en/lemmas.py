"""Lemmas by rule: strip an ending, and keep the most frequent stem that is a known word."""

import re
from collections.abc import Mapping
from functools import lru_cache

from rcm_rules.languages.en.vocabulary import STRAIGHT_QUOTES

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
_SILENT_E = re.compile(
    r"(?:[cuv]|[^aeiou](?:at|ut|ur|id|in|ok)|[aeiouy][sz]|[rn]s|[adr]g|[bcdfgkptz]l)$"
)


def _table(entries: str) -> dict[str, str]:
    """From "go:went,gone" to each form's lemma."""
    pairs = (entry.split(":") for entry in entries.split())
    return {form: lemma for lemma, forms in pairs for form in forms.split(",")}


# The commonest verbs are among the exceptions that training finds.
_IRREGULAR = {
    "NNS": _table(
        "child:children foot:feet tooth:teeth goose:geese mouse:mice ox:oxen criterion:criteria "
        "phenomenon:phenomena crisis:crises analysis:analyses thesis:theses index:indices "
        "alumnus:alumni wife:wives life:lives leaf:leaves species:species series:series news:news"
    ),
    "PRP": _table("I:me we:us he:him they:them"),
    "VB": _table(
        "bear:bore,born,borne bind:bound blow:blew,blown catch:caught choose:chose,chosen "
        "deal:dealt dig:dug draw:drew,drawn drive:drove,driven fall:fell,fallen feed:fed "
        "fight:fought flee:fled fly:flew,flown forbid:forbade,forbidden freeze:froze,frozen "
        "hang:hung hide:hid,hidden keep:kept lend:lent oversee:oversaw,overseen ride:rode,ridden "
        "overthrow:overthrew,overthrown rise:rose,risen seek:sought sell:sold shake:shook,shaken "
        "shoot:shot sing:sang,sung sink:sank,sunk sleep:slept steal:stole,stolen strike:struck "
        "swear:swore,sworn sweep:swept teach:taught throw:threw,thrown wear:wore,worn "
        "undergo:underwent,undergone uphold:upheld withdraw:withdrew,withdrawn"
    ),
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
        irregular = _IRREGULAR.get("VB" if xpos in ("VBD", "VBN") else xpos, {})
        return irregular.get(lower) or self._stem(lower, xpos)

    def _stem(self, word: str, xpos: str) -> str:
        endings = [pair for pair in _ENDINGS.get(xpos, ()) if word[1:].endswith(pair[0])]
        stems = [word.removesuffix(old) + new for old, new in endings]
        if not stems or word.endswith("ss"):
            return word
        if word.endswith(("s", "men")):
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
        if known:
            return min(known, key=self._ranks.__getitem__)
        if word.endswith("ied"):
            return stems[0]
        if bare.endswith(("ll", "ss")):
            return bare
        return f"{bare}e" if _SILENT_E.search(bare) else stems[-1]


def _would_double(stem: str) -> bool:
    """Whether a short stem ends in a lone vowel and a consonant, as "hop" does."""
    vowels = [letter in "aeiou" for letter in stem]
    return sum(vowels) == 1 and vowels[-2:] == [True, False] and stem[-1] not in "wxy"
