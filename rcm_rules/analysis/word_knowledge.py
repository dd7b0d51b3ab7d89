"""What linking across documents needs to know of a language's words. All are in lower case."""

from collections.abc import Collection, Sequence

from rcm_rules.analysis.lexicon import Lexicon


class WordKnowledge:
    """That of a language which has only its lexicon."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def stem(self, word: str) -> str:
        """The form under which two uses of a word are compared, or "" for a function word."""
        return "" if word in self.lexicon.determiners or word in self.lexicon.pronouns else word

    def bare_name(self, words: Sequence[str], person: bool) -> Sequence[str]:
        """A name's words, without those that do not tell it from another. A mere title has none."""
        return [word for word in words if word not in self.lexicon.name_fillers] or words

    def sex_of_name(self, word: str) -> str | None:
        """For a given name: "male", "female" or "either"."""
        return self.lexicon.given_names.get(word)

    def formal_names(self, nickname: str) -> Collection[str]:
        return ()

    def is_time(self, word: str) -> bool:
        """Whether it names a day or a month."""
        return False

    def initials(self, words: Sequence[str]) -> str:
        return "".join(word[0] for word in words) if len(words) > 1 else ""

    def is_country(self, name: Sequence[str]) -> bool:
        """Of a name as `bare_name` gives it."""
        return False

    def describes(self, word: str) -> bool:
        """Whether, just before a name, it says what the name's bearer is."""
        return word in self.lexicon.name_fillers

    def is_common(self, word: str) -> bool:
        """Whether it is a word of the dictionary."""
        return False

    def is_generic(self, word: str) -> bool:
        """Whether a name may gain or lose it and still name the same body or place."""
        return False
