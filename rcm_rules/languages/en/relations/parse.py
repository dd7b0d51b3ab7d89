"""A parsed document, indexed by token for the patterns."""

from functools import lru_cache
from typing import NamedTuple

from rcm_rules.core.document import Document, Mention
from rcm_rules.core.entity_types import category
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.heads import head_among, token_range
from rcm_rules.languages.en.relations.lexicon import Classes, lexicon

_CATEGORIES = ("person", "organization", "place", "object")
_GENERALS = ("director", "secretary", "governor")
POLITY = ("polity", "place", "name")


class Argument(NamedTuple):
    """A mention that could stand in a relation. Its tokens run from `first` to `last` inclusive."""

    id: str
    first: int
    last: int
    head: int
    classes: Classes
    name: range  # the tokens of its name, if it is one


Found = tuple[str, Argument, Argument]  # a label, arg1 and arg2


class IndexedParse:
    def __init__(self, document: Document) -> None:
        tokens = document.tokens
        if (
            tokens is None
            or tokens.lemma is None
            or tokens.upos is None
            or tokens.parent is None
            or tokens.deprel is None
        ):
            message = f'document "{document.id}" has no syntax, which the relation tagger needs'
            raise RcmError(Diagnostic(message, document.path, document.line, hint="analyse it"))
        self.tokens = tokens
        self.word, self.upos, self.sentence = tokens.word, tokens.upos, tokens.sentence
        self.parent, self.deprel = tokens.parent, tokens.deprel
        self.lemma = list(map(str.lower, tokens.lemma))
        self.at: dict[int, Argument] = {}  # by head; the shortest, so "A" rather than "A and B"
        self.ending: dict[int, Argument] = {}  # by last token; the longest
        self._children: dict[int, list[int]] = {}
        for mention in document.mentions or () if len(tokens) else ():
            self.add(mention)

    def add(self, mention: Mention) -> None:
        first, stop = token_range(self.tokens, mention.start, mention.end)
        head, name = first, range(first, stop)
        if mention.stands_for:  # in a flat name its first word may head the whole phrase
            head = stop - 1
        elif stop - first > 1:
            name = range(*token_range(self.tokens, *mention.head)) if mention.head else name
            head = head_among(self.tokens, name.start, name.stop)
        kind = "name" if mention.stands_for and mention.type == "GPE" else mention.kind
        modifies = self.deprel[head] in ("amod", "compound")
        classes = classify(self.word[head], self.lemma[head], kind, mention.type, modifies)
        if not classes:
            return
        if classes == ("person", "name") and len(name) > 1:
            classes = ("person",)  # a lone word may be mistyped, but hardly "Ina Voss"
        named = name if kind == "name" else range(0)
        argument = Argument(mention.id, first, stop - 1, head, self.refined(head, classes), named)
        rival = self.at.get(head)
        if rival is None or stop - 1 - first < rival.last - rival.first:
            self.at[head] = argument
        rival = self.ending.get(stop - 1)
        # In "the chief of Orrin's deputy" the owner is the phrase, but "Orrin" alone modifies.
        if rival is None or head > rival.head or (head == rival.head and first < rival.first):
            self.ending[stop - 1] = argument

    def refined(self, noun: int, classes: Classes) -> Classes:
        """The classes of a noun that the word before it changes, as in "parent company"."""
        if classes[0] == "staff" and "chief" in self.lemma[max(noun - 2, 0) : noun]:
            return ("executive", "person")
        if self.lemma[noun] == "general" and noun and self.lemma[noun - 1] in _GENERALS:
            return ("executive", "person")
        if classes[0] == "group" and noun and self.lemma[noun - 1] == "parent":
            return ("parent", "organization")
        if classes[0] == "member" and noun and self.lemma[noun - 1] == "family":
            return ("relative", "person")
        return classes

    def children(self, token: int) -> list[int]:
        if not self._children:
            for child, parent in enumerate(self.parent):
                self._children.setdefault(parent, []).append(child)
        return self._children.get(token, [])

    def child(self, token: int, *deprels: str) -> int | None:
        for child in self.children(token):
            if self.deprel[child] in deprels:
                return child
        return None

    def conjuncts(self, token: int) -> list[Argument]:
        """The arguments at a token and at those coordinated with it."""
        at, deprel = self.at, self.deprel
        found = [at[c] for c in self.children(token) if deprel[c] == "conj" and c in at]
        return [at[token], *found] if token in at else found

    def negated(self, token: int) -> bool:
        return any(self.lemma[child] in ("not", "never", "no") for child in self.children(token))

    def antecedent(self, token: int, clause: int) -> int:
        """The noun that a relative pronoun in this clause stands for, or else the token."""
        relative = self.word[token].lower() in lexicon().words["relative"]
        return self.parent[clause] if relative and self.deprel[clause] == "acl:relcl" else token

    def subject(self, predicate: int) -> int | None:
        """The predicate's own subject, or the one that it shares with the clause above."""
        for _ in range(4):
            if (own := self.child(predicate, "nsubj", "nsubj:pass")) is not None:
                return self.antecedent(own, predicate)
            deprel, above = self.deprel[predicate], self.parent[predicate]
            describes = deprel in ("parataxis", "appos") and self.upos[above] == "PROPN"
            if deprel == "acl" or describes:  # "Ina Voss (born in Lyon)"
                return above
            if above < 0 or deprel not in ("conj", "xcomp", "advcl", "parataxis"):
                break
            if deprel == "xcomp" and (controller := self.child(above, "obj")) is not None:
                return controller
            predicate = above
        return None


@lru_cache(maxsize=1 << 16)
def classify(word: str, lemma: str, kind: str | None, label: str | None, modifies: bool) -> Classes:
    """The classes of a mention with this head. Empty if it can stand in no relation."""
    known, general, lower = lexicon(), category(label), word.lower()
    if lower in known.words["quantifier"]:
        return ("quantifier", general)
    if kind == "pronoun":
        return _pronoun_classes(lower, general)
    if word in known.demonyms or word in known.countries:
        native = general == "person" and word in known.demonyms and not modifies
        return ("person",) if native else POLITY
    for affiliation in ("ideology", "ethnicity"):
        if lower in known.words[affiliation] and (modifies or general not in _CATEGORIES[:2]):
            return (affiliation,)
    classes = known.nouns.get(lemma, ())
    if classes and classes[0] == "body":
        classes = ()
        general = "unknown" if general == "object" else general
    if classes and _fits(classes[1], general, kind):
        return classes
    if kind != "name":
        return (general,) if general in _CATEGORIES else ()
    if general == "place":
        return ("building", "place", "name") if label == "FAC" else POLITY
    if general == "time":
        return ()
    return (general, "name") if general in _CATEGORIES else ("untyped", "name")


def _pronoun_classes(word: str, general: str) -> Classes:
    if word in lexicon().words["personal"]:
        return ("person",)
    # What has a chief or a headquarters is an organisation, whatever the pronoun was taken for.
    open_type = ("name",) if word in ("it", "its", "their") else ()
    if general == "place":
        return (*open_type, "polity", "place")
    return (general, *open_type) if general in _CATEGORIES[:2] else open_type


def _fits(listed: str, general: str, kind: str | None) -> bool:
    """Whether a word's listed category stands against the mention's type ("head" of a nail)."""
    if general in (listed, "unknown"):
        return True
    if listed == "person":
        return general == "organization" and kind != "name"
    return general != "person" if kind == "name" else listed == "organization"
