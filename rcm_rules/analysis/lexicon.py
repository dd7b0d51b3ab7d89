"""A language's closed classes and word lists, from lexicon.yaml in its rule pack."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from rcm_rules.core.files import read_yaml
from rcm_rules.core.resources import RULES


class Pronoun(NamedTuple):
    citation: str
    person: str
    number: str
    gender: str
    animacy: str


@dataclass(frozen=True)
class Lexicon:
    """All words are in lower case."""

    pronouns: Mapping[str, Pronoun]  # by form
    reflexives: frozenset[str]
    determiners: Mapping[str, str]  # to the class
    genders: Mapping[str, str]  # of nouns and titles
    given_names: Mapping[str, str]  # to the gender
    numbers: Mapping[str, str]  # of heads and determiners whose tag does not show it
    plural_tags: frozenset[str]
    name_fillers: frozenset[str]  # titles and suffixes, which do not tell names apart
    speech_verbs: frozenset[str]
    quotes: Mapping[str, str]  # each opening mark's closing mark


def load_lexicon(code: str) -> Lexicon:
    data = read_yaml(RULES / code / "lexicon.yaml")

    def words(key: str) -> frozenset[str]:
        return frozenset(data.get(key, "").split())

    def classes(key: str) -> dict[str, str]:
        return {word: name for name, listed in data.get(key, {}).items() for word in listed.split()}

    pronouns = {
        form: Pronoun(forms.split()[0], *traits.split())
        for forms, traits in data["pronouns"].items()
        for form in forms.split()
    }
    return Lexicon(
        pronouns,
        words("reflexives"),
        classes("determiners"),
        classes("genders"),
        classes("given_names"),
        classes("numbers"),
        words("plural_tags"),
        words("name_fillers"),
        words("speech_verbs"),
        {pair[0]: pair[1] for pair in words("quotes")},
    )
