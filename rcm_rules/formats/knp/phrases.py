"""A sentence as phrases: each content word with the particles and auxiliaries after it.

KNP and GiNZA cut words and label arcs differently, so what the models read is taken from the
characters of a phrase and the shape of the tree, on which the two agree.
"""

import re
from itertools import pairwise

from rcm_rules.core.document import Span, Tokens

NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM"})
_FUNCTIONAL = frozenset({"ADP", "AUX", "SCONJ", "PART", "PUNCT"})
_OPENERS = frozenset("「『（(〈《【“")
_COMMAS = frozenset("、，,")
_CASES = frozenset({"が", "は", "を", "に", "と", "で", "も", "の", "から", "へ", "とは", "には"})
_INFLECTION = re.compile("[ぁ-ゖ]{0,3}$")
_ATTRIBUTIVE = "るたないうくすつむぶぐぬのだ"
_VOICES = {"れる": "passive", "られる": "passive", "せる": "causative", "させる": "causative"}


class Phrases:
    """Columns by token. They are filled for the tokens that head a phrase."""

    def __init__(self, tokens: Tokens) -> None:
        assert tokens.upos and tokens.parent and tokens.deprel
        self.tokens, self.upos, self.deprel = tokens, tokens.upos, tokens.deprel
        self.lemma, self.xpos = tokens.lemma or tokens.word, tokens.xpos or tokens.upos
        self.tail: dict[int, list[int]] = {}
        self.owner = list(range(len(tokens)))
        for i in range(len(tokens)):
            if self._is_functional(i):
                self.owner[i] = self.owner[i - 1]
                self.tail[self.owner[i]].append(i)
            else:
                self.tail[i] = []
        self.governor = {head: self._governor(head, tokens.parent) for head in self.tail}
        self.sort = {head: self._sort(head) for head in self.tail}
        self.predicates = [h for h, sort in self.sort.items() if sort not in ("noun", "other")]
        self.particle = {head: self._particle(head) for head in self.tail}
        self.ending = {head: self._ending(head) for head in self.tail}
        self.dependents: dict[int, list[int]] = {}
        for head, governor in self.governor.items():
            if self.deprel[head] != "compound" and self.upos[head] != "PUNCT":
                self.dependents.setdefault(governor, []).append(head)

    def frame(self, head: int) -> str:
        particles = {self.particle[i] for i in self.dependents.get(head, ())}
        return " ".join(sorted(particles & _CASES))

    def subject(self, head: int) -> int:
        """The dependent that is marked as the topic, or else as the subject; -1 if none is."""
        marked = {salience(self.particle[i]): i for i in self.dependents.get(head, ())}
        return marked.get(0, marked.get(1, -1))

    def path(self, head: int) -> list[int]:
        """The nearest few phrases on the way to the root."""
        path: list[int] = []
        while (head := self.governor[head]) >= 0 and len(path) < 8:
            path.append(head)
        return path

    def subject_above(self, head: int) -> int:
        return next((i for i in map(self.subject, self.path(head)) if i not in (-1, head)), -1)

    def modifies_noun(self, head: int) -> bool:
        nominal = self.sort.get(self.governor[head]) in ("noun", "copula")
        return nominal and self.ending[head][-1:] in _ATTRIBUTIVE

    def host(self, head: int) -> int:
        """The noun that the phrase's clause modifies, perhaps through later clauses; or -1."""
        steps = pairwise([head, *self.path(head)])
        return next((above for below, above in steps if self.modifies_noun(below)), -1)

    def verb(self, head: int) -> str:
        """The predicate as selectional preferences know it: its lemma and voice."""
        return f"{self.lemma[head].removesuffix('だ')} {self.sort[head]}"

    def span(self, head: int) -> Span:
        """A predicate with its auxiliaries."""
        last = max([i for i in self.tail[head] if self.upos[i] in ("AUX", "VERB")], default=head)
        return self.tokens.start[stem_start(self.tokens, head)], self.tokens.end[last]

    def _is_functional(self, i: int) -> bool:
        tokens = self.tokens
        if not i or tokens.sentence[i] != tokens.sentence[i - 1] or tokens.word[i] in _OPENERS:
            return False
        return self.upos[i] in _FUNCTIONAL or self.deprel[i] == "fixed"

    def _governor(self, head: int, parent: list[int]) -> int:
        governor = self.owner[parent[head]] if parent[head] >= 0 else -1
        return -1 if governor == head else governor

    def _sort(self, head: int) -> str:
        tail, upos = self.tail[head], self.upos[head]
        if upos == "VERB" and self.deprel[head] != "compound":
            return next((_VOICES[self.lemma[i]] for i in tail if self.lemma[i] in _VOICES), "verb")
        if upos == "ADJ":
            return "adjective"
        if any(self.deprel[i] == "cop" for i in tail):
            return "copula"
        return "noun" if upos in NOMINAL else "other"

    def _particle(self, head: int) -> str:
        if self.sort[head] != "noun":
            return ""
        words = [self.tokens.word[i] for i in self.tail[head] if self.upos[i] != "PUNCT"]
        return "".join(words).removeprefix("など")

    def _ending(self, head: int) -> str:
        word, tail = self.tokens.word, self.tail[head]
        comma = "、" * any(word[i] in _COMMAS for i in tail)
        if self.sort[head] == "noun":
            return self.particle[head] + comma
        letters = "".join([word[head], *(word[i] for i in tail if self.upos[i] != "PUNCT")])
        found = _INFLECTION.search(letters[-3:])
        return (found[0] if found else "") + comma


def salience(particle: str) -> int:
    """The slot of the Salience Reference List that a noun with this particle fills."""
    return {"は": 0, "とは": 0, "が": 1, "に": 2, "を": 3}.get(particle, 4)


def stem_start(tokens: Tokens, head: int) -> int:
    """The first token of the word that ends in `head`, taking suffixes and prefixes with it."""
    xpos, first = tokens.xpos, head
    while xpos and first and tokens.sentence[first - 1] == tokens.sentence[head]:
        if not (xpos[first].startswith("接尾辞") or xpos[first - 1].startswith("接頭辞")):
            break
        if tokens.upos and tokens.upos[first - 1] in ("ADP", "AUX", "SCONJ", "PUNCT"):
            break
        first -= 1
    return first
