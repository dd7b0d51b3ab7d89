"""The word lists of rules/zh/words.yaml."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from rcm_rules.analysis.lexicon import load_lexicon
from rcm_rules.core.files import read_yaml
from rcm_rules.core.resources import RULES

NUMERAL = "[0-9一二两三四五六七八九十百千万亿几数多上余]"


class Noun(NamedTuple):
    type: str
    sort: str  # its class in the relation patterns


class WordLists:
    def __init__(self) -> None:
        data = read_yaml(RULES / "zh" / "words.yaml")

        def words(key: str) -> frozenset[str]:
            return frozenset(data[key].split())

        self.lexicon = load_lexicon("zh")
        self.nouns = {
            word: Noun(label, sort)
            for label, sorts in data["nouns"].items()
            for sort, listed in sorts.items()
            for word in listed.split()
        }
        self.general_nouns = {
            ending: noun for noun, ends in data["general_nouns"].items() for ending in ends.split()
        }
        self.short_nouns: dict[str, str] = data["short_nouns"]
        self.abbreviations: dict[str, str] = data["abbreviations"]
        self.other_nouns, self.before_titles = words("other_nouns"), words("before_titles")
        self.honorifics, self.copulas = words("honorifics"), words("copulas")
        self.countries = words("countries")
        bodies = (word for word, noun in self.nouns.items() if noun.type == "ORG")
        self.owners = self.countries.union(bodies)
        self.surnames = frozenset("".join(words("surnames")))
        self.transliteration = frozenset("".join(words("transliteration")))
        self.classifiers = words("classifiers")
        counted = f"[{''.join(sorted(self.classifiers))}]"
        # 该, 这位, 那三家, 一名, 两百多名, 许多
        self.determiner = re.compile(
            f"[该此各某]|(?:[这那此某另每各首]|第?{NUMERAL}){NUMERAL}{{0,9}}(?<!上){counted}"
            "|许多|不少|很多|所有|部分"
        )


vocabulary = cache(WordLists)


@lru_cache(maxsize=1 << 16)
def noun_class(word: str) -> Noun | None:
    """By the longest listed ending: a 副市长 is a 市长."""
    known, word = vocabulary(), word.removesuffix("们").lower()
    for ending in (word[-size:] for size in (4, 3, 2, 1)):
        if ending in known.nouns or ending in known.other_nouns:
            return known.nouns.get(ending)
    return None


def is_title(word: str) -> bool:
    """Whether the word can follow a surname, as in 王先生 and 王教授."""
    noun = noun_class(word)
    role = noun and noun.sort in ("executive", "manager", "staff", "professional")
    return bool(role) or word in vocabulary().honorifics


def is_transliterated(name: str) -> bool:
    known = vocabulary()
    foreign = sum(character in known.transliteration for character in name)
    native = len(name) <= 3 and name[:1] in known.surnames and foreign < len(name)
    return "·" in name or (not native and foreign > max(1, 0.6 * len(name)))
