"""One document's parse beside its names, and the ways in which the two can disagree."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rcm_rules.core.document import Tokens
from rcm_rules.languages.en.knowledge import knowledge
from rcm_rules.languages.en.names import NameParts
from rcm_rules.languages.en.parser import Labels, Parse
from rcm_rules.languages.en.relations.lexicon import is_role
from rcm_rules.languages.en.repairs.capitals import Capitals, NameSpan

_NO_PLACE_FOR_A_NAME = frozenset({"discourse", "aux", "advmod", "cop", "mark"})


@dataclass
class StandIn:
    word: str
    first: int
    stop: int
    name: NameParts | None = None
    typed: bool = True  # the stand-in is the same sort of thing
    titles: int = 0  # how many of its tokens come before the name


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
        """What the spelling settles without a second reading."""
        known, tags, word = knowledge(), self.labels.tags, self.word
        initials = {name.parts.initials for name in self.names if len(name.parts.words) > 2}
        initials |= {
            one.parts.initials + other.parts.initials
            for one, other in pairwise(self.names)
            if word[one.stop : other.first] in (["of"], ["for"])
        }
        for name in self.names:
            i, spelled = name.first, word[name.first]
            modifier = self.xpos[i] == "NN" and self.deprel[i] == "compound" and spelled.istitle()
            coined = modifier and not known.is_common(spelled.lower())  # "said Kaytech officials"
            if coined or (spelled.isupper() and spelled.lower() in initials):
                self.parse.tag[i], self.upos[i] = tags.index("PROPN NNP"), "PROPN"
        for i in [i for i, tag in enumerate(self.xpos) if tag == "NNP" and word[i].islower()]:
            if word[i - 1] in ("The", "A") and known.is_person_noun(word[i]):
                self.parse.tag[i] = tags.index("NOUN NN")

    def _tops(self, name: NameSpan) -> list[int]:
        span = range(name.first - name.titled, name.stop)
        tops = [i for i in span if self.parent[i] not in span or self.parent[i] == i]
        return [i for i in tops if self.word[i][0].isalnum()] or [name.first]

    def is_modifier(self, name: NameSpan) -> bool:
        """Whether it may be no name at all: "South African", "DNA", "the Company"."""
        top, word = self._tops(name)[-1], self.word[name.first]
        if self.upos[top] == "PROPN" or name.titled or name.parts.sort == "person":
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

    def is_two(self, name: NameSpan) -> bool:
        """As in "gave Helen Tom's book" and "in Paris Tom slept"."""
        tops = self._tops(name)
        if len(tops) != 2 or name.titled or name.parts.sort in ("organization", "place"):
            return False
        left, right = (self.deprel[top].partition(":")[0] for top in tops)
        given = self.word[tops[1]].lower() in knowledge().given_names or not name.parts.sort
        return given and left in ("obl", "iobj", "obj", "nmod") and right != left

    def is_broken(self, name: NameSpan) -> bool:
        tops = self._tops(name)
        if self.is_modifier(name) or self.is_two(name):
            return False
        if len(tops) > 1 or self.upos[tops[0]] != "PROPN" or self._is_under_title(name):
            return True
        label, parent, start = self.deprel[tops[0]], self.parent[tops[0]], name.first - name.titled
        if self.has_leader(name):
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

    def has_lone_title(self, name: NameSpan) -> bool:
        """One word for a rank or a trade, with nothing of its own before it."""
        title = name.first - 1
        if title < 0 or not (name.titled or self.word[title] in knowledge()["maybe person"]):
            return False
        opens = not title or self.tokens.sentence[title - 1] != self.tokens.sentence[title]
        return opens or self.upos[title - 1] in ("CCONJ", "VERB", "ADP", "PUNCT", "SCONJ")

    def is_torn(self, one: NameSpan, other: NameSpan) -> bool:
        """Whether "Major Rusk and botanist Clara Penn" were not read as two conjuncts."""
        if other.first != one.stop + 2 or self.word[one.stop] != "and":
            return False
        top = self._tops(other)[-1]
        joined = self.deprel[top] == "conj" and len(self._tops(other)) == 1
        clause = self.deprel[top] == "nsubj" and self.deprel[self.parent[top]] == "conj"
        return self.has_lone_title(other) and not joined and not clause

    def has_leader(self, name: NameSpan) -> bool:
        following = self.word[name.stop : name.stop + 1]
        definite = name.first > 0 and self.word[name.first - 1].lower() == "the"
        return definite and not knowledge()["leader_nouns"].isdisjoint(following)
