"""What a mention is like, read off Universal Dependencies and a language's lexicon."""

import re
from bisect import bisect_left, bisect_right, insort
from collections.abc import Sequence
from itertools import accumulate, compress
from operator import ne
from typing import NamedTuple

import numpy as np

from rcm_rules.analysis.lexicon import Lexicon, Pronoun
from rcm_rules.analysis.speech import find_speech
from rcm_rules.core.document import Document, Mention
from rcm_rules.core.entity_types import category
from rcm_rules.core.heads import head_among, token_range
from rcm_rules.core.pieces import spaced
from rcm_rules.core.zeros import ZERO

_ROLES = {
    "nsubj": "subject",
    "csubj": "subject",
    "expl": "subject",
    "obj": "object",
    "iobj": "object",
    "obl": "oblique",
    "nmod:poss": "possessor",
    "compound": "modifier",
    "amod": "modifier",
    "nmod": "complement",
    "appos": "apposition",
    "conj": "conjunct",
}
_SALIENCE = {"nsubj": 1, "csubj": 1, "iobj": 2, "obj": 3}
_CONTENT = frozenset({"NOUN", "PROPN", "ADJ", "NUM", "VERB", "X"})
_MODIFYING = frozenset({"amod", "compound", "nmod", "nummod"})
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n\s*")


class Description(NamedTuple):
    """A row of the mention table. attributes/mention.py documents those that rules can read."""

    text: str
    head: str
    lemma: str
    core: str
    kind: str
    type: str
    category: str
    pronoun: str
    person: str
    number: str
    gender: str
    animacy: str
    determiner: str
    role: str
    dependency: str
    tag: str
    governor: str
    marker: str
    first_word: str
    last_word: str
    word_before: str
    word_after: str
    speaker: str
    initials: str
    stands_for: str
    # Sets of words, separated by spaces.
    pieces: str
    content: str
    modifiers: str
    name_words: str
    numerals: str
    reflexive: bool
    quoted: bool
    coordinated: bool
    postmodified: bool
    in_main_clause: bool
    anaphoric: bool  # it looks for an antecedent
    referring: bool  # it can be one
    length: int
    depth: int
    sentence: int
    paragraph: int
    position: int
    turn: int
    quotation: int
    # Indices of tokens, -1 for none.
    first: int
    last: int  # exclusive
    head_token: int
    parent_token: int
    subject_token: int
    speaker_token: int
    appositive_of: int
    predicate_of: int
    clause: int  # the head of its clause
    grandparent_token: int
    salience: int


