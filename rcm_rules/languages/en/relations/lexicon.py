"""The word classes and patterns of rules/en/relation-words.yaml."""

from functools import cache
from itertools import product
from typing import NamedTuple

from rcm_rules.core.resources import RULES
from rcm_rules.core.yaml_nodes import Table
from rcm_rules.relations.mapping import Target

Classes = tuple[str, ...]  # what an argument is, the most specific first


class Frame(NamedTuple):
    """Two roles of a verb that stand in a relation."""

    role1: str
    classes1: frozenset[str]
    role2: str
    classes2: frozenset[str]
    label: str


class RelationWords:
    def __init__(self) -> None:
        table = Table(RULES / "en" / "relation-words.yaml")
        top = table.entries(table.root)
        self.nouns: dict[str, Classes] = {
            lemma: (name, category)
            for category, classes in table.entries(top["nouns"]).items()
            for name, node in table.entries(classes).items()
            for lemma in table.words(node)
        }
        self.words = {k: frozenset(table.words(v)) for k, v in table.entries(top["words"]).items()}
        self.demonyms = {k: table.words(v) for k, v in table.entries(top["demonyms"]).items()}
        self.countries = frozenset(name for names in self.demonyms.values() for name in names)
        self.phrases: dict[tuple[str, str, str], Target] = {}
        for heads, links, partners, (label,), *swap in map(_fields, table.words(top["phrases"])):
            for key in product(heads, links, partners):
                self.phrases.setdefault(key, Target(label, bool(swap)))
        self.frames: dict[str, list[Frame]] = {}
        for line in table.words(top["clauses"]):
            verbs, roles1, classes1, roles2, classes2, (label,) = _fields(line)
            for verb, role1, role2 in product(verbs, roles1, roles2):
                frame = Frame(role1, frozenset(classes1), role2, frozenset(classes2), label)
                self.frames.setdefault(verb, []).append(frame)
        table.check()


def _fields(line: str) -> list[list[str]]:
    return [field.split() for field in line.split("|")]


@cache
def lexicon() -> RelationWords:
    return RelationWords()


def is_role(lemma: str) -> bool:
    """Whether a noun is a listed word for a person, and so may be a title."""
    return lexicon().nouns.get(lemma.lower(), ("",))[-1] == "person"


@cache
def phrase_label(head: Classes, link: str, partner: Classes) -> Target | None:
    """The most specific pattern for a head that is joined to a partner by this link."""
    phrases = lexicon().phrases
    return next((phrases[k] for k in product(head, [link], partner) if k in phrases), None)
