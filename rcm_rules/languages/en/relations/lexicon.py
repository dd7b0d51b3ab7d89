"""The word classes of rules/en/relations/words.rcm, for the analyser."""

from functools import cache

from rcm_rules.core.errors import RcmError
from rcm_rules.core.resources import RULES
from rcm_rules.dsl.imports import read
from rcm_rules.dsl.syntax import Words
from rcm_rules.dsl.word_files import with_words


class RelationWords:
    def __init__(self) -> None:
        file = with_words(read(RULES / "en" / "relations" / "words.rcm"))
        if file.faults:
            raise RcmError(*file.faults)
        self.nouns: dict[str, tuple[str, str]] = {}  # by lemma: its class and category
        self.words: dict[str, frozenset[str]] = {}
        lists = {words.name: words.words for words in file.statements if isinstance(words, Words)}
        self.demonyms = {row[0]: row[1:] for row in lists.pop("word.country").rows}
        self.countries = frozenset(name for names in self.demonyms.values() for name in names)
        for name, words in lists.items():
            category, _, sort = name.partition(".")
            if category == "word":
                self.words[sort] = words.folded
            else:
                self.nouns |= dict.fromkeys(words.words, (sort, category))


lexicon = cache(RelationWords)


def is_role(lemma: str) -> bool:
    """Whether a noun is a listed word for a person, and so may be a title."""
    return lexicon().nouns.get(lemma.lower(), ("",))[-1] == "person"
