"""The parts of an English name, told from its words alone."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

from rcm_rules.languages.en.knowledge import knowledge

# Titles with which the names of firms and streets also begin: General Motors, King Street.
_GRAND = frozenset({"general", "major", "private", "cardinal", "master", "justice", "chief"})


class NameParts(NamedTuple):
    """In lower case and without accents."""

    titles: tuple[str, ...]  # with whatever stands before them
    words: tuple[str, ...]
    generation: str  # "jr", "iii"
    sort: str  # what the words show it to be: person, organization, place, or ""
    sex: str  # that which a title states, or ""

    @property
    def initials(self) -> str:
        return "".join(word[0] for word in self.words if word not in knowledge()["small_words"])


def ending_sort(word: str) -> str:
    """What a name is that ends in this word."""
    known = knowledge()
    if word in known["legal_forms"] or word in known["firm_endings"]:
        return "organization"
    if word in known["body_endings"]:
        return "organization"
    return "place" if word in known["place_endings"] else ""


def title_length(words: tuple[str, ...]) -> int:
    """How many words come before the name proper in "foreign minister carl rudd"."""
    known = knowledge()
    last = len(words) - 1 - (words[-1] in known["generations"])
    for i in range(last - 1, -1, -1):
        word, rest = words[i], words[i + 1 : last + 1]
        if word in known["honorifics"]:
            return i + 1
        if rest[0] in ("of", "-", "&") or (len(rest) == 1 and rest[0] in known["titles"] and i):
            continue
        if i and is_sure_given(words[i - 1]):
            continue  # Martin Luther King
        full = len(rest) > 1 and rest[0] in known.given_names
        if word in known["titles"]:
            grand = word in _GRAND or word in known["ranks"] or len(rest) > 1
            if not (ending_sort(rest[-1]) and grand) or (full and len(rest) == 2):
                return i + 1
        elif full and known.is_person_noun(word) and word not in known.given_names:
            return i + 1
    return 0


def is_sure_given(word: str) -> bool:
    known = knowledge()
    return word in known["surely male"] or word in known["surely female"]


@lru_cache(maxsize=20_000)
def name_parts(spelled: tuple[str, ...]) -> NameParts:
    known = knowledge()
    words = tuple(part for word in spelled for part in _folded(word).split("_") if part) or spelled
    size = title_length(words)
    titles, core = words[:size], [word for word in words[size:] if word not in ",'\"“”"]
    generation = ""
    if len(core) > 1 and core[-1].rstrip(".") in known["generations"]:
        generation = core.pop().rstrip(".").replace("junior", "jr").replace("senior", "sr")
    incorporated = len(core) > 1 and core[-1] in known["legal_forms"] and not titles
    while incorporated and len(core) > 1 and core[-1] in (*known["legal_forms"], "&"):
        core.pop()
    sex = next(filter(None, map(known.sex_of, reversed(titles))), "")
    sort = "person" if titles else "organization" if incorporated else _sort(core)
    return NameParts(titles, tuple(core or words), generation, sort, sex)


def _sort(words: list[str]) -> str:
    known = knowledge()
    if "_".join(words) in known["places"] and not (
        len(words) == 1 and words[0] in known.given_names
    ):
        return "place"
    if len(words) < 2:
        return ""
    if "of" in words[1:]:  # Bank of Norland, Amalia of Thurn
        noun = words[words.index("of", 1) - 1]
        return "person" if noun in known["ranks"] else ending_sort(noun)
    first, last = words[0], words[-1]
    sure = is_sure_given(first) and first not in known["titles"]
    if ending := ending_sort(last):
        return "" if sure and len(words) == 2 else ending  # Sarah Mills, Victoria Station
    surname = last in known["personal"] or not known.is_common(last)
    given = sure or (first in known.given_names and last in known["personal"])
    return "person" if given and surname and len(words) < 5 else ""


def _folded(word: str) -> str:
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word.lower().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
