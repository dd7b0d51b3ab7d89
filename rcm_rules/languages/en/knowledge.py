"""What is known of English words: the tables of en-words, and the lists of rules/en/words.yaml.

All words are in lower case.
"""

from collections import defaultdict
from functools import cache, cached_property, lru_cache

from rcm_rules.core.files import read_yaml
from rcm_rules.core.resources import MODELS, RULES
from rcm_rules.core.storage import load_part

FOLDER = MODELS / "en-words"
SENSES = 3  # of each noun, the commonest
NO_SENSES = (0,) * 2 * SENSES
_CLASSES = (
    *("person", "group", "place", "terrain", "artifact", "animal"),
    *("body", "food", "plant", "substance", "time"),
)
_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ied", "y"))
_ENDINGS_OF_ANY = (*_ENDINGS, ("ing", ""), ("ing", "e"), ("er", ""), ("est", ""), ("ly", ""))


class Knowledge(dict[str, frozenset[str]]):
    """A set of words by the name of its list, read when it is first asked for."""

    def __init__(self) -> None:
        self._tables = load_part(FOLDER, "words")[1]
        self._lists = read_yaml(RULES / "en" / "words.yaml")
        self.is_common = lru_cache(maxsize=30_000)(self._is_common)
        self.senses = lru_cache(maxsize=30_000)(self._senses)

    def __missing__(self, name: str) -> frozenset[str]:
        words = self[name] = frozenset(self._words(name))
        return words

    def _words(self, name: str) -> list[str]:
        text = self._lists[name] if name in self._lists else self._tables[name].tobytes().decode()
        return list(text.split())

    @cached_property
    def given_names(self) -> dict[str, str]:
        """To "male", "female" or "either"."""
        return {name: sex for sex in ("male", "female", "either") for name in self._words(sex)}

    @cached_property
    def noun_classes(self) -> dict[str, str]:
        """What a noun's commonest sense is a sort of."""
        return {noun: name for name in _CLASSES for noun in self._words(name)}

    @cached_property
    def _formal_names(self) -> dict[str, set[str]]:
        formal = defaultdict(set)
        for pair in self._words("nicknames"):
            name, _, nickname = pair.partition("/")
            formal[nickname].add(name)
        return dict(formal)

    def formal_names(self, nickname: str) -> set[str]:
        return self._formal_names.get(nickname, set())

    @cached_property
    def contrasts(self) -> dict[str, list[tuple[int, int]]]:
        """By modifier, each scale that it lies on and its place there."""
        scales = [*self._lists["scales"], *(p.replace("/", " ") for p in self._words("opposites"))]
        found = defaultdict(list)
        for number, scale in enumerate(scales):
            for place, synonyms in enumerate(scale.split()):
                for word in synonyms.split("="):
                    found[word].append((number, place))
        return dict(found)

    def _is_common(self, word: str) -> bool:
        """Whether it is a word of the dictionary, or a form of one."""
        if word in self["common"] or word in self["function_words"]:
            return True
        return any(stem in self["common"] for stem in _stems(word, _ENDINGS_OF_ANY))

    def is_inflected_verb(self, word: str) -> bool:
        return any(stem in self["verbs"] for stem in _stems(word, _ENDINGS))

    def is_person_noun(self, noun: str) -> bool:
        if self.noun_classes.get(noun) == "person":
            return noun not in self["impersonal"]
        return noun in self["titles"] and noun not in self["firm_nouns"]

    def is_firm_noun(self, noun: str) -> bool:
        maker = noun.endswith("maker") and noun not in self["personal"] and noun != "lawmaker"
        return maker or noun in self["firm_nouns"]

    def sex_of(self, word: str) -> str:
        """That which a title or a noun states, or ""."""
        return "male" if word in self["men"] else "female" if word in self["women"] else ""

    @cached_property
    def _nouns(self) -> dict[str, int]:
        return {noun: row for row, noun in enumerate(self._words("nouns"))}

    def _senses(self, noun: str) -> tuple[int, ...]:
        """The first and last number of each sense. A kind's range holds those of its sorts."""
        row = self._nouns.get(noun)
        return NO_SENSES if row is None else tuple(self._tables["senses"][row].ravel().tolist())


def _stems(word: str, endings: tuple[tuple[str, str], ...]) -> list[str]:
    stems = [word[: -len(old)] + new for old, new in endings if word.endswith(old)]
    if word.endswith("ed") and word[-3:-2] == word[-4:-3]:  # stopped
        stems.append(word[:-3])
    return [stem for stem in stems if len(stem) > 2]


knowledge = cache(Knowledge)
