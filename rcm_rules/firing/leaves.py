"""The conditions that read attributes, each as an operation on a whole column."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from rcm_rules.attributes import ATTRIBUTES, Type
from rcm_rules.attributes.mention import SIDES
from rcm_rules.core.columns import Vocabulary, among, pack, ranges
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.pieces import pieces
from rcm_rules.dsl.syntax import (
    AliasOf,
    Compare,
    Constant,
    Contains,
    Has,
    In,
    Matches,
    Name,
    RelationIs,
    WordList,
)
from rcm_rules.tables.mentions import MentionTable

Leaf = Name | Constant | Compare | In | Has | Contains | AliasOf | Matches | RelationIs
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
        case Compare(left, _, right) | Contains(left, right) | AliasOf(left, right):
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
        case In(Name(name), WordList() as words):
            return _is_in(name, column(name), words, vocabulary)
        case Has(Name(name), WordList() as words):
            if ATTRIBUTES[name].type is Type.MENTION:
                return _has(mentions, column(name), words)
            return _where(column(name), vocabulary, lambda s: any(words.phrases.find(pieces(s))))
        case Contains(Name(name), part):
            whole = column(name)
            parts = np.broadcast_to(_operand(part, column, vocabulary), len(whole))
            return _contains(whole, parts, vocabulary)
        case AliasOf(Name(left), Name(right), WordList() as table):
            return _share_a_line(column(left), column(right), table, vocabulary)
        case Matches(Name(name)):
            return _matches(leaf, column(name), vocabulary)
        case RelationIs(Name(name), label, role):
            each = ["antecedent.relation", "anaphor.relation"] if name == "relation" else [name]
            return np.logical_and.reduce([_is(s, label, role, column, vocabulary) for s in each])
        case Constant(value):
            return np.asarray(bool(value))
    raise ValueError(f"not a checked condition: {leaf}")


def column_of(table: MentionTable, name: str) -> np.ndarray:
    return table.derive(ATTRIBUTES[name].compute)


def alias_keys(leaf: AliasOf, table: MentionTable) -> np.ndarray:
    """Each mention's line as an antecedent and as an anaphor, if no name is on two lines."""
    assert isinstance(leaf.words, WordList)
    by_owner = {ATTRIBUTES[name].owner: name for name in names_in(leaf)}
    if by_owner.keys() == set(SIDES):
        codes = np.concatenate([column_of(table, by_owner[side]) for side in SIDES])
        strings, places = table.vocabulary.distinct(codes)
        lines = [leaf.words.lines.get(string.lower(), [-1]) for string in strings]
        if all(min(its) == max(its) for its in lines):
            return np.array([its[0] for its in lines], int)[places]
    return np.zeros(2 * len(table), int)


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


def _has(mentions: MentionTable, spelled: np.ndarray, words: WordList) -> np.ndarray:
    bags, vocabulary, phrases = mentions.bags("pieces"), mentions.vocabulary, words.phrases
    rows = bags.owner[vocabulary.among(bags.word, phrases.longest)]
    found = np.zeros(len(mentions), bool)
    found[rows] = _where(spelled[rows], vocabulary, lambda s: any(phrases.find(s.split())))
    return found


def _is_in(name: str, codes: np.ndarray, words: WordList, vocabulary: Vocabulary) -> np.ndarray:
    attribute = ATTRIBUTES[name]
    if attribute.values:
        return vocabulary.among(codes, {v for v in attribute.values if v.lower() in words.folded})
    if attribute.lower_case:
        return vocabulary.among(codes, words.folded)
    return _where(codes, vocabulary, lambda string: string.lower() in words.folded)


def _share(
    left: np.ndarray, right: np.ndarray, items: list[list[int]], held: np.ndarray
) -> np.ndarray:
    """For each row, how many of the `items` of its `right` are `held`, packed with its `left`."""
    sizes = np.array([len(its) for its in items], np.int64)
    flat = np.array([item for its in items for item in its], np.int64)
    rows = np.repeat(np.arange(len(right)), sizes[right])
    asked = flat[ranges((np.cumsum(sizes) - sizes)[right], sizes[right])]
    return np.bincount(rows[among(pack(left[rows], asked), np.sort(held))], minlength=len(right))


def _contains(whole: np.ndarray, part: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
    """Each distinct word is sought once, in all the distinct wholes end to end."""
    (wholes, left), (parts, right) = vocabulary.distinct(whole), vocabulary.distinct(part)
    wholes, words = [string.lower() for string in wholes], Vocabulary(())
    text, ends = "\n".join(wholes), np.cumsum([len(string) + 1 for string in wholes])
    items = [[words.code(word) for word in string.lower().split()] for string in parts]
    hits = [(at, code) for word, code in words.codes.items() for at in _places(word, text)]
    starts, codes = np.array(hits, np.int64).reshape(-1, 2).T
    held = pack(np.searchsorted(ends, starts, "right"), codes)
    wanted = np.array([len(its) for its in items], np.int64)[right]
    return (wanted > 0) & (_share(left, right, items, held) == wanted)


def _places(word: str, text: str) -> Iterator[int]:
    at = text.find(word)
    while at >= 0:
        yield at
        at = text.find(word, at + len(word))


def _share_a_line(
    one: np.ndarray, other: np.ndarray, table: WordList, vocabulary: Vocabulary
) -> np.ndarray:
    (ones, left), (others, right) = vocabulary.distinct(one), vocabulary.distinct(other)
    ours, theirs = ([table.lines.get(s.lower(), []) for s in side] for side in (ones, others))
    held = [(place << 32) | line for place, lines in enumerate(ours) for line in lines]
    return _share(left, right, theirs, np.array(held, np.int64)) > 0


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
