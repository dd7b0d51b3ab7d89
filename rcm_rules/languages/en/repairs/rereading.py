"""A second reading of sentences whose parse cannot be right.

The network stumbles over rare names, and over verbs that are also nouns. So it reads such a
sentence again with familiar words standing in: "Martin Roe coaches Felix" as "John takes John".
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rcm_rules.core.document import Tokens
from rcm_rules.languages.en.knowledge import knowledge
from rcm_rules.languages.en.names import NameParts
from rcm_rules.languages.en.parser import Labels, Parse, Parser
from rcm_rules.languages.en.relations.lexicon import is_role
from rcm_rules.languages.en.repairs.capitals import Capitals, NameSpan

_LONGEST, _LONGEST_VERBLESS = 30, 16  # words
_NO_PLACE_FOR_A_NAME = frozenset({"discourse", "aux", "advmod", "cop", "mark"})
_NOUNS = frozenset({"NOUN", "PROPN", "PRON", "NUM", "X"})
_BEGINS_OBJECT = frozenset({"DET", "PRON", "PROPN", "NOUN", "ADJ", "NUM"})
_VERBS = {"VBZ": ("goes", "takes"), "VBD": ("went", "took"), "VBP": ("go", "take")}
_HELPING = frozenset({"help", "helps", "helped", "helping", "let", "lets"})
_WH_WORDS = frozenset({"who", "which", "that", "what", "where", "when", "how", "why", "if"})


@dataclass
class StandIn:
    word: str
    first: int
    stop: int
    name: NameParts | None = None
    typed: bool = True  # the stand-in is the same sort of thing


class FirstReading:
    """One document's parse, which `reread` changes in place."""

    def __init__(self, tokens: Tokens, parse: Parse, labels: Labels) -> None:
        self.tokens, self.word, self.parse, self.labels = tokens, tokens.word, parse, labels
        self.upos, self.xpos = np.array([tag.split() for tag in labels.tags], object)[
            parse.tag
        ].T.tolist()
        self.deprel = np.array(labels.deprels, object)[parse.deprel].tolist()
        self.parent = (np.arange(len(tokens)) + parse.pointers[:, 0]).tolist()
        proper = ["PROPN" if x == "NNP" else u for u, x in zip(self.upos, self.xpos, strict=True)]
        self.names = Capitals(tokens, proper).names()
        self.edges = np.searchsorted(tokens.sentence, range(tokens.sentence[-1] + 2)).tolist()

    def retag(self) -> None:
        """A coined word with a capital is a name before a noun too: "said Kaytech officials"."""
        for name in self.names:
            i, word = name.first, self.word[name.first]
            modifier = self.xpos[i] == "NN" and self.deprel[i] == "compound" and word.istitle()
            if modifier and not knowledge().is_common(word.lower()):
                self.parse.tag[i] = self.labels.tags.index("PROPN NNP")

    def doubtful(self) -> list[list[StandIn]]:
        """The sentences to read again."""
        firsts, found = [name.first for name in self.names], []
        for first, stop in pairwise(self.edges):
            if 2 < stop - first <= _LONGEST:
                names = self.names[bisect_left(firsts, first) : bisect_left(firsts, stop)]
                verb = (
                    self._lost_verb(first, stop, names)
                    or self._helped_verb(first, stop)
                    or self._verb_of_who(first, stop)
                )
                if verb or any(map(self._is_broken, names)):
                    found.append(self._sentence(first, stop, names, verb))
        return found

    def _tops(self, name: NameSpan) -> list[int]:
        span = range(name.first - name.titled, name.stop)
        tops = [i for i in span if self.parent[i] not in span or self.parent[i] == i]
        return [i for i in tops if self.word[i][0].isalnum()] or [name.first]

    def _is_modifier(self, name: NameSpan) -> bool:
        """Whether it may be no name at all: "South African", "DNA", "the Company"."""
        top, word = self._tops(name)[-1], self.word[name.first]
        if self.upos[top] == "PROPN" or name.titled:
            return False
        if self.upos[self.parent[top]] == "VERB" and self.deprel[top] == "amod":
            return False
        if self.deprel[top] in ("amod", "compound") or (word.isupper() and word.isalpha()):
            return True
        single = name.stop - name.first == 1
        if single and self.upos[top] == "ADJ" and self.deprel[top] != "nsubj":
            return True
        after_determiner = name.first > 0 and self.upos[name.first - 1] in ("DET", "ADJ", "PRON")
        return single and after_determiner and knowledge().is_common(word.lower())

    def _is_two(self, name: NameSpan) -> bool:
        """As in "gave Helen Tom's book" and "in Paris Tom slept"."""
        tops = self._tops(name)
        if len(tops) != 2 or name.titled or name.parts.sort in ("organization", "place"):
            return False
        left, right = (self.deprel[top].partition(":")[0] for top in tops)
        given = self.word[tops[1]].lower() in knowledge().given_names or not name.parts.sort
        return given and left in ("obl", "iobj", "obj", "nmod") and right != left

    def _is_broken(self, name: NameSpan) -> bool:
        tops = self._tops(name)
        if self._is_modifier(name) or self._is_two(name):
            return False
        if len(tops) > 1 or self.upos[tops[0]] != "PROPN" or self._is_under_title(name):
            return True
        label, parent, start = self.deprel[tops[0]], self.parent[tops[0]], name.first - name.titled
        if self._has_leader(name):
            return parent != name.stop or self.upos[parent] != "NOUN"
        if label == "root":  # though an auxiliary follows
            stop = self.edges[self.tokens.sentence[start] + 1]
            return (
                self.word[name.stop : name.stop + 1] == [","]
                and start in self.edges
                and ("AUX" in self.upos[start:stop] or "VBD" in self.xpos[start:stop])
            )
        if label == "flat":
            return parent < start - 2
        opens = not start or self.tokens.sentence[start - 1] != self.tokens.sentence[start]
        return label in _NO_PLACE_FOR_A_NAME or (opens and label in ("advcl", "nmod", "ccomp"))

    def _is_under_title(self, name: NameSpan) -> bool:
        """Titles that the relation tagger lists are put right without a second reading."""
        return self._tops(name)[0] < name.first and not is_role(self.word[name.first - 1])

    def _has_leader(self, name: NameSpan) -> bool:
        following = self.word[name.stop : name.stop + 1]
        definite = name.first > 0 and self.word[name.first - 1].lower() == "the"
        return definite and not knowledge()["leader_nouns"].isdisjoint(following)

    def _helped_verb(self, first: int, stop: int) -> StandIn | None:
        """The bare verb of "help the lender cut costs", if it was read as part of the noun."""
        word, known = self.word, knowledge()
        if _HELPING.isdisjoint(word[first:stop]):
            return None
        start = next(i for i in range(first, stop) if word[i] in _HELPING) + 3
        for i in (
            range(start, min(start + 3, stop - 1)) if word[start - 2 : start - 1] == ["the"] else ()
        ):
            if self.upos[i] == "VERB" or word[i] in known["function_words"]:
                break
            doer = known.is_firm_noun(word[i - 1]) or known.is_person_noun(word[i - 1])
            if doer and word[i] in known["verbs"] and not known.is_firm_noun(word[i]):
                return StandIn(_VERBS["VBP"][self.upos[i + 1] in _BEGINS_OBJECT], i, i + 1)
        return None

    def _verb_of_who(self, first: int, stop: int) -> StandIn | None:
        """As in "who chairs the board", if that was read as a noun."""
        for i in range(first + 1, stop - 1) if "who" in self.word[first:stop] else ():
            if self.word[i - 1] == "who" and self.xpos[i] == "NNS" and self._tense(i, i - 1):
                return StandIn("takes", i, i + 1)
        return None

    def _lost_verb(self, first: int, stop: int, names: Sequence[NameSpan]) -> StandIn | None:
        """In a short sentence that was parsed without a main verb, the word that may be one."""
        word, upos, deprel = self.word, self.upos, self.deprel
        if stop - first > _LONGEST_VERBLESS or word[stop - 1] not in ".!":
            return None
        root = deprel.index("root", first, stop)
        below = {deprel[i] for i in range(first, stop) if self.parent[i] == root}
        if root == first and word[first].endswith("s") and self.xpos[first] == "VBZ":
            noun = word[first].lower()[:-1] in knowledge().noun_classes  # "Cooks sharpen knives."
            return StandIn("People", first, first + 1) if noun else None
        if "cop" in below or (upos[root] in ("VERB", "AUX") and "compound" not in below):
            return None
        ends = {name.stop - 1 for name in names}
        for i in range(first + 1, stop - 1):
            if word[i].lower() in _WH_WORDS or word[i - 1] == ",":
                return None
            before = i - 1 - (upos[i - 1] == "ADV" and i - 1 > first)
            subject = before in ends or (upos[before] in _NOUNS and self.xpos[before] != "PRP$")
            if subject and (tense := self._tense(i, before)):
                following = upos[i + 1] in _BEGINS_OBJECT or word[i + 1][0].isupper()
                return StandIn(_VERBS[tense][following], i, i + 1)
        return None

    def _tense(self, i: int, subject: int) -> str:
        word, known = self.word[i], knowledge()
        if not word.islower() or word in known["function_words"]:
            return ""
        plural = self.xpos[subject] == "NNS" or self.word[subject].lower() in ("they", "we", "i")
        if self.xpos[i] == "VBD" or (word.endswith("ed") and known.is_inflected_verb(word)):
            return "" if self.word[i + 1] == "by" else "VBD"
        if word.endswith("s") and known.is_inflected_verb(word):
            return "" if plural else "VBZ"
        return "VBP" if plural and word in known["verbs"] else ""

    def _sentence(
        self, first: int, stop: int, names: Sequence[NameSpan], verb: StandIn | None
    ) -> list[StandIn]:
        words = {i: StandIn(self.word[i], i, i + 1) for i in range(first, stop)}
        for name in names:
            if not self._is_modifier(name) and not self._is_two(name):
                for i in range(name.first + 1, name.stop):
                    del words[i]
                word, typed = self._familiar(name)
                words[name.first] = StandIn(word, name.first, name.stop, name.parts, typed)
                if name.titled:
                    words[name.first - 1].word = "Mrs." if word == "Mary" else "President"
                if self._has_leader(name) and name.stop < stop:
                    words[name.stop].word = "president"
        if verb:
            words[verb.first] = verb
        return list(words.values())

    def _familiar(self, name: NameSpan) -> tuple[str, bool]:
        """A name that the network knows well, and whether it is surely of the same sort."""
        parts, known = name.parts, knowledge()
        sex = parts.sex or known.given_names.get(parts.words[0])
        if name.first and not name.titled and self.word[name.first - 1].lower() == "the":
            return "Pentagon", False
        if parts.sort in ("organization", "place"):
            return ("London" if parts.sort == "place" else "Microsoft"), parts.sort != "place"
        sure = parts.sort == "person" or (sex is not None and parts.words[0] in known["personal"])
        return {"male": "John", "female": "Mary"}.get(sex or "", "Smith"), sure

    def replace(self, sentence: Sequence[StandIn], second: Parse) -> None:
        """Take over a sentence's second reading. A person's name is headed by its first word."""
        parse, labels = self.parse, self.labels
        firsts, lasts = np.array([(each.first, each.stop - 1) for each in sentence]).T
        personal = [each.word in ("John", "Mary", "Smith") for each in sentence]
        heads = np.where(personal, firsts, lasts)
        targets = np.arange(len(sentence))[:, None] + second.pointers
        ends = (heads, firsts, lasts, firsts, lasts)
        pointers = np.stack([end[to] for end, to in zip(ends, targets.T, strict=True)], 1)
        for row, each in enumerate(sentence):
            if each.name and not each.typed:
                second.types[row] = parse.types[each.first : each.stop].mean(0)
                if self.upos[heads[row]] == "PROPN":
                    second.states[row] = parse.states[heads[row]]
        for column, rows in zip(parse, second._replace(pointers=pointers - heads[:, None])):  # noqa: B905
            column[heads] = rows
        for each, head in zip(sentence, heads.tolist(), strict=True):
            for i in range(each.first, each.stop) if each.name else ():
                label = "flat" if i > head else "compound"
                if self.word[i][0].isalnum():
                    parse.tag[i] = labels.tags.index("PROPN NNP")
                if i != head:
                    parse.deprel[i] = labels.deprels.index(label)
                    parse.pointers[i], parse.mentions[i] = (head - i, 0, 0, 0, 0), (1, 0, 0)


def reread(readings: Sequence[FirstReading], parser: Parser) -> None:
    for reading in readings:
        reading.retag()
    doubtful = [(reading, sentence) for reading in readings for sentence in reading.doubtful()]
    if not doubtful:
        return
    words = [each.word for _, sentence in doubtful for each in sentence]
    whole = parser.parse(words, np.array([len(sentence) for _, sentence in doubtful]))
    end = 0
    for reading, sentence in doubtful:
        start, end = end, end + len(sentence)
        reading.replace(sentence, Parse(*(column[start:end] for column in whole)))
