"""Noun phrases, by rule. A phrase ends with its head, but for a title after a name: 王先生."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rcm_rules.analysis.nymble.chunker import NounPhrase
from rcm_rules.analysis.nymble.words import Chunk
from rcm_rules.languages.zh.vocabulary import is_title, noun_class, vocabulary

_IN_RUN = frozenset({"NOUN", "PROPN", "ADJ"})
_JOINERS = frozenset({"和", "与", "及", "以及", "、"})
_REACH = 8  # words of a clause between a determiner and its noun
_LONGEST = 24  # words
UNTYPED = "ABSTRACT"


class ChunkedPhrases(NamedTuple):
    simple: list[NounPhrase]  # in the order of their heads
    coordinated: list[NounPhrase]  # each is headed by its first member
    titles: dict[NounPhrase, NounPhrase]  # the nominal that stands in apposition before a name


class RuleChunker:
    """Finds the phrases of one text. `breaks` holds the first word of each sentence."""

    def __init__(
        self, lemma: list[str], upos: list[str], names: Sequence[Chunk], breaks: set[int]
    ) -> None:
        self.word, self.upos, self.breaks = [*lemma, ""], [*upos, "PUNCT"], breaks
        self.names = {name.first: name for name in names}
        self.ending: dict[int, NounPhrase] = {}  # by `stop`
        self.titles: dict[NounPhrase, NounPhrase] = {}

    def phrases(self) -> ChunkedPhrases:
        i = 0
        while i < len(self.word):
            if self.upos[i] == "PRON":
                traits = vocabulary().lexicon.pronouns[self.word[i]]
                label = "PER" if traits.animacy == "animate" or self.word[i] == "他们" else None
                self.ending[i + 1] = NounPhrase(i, i, i + 1, "pronoun", label)
            i = self._run(i) if self.upos[i] in _IN_RUN else i + 1
        simple = list(self.ending.values())
        return ChunkedPhrases(simple, list(self._coordinated(simple)), self.titles)

    def _run(self, i: int) -> int:
        """Read nouns, names and adjectives from here on. Returns where they end."""
        start = opening = i
        while self.upos[i] in _IN_RUN and (i == opening or i not in self.breaks):
            if name := self.names.get(i):
                # Only a place or a body goes on into the phrase that a name after it begins.
                before = self.ending.get(i)
                start = start if before and before.type in ("GPE", "ORG") else i
                i = self._name(name)
                continue
            if i == start and self._is_stray(i):
                start += self.upos[i + 1] in _IN_RUN
            if self.upos[i] != "ADJ" and start <= i and self._is_head(i):
                head = i - (self.word[i] == "们" and i > start)
                noun = noun_class(self.word[head])
                label = noun.type if noun else UNTYPED
                first = self._left_edge(max(start, i - _LONGEST), i, label)
                self.ending[i + 1] = NounPhrase(first, head, i + 1, "nominal", label)
            i += 1
        return i

    def _is_stray(self, i: int) -> bool:
        """A lone character that jieba took for a noun, such as 时 in 下班时图书馆."""
        alone = len(self.word[i]) == 1 and self.upos[i] == "NOUN" and self.upos[i - 1] != "DET"
        return alone and not noun_class(self.word[i])

    def _name(self, name: Chunk) -> int:
        stop = name.stop
        if name.type == "PER" and self.upos[stop] == "NOUN" and stop not in self.breaks:
            stop += is_title(self.word[stop])
        phrase = self.ending[stop] = NounPhrase(name.first, name.first, stop, "name", name.type)
        before = self.ending.get(name.first)
        alike = before and (before.kind, before.type) == ("nominal", name.type)
        if before and alike and name.first not in self.breaks:
            self.titles[phrase] = before
        return stop

    def _is_head(self, i: int) -> bool:
        """The last noun of a run is a head, and so is any word for a person, body or place."""
        following = self.word[i + 1]
        if following == "们":
            return False
        if self.upos[i + 1] != "NOUN" or i + 1 in self.breaks:
            return True
        if len(self.word[i]) == 1 and self.upos[i - 1] != "DET" and self.word[i] != "们":
            return False
        own, next_one = noun_class(self.word[i]), noun_class(following)
        if own and next_one and own.type == next_one.type == "PER":
            return next_one.sort in ("relative", "friend", "colleague")
        return bool(own) or self.word[i] == "们" or self.word[i - 1] in ("该", "此")

    def _left_edge(self, first: int, head: int, label: str) -> int:
        """Take in the determiner and the possessors of the run that starts at `first`."""
        determined = False
        while first and first not in self.breaks and head - first < _LONGEST:
            word, tag = self.word[first - 1], self.upos[first - 1]
            before = self.ending.get(first)
            if tag == "DET" and not determined:
                if word[-1] in "名位" and label != "PER" and self.upos[head + 1] in _IN_RUN:
                    break  # it counts the driver in 一名货车司机
                first, determined = first - 1, True
                if word[0] in "该此":
                    break
            elif before and determined and before.type in ("ORG", "GPE"):
                return before.first if before.kind == "name" or self._points(before) else first
            elif word == "其" or (tag == "PRON" and not determined and self._is_kin(head)):
                return first - 1
            elif word == "的":
                return self._before_particle(first, determined)
            else:
                break
        return first

    def _points(self, phrase: NounPhrase) -> bool:
        return self.word[phrase.first] == "该"

    def _is_kin(self, head: int) -> bool:
        noun = noun_class(self.word[head])
        return noun is not None and noun.sort in ("relative", "friend")

    def _before_particle(self, first: int, determined: bool) -> int:
        """The left edge of a phrase whose modifier ends in the 的 before `first`."""
        particle = first - 1
        owner = self.ending.get(particle)
        if owner and particle - owner.first > _LONGEST:
            return first
        if owner and (determined or self.upos[owner.first] == "DET"):
            return owner.first
        for i in range(particle - 1, max(particle - _REACH, -1), -1) if not determined else ():
            if self.upos[i] == "PUNCT" or self.word[i] == "的" or i + 1 in self.breaks:
                break
            # 一家位于上海的公司: the determiner has no noun of its own.
            if self.upos[i] == "DET":
                if self.upos[i + 1] == "NOUN":
                    break
                return i
        if owner:
            return owner.first
        return particle - 1 if particle and self.upos[particle - 1] == "ADJ" else first

    def _coordinated(self, simple: list[NounPhrase]) -> Iterator[NounPhrase]:
        """Names of one type that are joined by 和, which a plural pronoun may pick up."""
        names = {phrase.first: phrase for phrase in simple if phrase.kind == "name"}
        reached = 0
        for first in names.values():
            last = first
            while first.first >= reached and self.word[last.stop] in _JOINERS:
                if not (following := names.get(last.stop + 1)) or following.type != first.type:
                    break
                last = following
            if last is not first:
                reached = last.stop
                yield first._replace(stop=last.stop, kind="nominal")
