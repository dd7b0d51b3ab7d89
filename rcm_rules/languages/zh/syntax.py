"""A dependency tree by rule: enough to tell subjects, objects, possessors and titles apart."""

from collections.abc import Iterator

from rcm_rules.analysis.nymble.chunker import NounPhrase
from rcm_rules.analysis.nymble.words import sentences
from rcm_rules.core.document import Tokens
from rcm_rules.languages.zh.phrases import ChunkedPhrases
from rcm_rules.languages.zh.vocabulary import vocabulary

_LABELS = {
    "DET": "det",
    "ADJ": "amod",
    "NUM": "nummod",
    "PUNCT": "punct",
    "ADV": "advmod",
    "AUX": "aux",
    "CCONJ": "cc",
}
_CLAUSE_ENDS = frozenset("，,；;：:。！？“”「」")


class Tree:
    """`parent` and `deprel` for tokens with lemmas and tags. `heads` has each phrase's head."""

    def __init__(
        self, tokens: Tokens, phrases: ChunkedPhrases, heads: dict[NounPhrase, int]
    ) -> None:
        assert tokens.lemma is not None and tokens.upos is not None
        self.word, self.upos, self.heads = tokens.lemma, tokens.upos, heads
        self.parent, self.deprel = [-1] * len(tokens), [""] * len(tokens)
        self.extent: dict[int, range] = {}  # of the phrases that no other holds, by head
        self.type = {heads[phrase]: phrase.type for phrase in phrases.simple}
        for phrase in phrases.simple:
            self._phrase(phrase)
        for name, title in phrases.titles.items():
            self._join(heads[title], heads[name], "appos")
        for phrase in phrases.coordinated:
            for i in range(heads[phrase] + 1, phrase.stop):
                self._join(heads[phrase], i, "conj" if i in self.extent else "cc")
        for sentence in sentences(tokens):
            self._sentence(sentence)

    def _attach(self, child: int, parent: int, label: str) -> None:
        """The first attachment stands, and none makes a cycle."""
        top = parent
        while self.parent[top] >= 0:
            top = self.parent[top]
        if not self.deprel[child] and top != child:
            self.parent[child], self.deprel[child] = parent, label

    def _join(self, head: int, other: int, label: str) -> None:
        self._attach(other, head, label)
        if head in self.extent and other in self.extent:
            self.extent[head] = range(self.extent[head].start, self.extent.pop(other).stop)

    def _phrase(self, phrase: NounPhrase) -> None:
        head = self.heads[phrase]
        for i in range(phrase.first, phrase.stop):
            inner = self.extent.pop(i, None)
            if inner and (self.upos[i] == "PRON" or self.word[inner.stop] == "的"):
                label = "nmod:poss"
            elif self.word[i] == "的" and i > phrase.first:
                self._attach(i, i - 1, "case")
                continue
            else:
                label = "flat" if i > head else _LABELS.get(self.upos[i], "compound")
            self._attach(i, head, "acl" if self.upos[i] == "VERB" else label)
        self.extent[head] = range(phrase.first, phrase.stop)

    def _sentence(self, sentence: range) -> None:
        root = subject = -1
        for clause in self._clauses(sentence):
            top, subject = self._clause(clause, subject)
            if root < 0:
                root = top
            elif top >= 0:
                self._attach(top, root, "conj")
        loose = [i for i in sentence if not self.deprel[i]]
        root = root if root in loose else loose[0]
        for i in loose:
            self._attach(i, root, _LABELS.get(self.upos[i], "dep"))
        self.deprel[root] = "root"

    def _clauses(self, sentence: range) -> Iterator[list[int]]:
        """The words between commas that hang from nothing yet."""
        clause: list[int] = []
        for i in sentence:
            if self.word[i] in _CLAUSE_ENDS:
                yield clause
                clause = []
            elif not self.deprel[i]:
                clause.append(i)
        yield clause

    def _clause(self, free: list[int], subject: int) -> tuple[int, int]:
        """Attach a clause's phrases. Returns its top, and the subject that the next inherits."""
        top = verb = -1
        waiting: list[tuple[int, str]] = []
        marker = -1
        for n, i in enumerate(free):
            if self.upos[i] == "ADP":
                marker = i
            elif i in self.extent:
                if marker >= 0:
                    self._attach(marker, i, "case")
                    waiting.append((i, "obl"))
                elif verb < 0 or self._opens_clause(verb, free[n + 1 : n + 6]):
                    taken = any(label == "nsubj" for _, label in waiting)
                    subject = subject if taken else i
                    waiting.append((i, "dep" if taken else "nsubj"))
                elif not self._predicate(verb, i, subject):
                    self._attach(i, verb, "obj")
                marker = -1
            elif self.upos[i] == "VERB":
                for phrase, label in waiting:
                    self._attach(phrase, i, label)
                if verb >= 0:
                    self._attach(i, verb, "ccomp" if waiting else "conj")
                top, verb, waiting, marker = i if top < 0 else top, i, [], -1
        for phrase, label in waiting:
            # With no verb, the predicate is an adjective or a word that was taken for a noun.
            self._attach(phrase, verb if verb >= 0 else free[-1], label)
        return (free[-1] if top < 0 and waiting else top), subject

    def _opens_clause(self, verb: int, rest: list[int]) -> bool:
        saying = self.word[verb] in vocabulary().lexicon.speech_verbs
        return saying and any(self.upos[i] in ("VERB", "ADJ", "ADP", "AUX") for i in rest)

    def _predicate(self, verb: int, head: int, subject: int) -> bool:
        """Attach what follows 是 or 担任, if it can be the same thing as the subject."""
        if self.word[verb] not in vocabulary().copulas or subject < 0:
            return False
        if self.type.get(subject) not in (None, self.type.get(head)):
            return False
        if {"不", "曾", "并非"}.intersection(self.word[max(verb - 2, 0) : verb]):
            return False
        self._attach(head, verb, "xcomp")
        return True
