"""The conditions that read attributes, each as an operation on a whole column."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rcm_rules.attributes import ATTRIBUTES, Type
from rcm_rules.attributes.mention import SIDES
from rcm_rules.core.columns import Vocabulary
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.pieces import pieces
from rcm_rules.dsl.syntax import (
    Compare,
    Constant,
    Has,
    In,
    Matches,
    Name,
    RelationIs,
    WordList,
)
from rcm_rules.tables.mentions import MentionTable

Leaf = Name | Constant | Compare | In | Has | Matches | RelationIs
Column = Callable[[str], np.ndarray]
MATCH_SECONDS = 1.0

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def names_in(leaf: Leaf) -> list[str]:
    """The attributes that a leaf reads."""
    match leaf:
        case Compare(left, _, right):
            return [side.name for side in (left, right) if isinstance(side, Name)]
        case In(Name(name)) | Has(Name(name)) | Matches(Name(name)) | RelationIs(Name(name)):
            return [name]
        case Name(name):
            return [name]
    return []


def equated(leaf: Leaf) -> list[str]:
    """The antecedent's attribute and the anaphor's, if the leaf needs two such to be equal."""
    names = []
    if isinstance(leaf, Compare) and leaf.operator == "==":
        names = names_in(leaf)
    elif isinstance(leaf, Name) and leaf.name.startswith("same_"):
        names = [f"{side}.{leaf.name.removeprefix('same_')}" for side in SIDES]
    by_owner = {ATTRIBUTES[name].owner: name for name in names if name in ATTRIBUTES}
    return [by_owner[side] for side in SIDES] if by_owner.keys() == set(SIDES) else []


def evaluate(leaf: Leaf, column: Column, mentions: MentionTable) -> np.ndarray:
    """Where a leaf holds. Its word lists are already written out."""
    vocabulary = mentions.vocabulary
    match leaf:
        case Name(name):
            return column(name)
        case Compare(left, comparison, right):
            sides = (_operand(side, column, vocabulary) for side in (left, right))
            return np.asarray(OPERATORS[comparison](*sides))
        case In(Name(name), WordList(words)):
            listed = {word.lower() for word in words}
            if ATTRIBUTES[name].lower_case:
                return np.isin(column(name), vocabulary.encode(sorted(listed)))
            return _where(column(name), vocabulary, lambda string: string.lower() in listed)
        case Has(Name(name), WordList(words)):
            return _has(mentions, column(name), words)
        case Matches(Name(name)):
            return _matches(leaf, column(name), vocabulary)
        case RelationIs(Name(name), label, role):
            each = ["antecedent.relation", "anaphor.relation"] if name == "relation" else [name]
            return np.logical_and.reduce([_is(s, label, role, column, vocabulary) for s in each])
        case Constant(value):
            return np.asarray(bool(value))
    raise ValueError(f"not a checked condition: {leaf}")


def value_of(name: str, value: Any, vocabulary: Vocabulary) -> str | float | bool:
    """One cell of an attribute's column as a person would read it."""
    if ATTRIBUTES[name].type in (Type.BOOLEAN, Type.NUMBER):
        plain: float | bool = value.item()
        return plain
    return vocabulary.strings[value]


def _operand(side: Name | Constant, column: Column, vocabulary: Vocabulary) -> Any:
    if isinstance(side, Name):
        return column(side.name)
    return vocabulary.code(side.value) if isinstance(side.value, str) else side.value


def _where(codes: np.ndarray, vocabulary: Vocabulary, test: Callable[[str], Any]) -> np.ndarray:
    strings, places = vocabulary.distinct(codes)
    return np.array([bool(test(string)) for string in strings], bool)[places]


def _has(mentions: MentionTable, spelled: np.ndarray, words: Sequence[str]) -> np.ndarray:
    bags, vocabulary = mentions.bags("pieces"), mentions.vocabulary
    phrases = [phrase for phrase in map(pieces, words) if phrase]
    rows = bags.owner[np.isin(bags.word, vocabulary.encode(phrase[0] for phrase in phrases))]
    padded = [f" {' '.join(phrase)} " for phrase in phrases]
    found = np.zeros(len(mentions), bool)
    found[rows] = _where(spelled[rows], vocabulary, lambda s: any(p in f" {s} " for p in padded))
    return found


def _matches(leaf: Matches, codes: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
    import regex

    pattern = regex.compile(leaf.pattern)
    try:
        return _where(codes, vocabulary, lambda s: pattern.search(s, timeout=MATCH_SECONDS))
    except TimeoutError:
        message = f"this pattern took over {MATCH_SECONDS:g} s on one mention"
        raise RcmError(Diagnostic(message, *(leaf.place or ()))) from None


def _is(
    relation: str, label: str, role: str | None, column: Column, vocabulary: Vocabulary
) -> np.ndarray:
    code = vocabulary.code(label)
    found: np.ndarray = (column(relation) == code) | (column(f"{relation}.type") == code)
    if role:
        found &= column(f"{relation}.role") != vocabulary.code("arg2" if role == "arg1" else "arg1")
    return found
