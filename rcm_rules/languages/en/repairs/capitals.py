"""Names, found by their capitals."""

from collections.abc import Iterator
from typing import NamedTuple

from rcm_rules.core.document import Tokens
from rcm_rules.languages.en.knowledge import knowledge
from rcm_rules.languages.en.names import NameParts, ending_sort, name_parts, title_length

_OPENERS = frozenset("\"“‘'([:—–-*•")


class NameSpan(NamedTuple):
    """Tokens. Its title, if it has one, is just before `first`."""

    first: int
    stop: int
    titled: bool
    parts: NameParts


class Capitals:
    def __init__(self, tokens: Tokens, upos: list[str]) -> None:
        self.tokens, self.word, self.upos, self.known = tokens, tokens.word, upos, knowledge()
        word, sentence = self.word, tokens.sentence
        capitals = [i for i, spelled in enumerate(word) if spelled[0].isupper()]
        self.opening = {
            i
            for i in capitals
            if not i or sentence[i - 1] != sentence[i] or word[i - 1] in _OPENERS
        }
        small = self.known["small_words"]
        prose = {
            number
            for number, spelled in zip(sentence, word, strict=True)
            if spelled.islower() and (len(spelled) > 3 or spelled not in small)
        }
        # A heading has capitals for other reasons.
        self.capitals = [i for i in capitals if sentence[i] in prose]
        self.inside = {word[i] for i in self.capitals if i not in self.opening}
        self.words = set(word)

    def names(self) -> list[NameSpan]:
        runs: list[list[int]] = []
        for i in filter(self._in_name, self.capitals):
            if runs and self._continues(runs[-1][1], i):
                runs[-1][1] = i + 1
            else:
                runs.append([i, i + 1])
        return [name for first, stop in runs for name in self._split(first, stop)]

    def _in_name(self, i: int) -> bool:
        word, known = self.word[i], self.known
        lower = word.lower()
        if lower in known["function_words"] and not (len(word) > 1 and word.isupper()):
            return i not in self.opening and lower in known.given_names and self._leads(i)  # Per
        if lower in known["times"]:
            return lower in known.given_names and self.upos[i] == "PROPN" and self._leads(i)
        if i not in self.opening:
            return True
        if lower in known["honorifics"] and self._leads(i):
            return True
        if not known.is_common(lower) and word not in self.inside:
            return self.upos[i] == "PROPN" or (len(word) > 2 and self._stands_as_a_noun(i))
        if word in self.inside and lower not in self.words:
            verbal = self.upos[i] in ("VERB", "AUX", "ADV") and lower in known["common"]
            return not verbal or self._leads(i) or self.upos[i + 1 : i + 2] in (["VERB"], ["AUX"])
        following = self.word[i + 1].lower() if i + 1 < len(self.word) else ""
        if not self._leads(i):
            listed = following in ("and", ",") and self._leads(i + 1)
            return self.upos[i] == "PROPN" or (listed and lower in known.given_names)
        if lower in known.given_names or lower in known["titles"] or known.is_person_noun(lower):
            return self.upos[i] not in ("VERB", "AUX")
        # "Swift Freight" is one name; "Young Peter" and "Modern Europe" are not.
        if self.upos[i] not in ("NOUN", "ADJ"):
            return self.upos[i] == "PROPN"
        plain = following not in known.given_names and following not in known["places"]
        plain = plain and known.is_common(following) and not known.is_person_noun(following)
        return bool(ending_sort(following)) or (plain and following not in known["times"])

    def _stands_as_a_noun(self, i: int) -> bool:
        word, after = self.word[i], self.word[i + 1 : i + 3]
        if self.upos[i] in ("NOUN", "NUM") or word.lower() in self.known.given_names or "_" in word:
            return True
        named = after[:1] == [","] and after[-1] in self.known["naming_adverbs"]
        return self.upos[i] == "ADV" and (named or self.upos[i + 1 : i + 2] == ["AUX"])

    def _leads(self, i: int) -> bool:
        """Whether another capital follows."""
        following = self.word[i + 1] if i + 1 < len(self.word) else ""
        return following[:1].isupper() and following.lower() not in self.known["function_words"]

    def _continues(self, stop: int, i: int) -> bool:
        tokens, known = self.tokens, self.known
        if tokens.sentence[stop - 1] != tokens.sentence[i] or i - stop > 2:
            return False
        between = self.word[stop:i]
        if between == ["-"]:
            return tokens.end[stop - 1] + 1 == tokens.start[i]
        if between == [","]:
            return self.word[i].lower() in ("inc.", "inc", "ltd.", "llc", "jr.", "sr.")
        return all(word == "&" or word in known["particles"] for word in between)

    def _split(self, first: int, stop: int) -> Iterator[NameSpan]:
        """A run such as "Telby Foods CEO Omar Haddad" holds two names."""
        words = tuple(word.lower() for word in self.word[first:stop])
        size = title_length(words)
        coined = size == 2 and self.upos[first] == "PROPN" and not self.known.is_common(words[0])
        if (size > 2 and ending_sort(words[size - 2])) or (
            coined and words[0] not in self.known["honorifics"]
        ):
            yield NameSpan(first, first + size - 1, False, name_parts(words[: size - 1]))
        if size or words[-1] not in self.known["titles"] or words[0] in self.known.given_names:
            yield NameSpan(first + size, stop, size > 0, name_parts(words))
