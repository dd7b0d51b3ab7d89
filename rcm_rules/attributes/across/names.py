"""Attributes that compare the names of two entities."""

from collections.abc import Callable
from difflib import SequenceMatcher
from typing import TYPE_CHECKING, Any

import numpy as np

from rcm_rules.attributes.across.entities import usage
from rcm_rules.attributes.across.registry import across
from rcm_rules.core.columns import among, pack, unpack
from rcm_rules.tables.entities import EntityTable, cosines
from rcm_rules.tables.registry import Type

if TYPE_CHECKING:
    from rcm_rules.tables.pairs import PairTable


def _same(pairs: "PairTable", column: str) -> np.ndarray:
    left, right = pairs.both(column)
    return (left == right) & (left != 0)


def _shared(pairs: "PairTable", column: str) -> np.ndarray:
    return pairs.mentions.bags(column).shared(pairs.antecedent, pairs.anaphor)


@across()
def same_name(pairs: "PairTable") -> np.ndarray:
    """They have one name, whatever its case, accents, titles and legal form."""
    return _same(pairs, "name_words")


@across()
def same_name_core(pairs: "PairTable") -> np.ndarray:
    """They have one name but for a word such as "Group", "magazine" or "City"."""
    return _same(pairs, "name_core") & ~pairs.column("same_name")


@across()
def shared_alias(pairs: "PairTable") -> np.ndarray:
    """They have different best names, but some name of one is a name of the other."""
    return (_shared(pairs, "name_keys") > 0) & ~pairs.column("same_name")


@across()
def short_name(pairs: "PairTable") -> np.ndarray:
    """They have names of which one holds all the words of the other, and more."""
    different = ~pairs.column("same_name") & ~pairs.column("names_differ")
    return different & pairs.column("shared_name_word")


@across()
def name_acronym(pairs: "PairTable") -> np.ndarray:
    """They have names of which one, in capitals, is made of the other's initials."""
    names, initials, capitals = map(pairs.both, ("name_words", "initials", "capitals"))
    return (names[0] == initials[1]) & capitals[0] | (names[1] == initials[0]) & capitals[1]


def _letters(table: EntityTable) -> np.ndarray:
    names, places = table.vocabulary.distinct(table["given"])
    return table.vocabulary.encode(name[:1] for name in names)[places]


@across()
def nickname(pairs: "PairTable") -> np.ndarray:
    """They have one surname, and one given name is a short form or the initial of the other."""
    forms, letters = pairs.mentions.bags("given_forms"), pairs.mentions.derive(_letters)
    one, other = pairs.both("given")
    found = forms.holds(pairs.antecedent, other) | forms.holds(pairs.anaphor, one)
    found |= (letters[pairs.antecedent] == other) | (letters[pairs.anaphor] == one)
    return found & (one != other) & (one != 0) & (other != 0) & pairs.column("same_lemma")


@across()
def same_given_name(pairs: "PairTable") -> np.ndarray:
    """They are people with one given name and one surname, whatever stands between."""
    return _same(pairs, "given") & pairs.column("same_lemma")


@across()
def given_names_clash(pairs: "PairTable") -> np.ndarray:
    """They have one surname and two given names that are not forms or spellings of one."""
    one, other = pairs.both("given")
    found = (one != other) & (one != 0) & (other != 0) & pairs.column("same_lemma")
    rows = np.flatnonzero(found)
    part = pairs.take(rows)
    alike = part.column("nickname") | part.column("short_name") | part.column("shared_alias")
    forms = pairs.mentions.bags("given_forms").shared(part.antecedent, part.anaphor) > 0
    found[rows] = ~(alike | forms | _of_strings(pairs, one[rows], other[rows], _spelt_alike))
    return found


def _spelt_alike(one: str, other: str) -> bool:
    """ "Muammar" and "Moammar" are; "Daniel" and "Daniela" may be brother and sister."""
    return one[-1] == other[-1] and SequenceMatcher(None, one, other).ratio() >= 0.8


@across()
def spelling_variant(pairs: "PairTable") -> np.ndarray:
    """They have names that differ only in spacing, or by a letter or two in one word."""
    left, right = pairs.both("name_words")
    found = (left != right) & (left != 0) & (right != 0) & _same(pairs, "outline")
    found &= ~np.logical_or(*pairs.both("is_country")) & ~pairs.column("numerals_differ")
    found[found] = _of_strings(pairs, left[found], right[found], _is_variant)
    return found


def _is_variant(one: str, other: str) -> bool:
    if one.replace(" ", "") == other.replace(" ", ""):
        return True
    differing = [(a, b) for a, b in zip(one.split(), other.split(), strict=False) if a != b]
    is_aligned = one.count(" ") == other.count(" ") and len(differing) == 1
    return is_aligned and len(one) > 5 and _spelt_alike(*differing[0])


def _of_strings(
    pairs: "PairTable", left: np.ndarray, right: np.ndarray, test: Callable[[str, str], bool]
) -> np.ndarray:
    strings = pairs.mentions.vocabulary.strings
    keys, places = np.unique(pack(left, right), return_inverse=True)
    return np.array(
        [test(strings[a], strings[b]) for a, b in zip(*unpack(keys), strict=True)], bool
    )[places]


def _documents_by_name(table: EntityTable) -> Any:
    from scipy.sparse import csr_array

    names, documents = unpack(table.derive(usage))
    shape = len(table.vocabulary.codes), len(table.sources)
    return csr_array((np.ones(len(names), np.float32), (names, documents)), shape)


@across(Type.NUMBER, steps=(1, 2, 4))
def documents_apart(pairs: "PairTable") -> np.ndarray:
    """Of two names that resemble each other, how many documents have both as two entities."""
    rows = np.flatnonzero(
        pairs.column("short_name") | pairs.column("shared_alias") | pairs.column("spelling_variant")
    )
    left, right = pairs.both("name_words")
    found = np.zeros(len(pairs), np.int32)
    found[rows] = cosines(pairs.mentions.derive(_documents_by_name), left[rows], right[rows])
    return found


def _alias_counts(table: EntityTable) -> tuple[np.ndarray, np.ndarray]:
    lists, places = table.vocabulary.distinct(table["name_forms"])
    keys, times = [np.int64(-1)], [0]
    for listed, count in zip(lists, np.bincount(places).tolist(), strict=True):
        best, *others = table.vocabulary.encode(listed.split("|")).tolist()
        keys += [np.int64(max(best, other) << 32 | min(best, other)) for other in others]
        times += [count] * len(others)
    known, places = np.unique(keys, return_inverse=True)
    return known, np.bincount(places, times).astype(np.int32)


@across(Type.NUMBER, steps=(1, 2, 4))
def documents_together(pairs: "PairTable") -> np.ndarray:
    """Of two different names, how many documents use both for one entity."""
    known, times = pairs.mentions.derive(_alias_counts)
    left, right = pairs.both("name_words")
    keys = pack(np.maximum(left, right), np.minimum(left, right))
    return np.where(among(keys, known), times[np.searchsorted(known[:-1], keys)], 0)
