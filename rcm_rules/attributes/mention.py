"""Attributes of one mention. Each is offered for both mentions and for their partners."""

from collections.abc import Callable
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from rcm_rules.core.columns import pack, run_starts, running_total
from rcm_rules.core.document import KINDS
from rcm_rules.tables.registry import Attribute, Type, register

if TYPE_CHECKING:
    from rcm_rules.tables.mentions import MentionTable

SIDES = ("antecedent", "anaphor")
NUMBERS = ("singular", "plural", "unknown")
GENDERS = ("male", "female", "neuter", "unknown")
CATEGORIES = (
    *("person", "organization", "place", "object", "event", "time"),
    *("abstract", "animal", "plant", "substance", "unknown"),
)
ROLES = (
    *("subject", "object", "oblique", "possessor", "modifier", "complement"),
    *("apposition", "predicate", "conjunct", "other"),
)
DETERMINERS = ("definite", "indefinite", "demonstrative", "possessive", "quantifier", "none")


def of_mention(
    name: str, type: Type, doc: str, compute: Callable[[Any], Any] | None = None, **options: Any
) -> None:
    """Register a column of the mention table, or one that `compute` derives from the table."""
    compute = compute or itemgetter(name or "pieces")
    for side in SIDES:
        for owner, joins in ((side, frozenset[str]()), (f"{side}.partner", frozenset({side}))):
            path = f"{owner}.{name}" if name else owner
            where: dict[str, Any] = {"owner": owner, "joins": joins}
            where["after_first_pass"] = bool(joins)
            register(Attribute(path, type, doc, compute, "Mentions", **(where | options)))


def _word(name: str, doc: str) -> None:
    of_mention(name, Type.STRING, doc, lower_case=True)


def _repeats(table: "MentionTable", column: str, backwards: bool = False) -> np.ndarray:
    keys = pack(table["document"], table[column])
    order = np.argsort(keys, kind="stable")[:: -1 if backwards else 1]
    counts = np.empty(len(table), np.int32)
    counts[order] = running_total(np.ones(len(table), np.int32), run_starts(keys[order])) - 1
    return counts


of_mention("", Type.MENTION, "The mention itself, for `has`.")
_word("text", "Its text, with each run of white space as one space.")
_word("head", "Its head word; of a name, the whole name.")
_word("lemma", "The lemma of its syntactic head.")
_word("core", "Its words up to the end of the head, without determiners.")
_word("pronoun", 'A pronoun\'s citation form ("he" for "his"), or "".')
_word("first_word", "Its first word.")
_word("last_word", "Its last word.")
_word("word_before", 'The word before it in the sentence, or "".')
_word("word_after", 'The word after it in the sentence, or "".')
_word("governor", 'The lemma of the word that it depends on, or "".')
_word("marker", 'Its preposition or case particle, or "".')
_word("speaker", 'Who says it, as given or found for a quotation, or "".')
of_mention("type", Type.STRING, "Its entity type, as the input or the analyser names it.")
of_mention("tag", Type.STRING, "The language's own part-of-speech tag for its head.")
of_mention("dependency", Type.STRING, "The Universal Dependencies relation of its head.")
for _name, _doc, _values in (
    ("kind", "What sort of expression it is; a zero is an omitted subject.", (*KINDS, "zero")),
    ("category", "Its entity type, mapped to one set for all corpora.", CATEGORIES),
    ("number", "Its grammatical number.", NUMBERS),
    ("gender", "From the pronoun, a title, the noun or a given name.", GENDERS),
    ("person", "Its grammatical person.", ("first", "second", "third")),
    ("animacy", "Whether it is a person or an animal.", ("animate", "inanimate", "unknown")),
    ("determiner", "The class of its determiner.", DETERMINERS),
    ("role", "Its grammatical function.", ROLES),
):
    of_mention(_name, Type.STRING, _doc, values=_values)
for _name, _doc in (
    ("reflexive", "It is a reflexive pronoun."),
    ("quoted", "It stands between quotation marks."),
    ("coordinated", 'It joins several phrases, as "Ina and Olle" does.'),
    ("postmodified", "A phrase or clause after the head modifies it."),
    ("in_main_clause", "It depends on the root of its sentence, or is the root."),
):
    of_mention(_name, Type.BOOLEAN, _doc)
of_mention("length", Type.NUMBER, "Its number of words.", steps=(2, 3, 4, 6, 10))
of_mention("depth", Type.NUMBER, "How many mentions contain it.", steps=(1, 2))
of_mention("sentence", Type.NUMBER, "Its sentence, from 0.", steps=(1, 2, 4, 10))
of_mention("position", Type.NUMBER, "The words before it in its sentence.", steps=(1, 3, 8, 16))
of_mention(
    "earlier_heads",
    Type.NUMBER,
    "How many earlier mentions have its lemma.",
    lambda table: _repeats(table, "lemma"),
    steps=(1, 2, 4, 8),
)
of_mention(
    "later_heads",
    Type.NUMBER,
    "How many later mentions have its lemma.",
    lambda table: _repeats(table, "lemma", backwards=True),
    steps=(1, 2, 4, 8),
)
of_mention(
    "earlier_copies",
    Type.NUMBER,
    "How many earlier mentions have its text.",
    lambda table: _repeats(table, "text"),
    steps=(1, 2, 4),
)