class Describer:
    """Describes the mentions of one analysed document."""

    def __init__(self, document: Document, lexicon: Lexicon) -> None:
        tokens = document.tokens
        if not tokens or tokens.upos is None or tokens.parent is None or tokens.deprel is None:
            raise ValueError("the document has not been analysed")
        self.text, self.tokens, self.lexicon = document.text, tokens, lexicon
        self.upos, self.parent, self.deprel = tokens.upos, tokens.parent, tokens.deprel
        self.word = list(map(str.lower, tokens.word))
        self.lemma = list(map(str.lower, tokens.lemma or self.word))
        self.tag = tokens.xpos or tokens.upos
        bases = {label: label.partition(":")[0] for label in set(self.deprel)}
        self.base = [bases[label] for label in self.deprel]
        self.in_core = [base != "det" for base in self.base]
        self.is_content = [upos in _CONTENT for upos in self.upos]
        self.is_numeral = [upos == "NUM" for upos in self.upos]
        self.children: dict[int, list[int]] = {}
        for i, parent in enumerate(self.parent):
            self.children.setdefault(parent, []).append(i)
        backwards = range(len(tokens))[::-1]  # so that the first of several stays
        self.opening = dict(zip(reversed(tokens.sentence), backwards, strict=True))
        self.subject = {self.parent[i]: i for i in backwards if self.base[i] == "nsubj"}
        breaks = [found.end() for found in _BLANK_LINE.finditer(self.text)]
        self.paragraph = np.searchsorted(breaks, tokens.start, "right").tolist()
        self.speech = find_speech(tokens, self.paragraph, lexicon)
        self.speaker = tokens.speaker or [""] * len(tokens)
        self.turn = [0, *accumulate(map(ne, self.speaker, self.speaker[1:]))]

    def describe(self, mentions: Sequence[Mention]) -> list[Description]:
        rows = []
        open_ends: list[int] = []
        for mention in mentions:
            del open_ends[: bisect_right(open_ends, mention.start)]
            rows.append(row := self.row(mention, len(open_ends)))
            if row.referring:
                insort(open_ends, mention.end)
        return rows

    def row(self, mention: Mention, depth: int) -> Description:
        tokens, word, base = self.tokens, self.word, self.base
        first, last = token_range(tokens, mention.start, mention.end)
        text = self.spelled(mention.start, mention.end)
        name, head_text = range(first, last), text
        if mention.head and mention.head != (mention.start, mention.end):
            name, head_text = (
                range(*token_range(tokens, *mention.head)),
                self.spelled(*mention.head),
            )
        head = head_among(tokens, name.start, name.stop)
        dependents = self.children.get(head, ())
        inside = [i for i in dependents if first <= i < last]
        labels = [base[i] for i in inside]
        after = labels[bisect_left(inside, name.stop) :]
        words = word[first:last]
        kind, broad = mention.kind or "nominal", category(mention.type)
        coordinated = "conj" in after
        # "he and his wife" is headed by a pronoun, but is none.
        kind = "nominal" if coordinated and kind != ZERO else kind
        name_words = self.name_words(mention, name, kind)
        traits = self.traits(head, inside, kind, broad, name_words, coordinated)
        sentence, parent = tokens.sentence[head], self.parent[head]
        quotation = self.speech.quotation[head]
        speaker = self.speech.speakers[quotation] if quotation >= 0 else -1
        predicate_of = self.predicate_of(head, dependents, labels)
        role = _ROLES.get(self.deprel[head]) or _ROLES.get(base[head], "other")
        return Description(
            text,
            head_text,
            self.lemma[head],
            " ".join(compress(words, self.in_core[first : name.stop])),
            kind,
            mention.type or "",
            broad,
            *traits,
            self.determiner(first, head, inside),
            "predicate" if predicate_of >= 0 else role,
            self.deprel[head],
            self.tag[head],
            self.lemma[parent] if parent >= 0 else "",
            self.marker(dependents),
            word[first],
            word[last - 1],
            word[first - 1] if first and tokens.sentence[first - 1] == sentence else "",
            word[last] if last < len(word) and tokens.sentence[last] == sentence else "",
            self.voice(head, quotation, speaker),
            self.initials(first, last) if last - first > 1 and kind == "name" else "",
            (mention.stands_for or "").lower(),
            spaced(text),
            " ".join(compress(self.lemma[first:last], self.is_content[first:last])),
            " ".join([self.lemma[i] for i in inside if base[i] in _MODIFYING]),
            " ".join(name_words),
            " ".join(compress(words, self.is_numeral[first:last])),
            word[head] in self.lexicon.reflexives,
            quotation >= 0,
            coordinated,
            "nmod" in after or "acl" in after,
            parent < 0 or self.parent[parent] < 0,
            not mention.stands_for,
            not mention.stands_for and kind != ZERO,
            last - first,
            depth,
            sentence,
            self.paragraph[head],
            max(first - self.opening[sentence], 0),
            self.turn[head],
            quotation,
            first,
            last,
            head,
            parent,
            self.subject_above(head),
            speaker,
            parent if base[head] == "appos" else -1,
            predicate_of,
            self.clause(head),
            self.parent[parent] if parent >= 0 else -1,
            _SALIENCE.get(base[head], 4),
        )

    def spelled(self, start: int, end: int) -> str:
        return " ".join(self.text[start:end].lower().split())

    def marker(self, dependents: Sequence[int]) -> str:
        for i in dependents:
            if self.base[i] == "case":
                return self.word[i]
        return ""

    def clause(self, token: int) -> int:
        """The nearest word at or above the token that has a subject, or else the root."""
        for _ in range(32):  # given syntax may hold a cycle
            if token in self.subject or self.parent[token] < 0:
                break
            token = self.parent[token]
        return token

    def name_words(self, mention: Mention, name: range, kind: str) -> list[str]:
        if mention.stands_for:
            return mention.stands_for.lower().split()
        if kind != "name":
            return []
        words = [self.word[i] for i in name if self.upos[i] != "PUNCT"]
        return [word for word in words if word not in self.lexicon.name_fillers] or words

    def traits(
        self,
        head: int,
        inside: list[int],
        kind: str,
        broad: str,
        name_words: list[str],
        coordinated: bool,
    ) -> Pronoun:
        """The citation form if it is a pronoun, then person, number, gender and animacy."""
        lexicon, word = self.lexicon, self.word
        if kind == "pronoun" and word[head] in lexicon.pronouns:
            return lexicon.pronouns[word[head]]
        animate = broad in ("person", "animal")
        animacy = "animate" if animate else "unknown" if broad == "unknown" else "inanimate"
        gender = "neuter" if animacy == "inanimate" else "unknown"
        number = "plural" if coordinated else self.number(head, inside)
        if gender == "unknown" and number != "plural":
            titles = [word[i] for i in inside if self.base[i] not in ("det", "case", "cop")]
            cues = [word[head], self.lemma[head], *(titles if kind == "name" else ())]
            known = next(filter(None, map(lexicon.genders.get, cues)), None)
            gender = known or (name_words and lexicon.given_names.get(name_words[0])) or gender
        return Pronoun("", "third", number, gender, animacy)

    def number(self, head: int, inside: list[int]) -> str:
        numbers = self.lexicon.numbers
        if self.tag[head] in self.lexicon.plural_tags:
            return "plural"
        if self.lexicon.plural_tags and self.upos[head] in ("NOUN", "PROPN"):
            return numbers.get(self.word[head], "singular")
        return next(filter(None, (numbers.get(self.word[i]) for i in (head, *inside))), "unknown")

    def determiner(self, first: int, head: int, inside: list[int]) -> str:
        if "nmod:poss" in map(self.deprel.__getitem__, inside):
            return "possessive"
        return self.lexicon.determiners.get(self.word[first], "none") if first < head else "none"

    def initials(self, first: int, last: int) -> str:
        words = self.tokens.word[first:last]
        letters = [
            w[0] for w in words if w[:1].isupper() and w.lower() not in self.lexicon.determiners
        ]
        return "".join(letters).lower() if len(letters) > 1 else ""

    def voice(self, head: int, quotation: int, speaker: int) -> str:
        if quotation < 0:
            return self.speaker[head].lower()
        return self.word[speaker] if speaker >= 0 else f"quotation {quotation + 1}"

    def predicate_of(self, head: int, dependents: Sequence[int], inside: list[str]) -> int:
        """The subject of a copula or of "became", unless the mention is the whole clause."""
        labels = [self.base[i] for i in dependents] if len(dependents) > len(inside) else inside
        if "cop" in labels and "cop" not in inside and "case" not in labels:
            return self.subject_above(head, own=True)
        return self.subject_above(head) if self.base[head] == "xcomp" else -1

    def subject_above(self, head: int, own: bool = False) -> int:
        token = head if own else self.parent[head]
        for _ in range(8):
            if token < 0:
                break
            if self.subject.get(token, head) != head:
                return self.subject[token]
            token = self.parent[token]
        return -1
