"""English words, as linking across documents compares them."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from rcm_rules.analysis.lexicon import Lexicon
from rcm_rules.analysis.word_knowledge import WordKnowledge
from rcm_rules.core.files import read_text
from rcm_rules.core.resources import RULES
from rcm_rules.engine.names import spelling
from rcm_rules.languages.en.knowledge import knowledge

_JOINING = frozenset({"the", "of", "for", "and", "on", "in", "s"})
_UNSPOKEN = frozenset({"inc", "ltd", "llc", "plc"})  # in an acronym
_GENERIC = frozenset({"company", "group", "holdings", "magazine", "newspaper", "com", "province"})
_COUNTED = frozenset({"men", "women", "children", "people", "today", "yesterday", "tomorrow"})
_COUNTED |= {"tonight", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}


class EnglishWordKnowledge(WordKnowledge):
    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon)
        self._known = known = knowledge()
        self._function_words = (known["function_words"] | {"s", "t"}) - _COUNTED
        self._honorifics = {word.rstrip(".") for word in known["honorifics"]}
        self._legal_forms = {word.replace(".", "") for word in known["legal_forms"]}
        rows = _demonyms()
        self._demonyms = {row[0] for row in rows}
        self._countries = {name: row[1] for row in rows for name in row[1:]}  # to its first name
        self._stems = lru_cache(maxsize=100_000)(self._stem)

    def stem(self, word: str) -> str:
        return self._stems(word)

    def _stem(self, word: str) -> str:
        if word in self._function_words:
            return ""
        if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
            return word
        if word.endswith(("ches", "shes", "xes", "sses")):
            return word[:-2]
        return word[:-3] + "y" if word.endswith("ies") and len(word) > 5 else word[:-1]

    def bare_name(self, words: Sequence[str], person: bool) -> Sequence[str]:
        start, stop = self._after_titles(words) if person else 0, len(words)
        if start == stop:
            return ()
        while not person and stop - start > 1 and words[stop - 1] in self._legal_forms:
            stop -= 1
        bare = tuple(word for word in words[start:stop] if word not in _JOINING) or tuple(words)
        return bare if person else self._countries.get(bare, bare)

    def _after_titles(self, words: Sequence[str]) -> int:
        """Where the name itself begins. "The President of Chile" is all title."""
        titles = self._known["titles"]
        if words and self.sex_of_name(words[0]) and words[0] not in titles:
            return 0  # "Stephen King"
        places = [i for i, w in enumerate(words) if w in self._honorifics or self.stem(w) in titles]
        if not places:
            return 0
        start = places[-1] + 1
        if start == len(words):  # "Dr King", but "Prime Minister"
            return start - 1 if start > 1 and words[-2] in self._honorifics else start
        if words[start] in ("of", "for"):  # "Secretary of State Ina Voss"
            later = range(start + 2, len(words) - 1)
            return next((i for i in later if self.sex_of_name(words[i])), len(words))
        # "Prince Charles" keeps his title, as it is half of his name.
        return start - (start == len(words) - 1 and words[start - 1] in self._known["ranks"])

    def initials(self, words: Sequence[str]) -> str:
        kept = [word for word in words if word not in _JOINING and word not in _UNSPOKEN]
        return "".join(word[0] for word in kept) if len(kept) > 1 else ""

    def is_country(self, name: Sequence[str]) -> bool:
        return tuple(name) in self._countries

    def sex_of_name(self, word: str) -> str | None:
        return self._known.given_names.get(word)

    def formal_names(self, nickname: str) -> Collection[str]:
        return self._known.formal_names(nickname)

    def is_time(self, word: str) -> bool:
        return word in self._known["times"]

    def is_place(self, name: Sequence[str]) -> bool:
        """Whether it is a well-known country, region or city."""
        return self.is_country(name) or "_".join(name) in self._known["places"]

    def is_title(self, word: str) -> bool:
        return word in self._known["titles"] or word in self._honorifics

    def is_demonym(self, name: Sequence[str]) -> bool:
        return tuple(name) in self._demonyms and not self.is_country(name)

    def ends_a_body(self, word: str) -> bool:
        lists = ("body_endings", "firm_endings", "legal_forms")
        return any(word in self._known[its] for its in lists)

    def is_field(self, name: Sequence[str]) -> bool:
        """Whether it reads like "Social Services", which is a portfolio and not an employer."""
        is_body = name[-1] != "services" and self.ends_a_body(name[-1])
        return len(name) > 1 and not is_body and all(map(self.is_common, name))

    def describes(self, word: str) -> bool:
        known = self._known
        return self.is_title(word) or known.is_person_noun(word) or known.is_firm_noun(word)

    def is_common(self, word: str) -> bool:
        return word in self._known["common"] or self.stem(word) in self._known["common"]

    def may_precede_name(self, word: str) -> bool:
        """With a capital, and without being a part of the name."""
        return word in self._known["function_words"] or self.is_time(word)

    def may_follow_name(self, word: str) -> bool:
        return self.is_title(word) or word in ("prime", "vice") or self._known.is_person_noun(word)

    def is_generic(self, word: str) -> bool:
        return word in _GENERIC


def _demonyms() -> list[list[tuple[str, ...]]]:
    """Each adjective, and then the names of its country."""
    lines = read_text(RULES / "en" / "relations" / "demonyms.tsv").casefold().splitlines()
    return [list(map(spelling, line.split("\t"))) for line in lines]
