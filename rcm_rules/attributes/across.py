"""Attributes across documents, where each of the two mentions is one document's entity."""

from collections.abc import Callable
from difflib import SequenceMatcher
from operator import itemgetter
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from rcm_rules.attributes.mention import SIDES
from rcm_rules.core.columns import among, bounds, distinct, pack, ranges, unpack
from rcm_rules.tables.entities import EntityTable, cosines
from rcm_rules.tables.registry import ATTRIBUTES, Attribute, Type, register, registrar

if TYPE_CHECKING:
    from rcm_rules.tables.pairs import PairTable
    from rcm_rules.tables.relations import Join

SUBJECT = "collection"
_GROUP = "Across documents"
across = registrar(_GROUP, subject=SUBJECT, learned=False)
_MOST_DOCUMENTS = 200  # of one entity, that are searched for two others
_LIKENESS = (0.05, 0.1, 0.2, 0.3, 0.5)

# The attributes of mentions and pairs that mean the same of entities.
_OF_ONE = ("", ".text", ".head", ".lemma", ".kind", ".type", ".category", ".gender", ".known_id")
_OF_TWO = {
    *("same_text", "same_head", "same_lemma", "same_type", "same_category", "same_gender"),
    *("category_clash", "gender_clash", "shared_words", "shared_name_word", "names_differ"),
    *("numerals_differ", "score", "model_score", "best_score", "first_choice", "same_entity"),
}


def works_across(name: str) -> bool:
    """Whether a rule across documents may read the attribute."""
    attribute = ATTRIBUTES[name]
    if attribute.owner and attribute.subject == "pair":
        return name.removeprefix(attribute.owner) in _OF_ONE
    return attribute.subject == SUBJECT or attribute.group == "Relations" or name in _OF_TWO


def _of_entity(
    name: str, type: Type, doc: str, compute: Callable[[Any], Any] | None = None, **options: Any
) -> None:
    options |= {"subject": SUBJECT, "learned": False}
    compute = compute or itemgetter(name)
    for side in SIDES:
        register(Attribute(f"{side}.{name}", type, doc, compute, _GROUP, side, **options))
        partner, joins = f"{side}.partner", frozenset({side})
        related = options | {"joins": joins, "after_first_pass": True}
        register(Attribute(f"{partner}.{name}", type, doc, compute, _GROUP, partner, **related))


def _table(pairs: "PairTable") -> EntityTable:
    return cast(EntityTable, pairs.mentions)


def _usage(table: EntityTable) -> np.ndarray:
    """The distinct pairs of a name and a document that calls an entity by it."""
    named = table["name_words"] != 0
    return distinct(pack(table["name_words"][named], table["source"][named]))


def _uses(table: EntityTable) -> np.ndarray:
    names = unpack(table.derive(_usage))[0]
    return np.bincount(names, minlength=len(table.vocabulary.codes))[table["name_words"]]


def _bearers(table: EntityTable) -> np.ndarray:
    full = np.flatnonzero(table["given"])
    size = len(table.vocabulary.codes)
    surnames = unpack(distinct(pack(table["lemma"][full], table["given"][full])))[0]
    return np.bincount(surnames, minlength=size)[table["lemma"]] * (table["name_words"] != 0)


def _expansions(table: EntityTable) -> np.ndarray:
    initials = unpack(distinct(pack(table["initials"], table["name_words"])))[0]
    return np.bincount(initials)[table["initials"]] * (table["initials"] != 0)


_of_entity("aliases", Type.MENTION, "All its proper names, for `has`.")
_of_entity(
    "descriptions",
    Type.STRING,
    'The nouns and titles that describe it, separated by spaces, or "".',
    lower_case=True,
)
_of_entity("is_country", Type.BOOLEAN, "It is a country, or a region that has an adjective.")
_of_entity("is_generic", Type.BOOLEAN, 'It has a name of ordinary words only, as "Air Force" is.')
_of_entity(
    "document_entities",
    Type.NUMBER,
    "How many entities its document has.",
    lambda table: np.bincount(table["source"])[table["source"]],
    steps=(10, 30),
)
_of_entity("expansions", Type.NUMBER, "How many names have its initials.", _expansions, steps=(2,))
_of_entity(
    "document_id",
    Type.STRING,
    "The id of its document.",
    lambda table: table.vocabulary.encode(table.sources)[table["source"]],
)
_of_entity("mentions", Type.NUMBER, "Its number of mentions.", itemgetter("size"), steps=(2, 4))
_of_entity(
    "name_length",
    Type.NUMBER,
    "The words of its name, without titles and legal forms; 0 if it has none.",
    lambda table: table.bags("name_words").size,
    steps=(1, 2, 3),
)
_of_entity(
    "earlier_entities",
    Type.NUMBER,
    "How many entities its document mentions first.",
    itemgetter("place"),
    steps=(1, 4, 10),
)
_of_entity("name_uses", Type.NUMBER, "How many documents use its name.", _uses, steps=(2, 3, 10))
_of_entity(
    "surname_bearers",
    Type.NUMBER,
    "How many different given names the collection has before its last word.",
    _bearers,
    steps=(1, 2, 4),
)


@across()
def across_documents(pairs: "PairTable") -> np.ndarray:
    """They are entities of a collection. This marks a rule for `rcm link`."""
    return np.ones(len(pairs), bool)


@across()
def same_document(pairs: "PairTable") -> np.ndarray:
    """They are two entities of one document. Only `always` and `never` meet such a pair."""
    return np.equal(*pairs.both("source"))


@across()
def plural_clash(pairs: "PairTable") -> np.ndarray:
    """They differ in that only one is a plural noun."""
    return np.not_equal(*pairs.both("plural"))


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

    names, documents = unpack(table.derive(_usage))
    shape = len(table.vocabulary.codes), len(table.sources)
    return csr_array((np.ones(len(names), np.float32), (names, documents)), shape)


@across(Type.NUMBER, steps=(1, 2, 4))
def documents_apart(pairs: "PairTable") -> np.ndarray:
    """Of two names that resemble each other, how many documents have both as two entities."""
    rows = np.flatnonzero(pairs.column("short_name") | pairs.column("shared_alias"))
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


@across()
def shared_description(pairs: "PairTable") -> np.ndarray:
    """They are both described by one noun, such as "chief"."""
    return _shared(pairs, "descriptions") > 0


@across(Type.NUMBER, steps=(0.3, 0.5, 0.7))
def description_similarity(pairs: "PairTable") -> np.ndarray:
    """The cosine of the word vectors of the nouns that describe them: near 1 for synonyms."""
    return cosines(pairs.mentions.vectors, *pairs.both("vector"))


@across(Type.NUMBER, steps=_LIKENESS)
def wording_similarity(pairs: "PairTable") -> np.ndarray:
    """How alike the words of their mentions are, from 0 to 1. Rare words count most."""
    return cosines(_table(pairs).wordings, pairs.antecedent, pairs.anaphor)


@across(Type.NUMBER, steps=_LIKENESS)
def context_similarity(pairs: "PairTable") -> np.ndarray:
    """How alike the words around their mentions are, from 0 to 1."""
    return cosines(_table(pairs).contexts, pairs.antecedent, pairs.anaphor)


@across(Type.NUMBER, steps=_LIKENESS)
def document_similarity(pairs: "PairTable") -> np.ndarray:
    """How alike their documents are, from 0 to 1. Two reports of one event reach about 0.3."""
    return cosines(_table(pairs).topics, *pairs.both("source"))


@across(Type.NUMBER, steps=_LIKENESS)
def shared_neighbours(pairs: "PairTable") -> np.ndarray:
    """How far the same other documents resemble both of theirs, from 0 to 1."""
    return cosines(_table(pairs).neighbours, *pairs.both("source"))


def _presence(table: EntityTable) -> Any:
    return (table.topics > 0).astype(np.float32)


@across(Type.NUMBER, steps=(1, 2, 4, 10))
def shared_document_words(pairs: "PairTable") -> np.ndarray:
    """How many content words their documents have in common."""
    return cosines(pairs.mentions.derive(_presence), *pairs.both("source"))


def _names_by_document(table: EntityTable) -> Any:
    from scipy.sparse import csr_array

    words = table.bags("name_words")
    documents, words = unpack(distinct(pack(table["source"][words.owner], words.word)))
    shape = len(table.sources), len(table.vocabulary.codes)
    return csr_array((np.ones(len(words), np.float32), (documents, words)), shape)


@across()
def no_common_name(pairs: "PairTable") -> np.ndarray:
    """They are in documents that each have names, and no word of one in common."""
    names, (left, right) = pairs.mentions.derive(_names_by_document), pairs.both("source")
    has_names = np.diff(names.indptr) > 0
    return has_names[left] & has_names[right] & (cosines(names, left, right) == 0)


@across()
def countries_differ(pairs: "PairTable") -> np.ndarray:
    """They are in documents that are mainly about two different countries."""
    left, right = pairs.both("country")
    return (left != right) & (left != 0) & (right != 0)


def _named_partners(pairs: "PairTable") -> Any:
    from scipy.sparse import csr_array

    table, relations = pairs.mentions, pairs.relations
    shape = len(table), len(table.vocabulary.codes)
    if relations is None:
        return csr_array(shape, dtype=np.float32)
    rows, names = unpack(distinct(pack(relations.mention, table["name_words"][relations.partner])))
    return csr_array(((names != 0).astype(np.float32), (rows, names)), shape)


@across(Type.NUMBER, steps=(1, 2), after_first_pass=True)
def shared_partners(pairs: "PairTable") -> np.ndarray:
    """How many names both stand in some relation to."""
    return cosines(_named_partners(pairs), pairs.antecedent, pairs.anaphor)


@across(Type.NUMBER, steps=(2,), after_first_pass=True, joins=frozenset(SIDES))
def named_holders(join: "Join") -> np.ndarray:
    """How many named entities of the whole collection have this relation to this partner.
    Of the two relations, it counts for the one that has more."""
    relations, entity = join.relations, join.pairs.first_pass.entity
    sort = np.unique(pack(relations.label, relations.role), return_inverse=True)[1]
    post = np.unique(pack(entity[relations.partner], sort), return_inverse=True)[1]
    named = join.mentions["name_words"][relations.mention] != 0
    held = unpack(distinct(pack(post, entity[relations.mention])[named]))[0]
    holders = np.bincount(held, minlength=len(post))[post]
    return np.maximum(*(holders[join.relation[side]] for side in SIDES))


@across(after_first_pass=True, joins=frozenset(SIDES))
def partners_unconnected(join: "Join") -> np.ndarray:
    """The partners are two named entities with no word in common, and no document relates them
    to each other or mentions both along with the anaphor."""
    left, right = join.both("partner")
    table, entity, relations = join.mentions, join.pairs.first_pass.entity, join.relations
    name = table["name_words"]
    found = (name[left] != 0) & (name[right] != 0) & (entity[left] != entity[right])
    found[found] = table.bags("name_words").shared(left[found], right[found]) == 0
    related = np.sort(pack(entity[relations.mention], entity[relations.partner]))
    found &= ~among(pack(entity[left], entity[right]), related)
    rows = np.flatnonzero(found)
    trios = np.column_stack([entity[join.owners("anaphor")], entity[left], entity[right]])[rows]
    found[rows] = ~_mentioned_together(table, entity, trios)
    return found


def _mentioned_together(table: Any, entity: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Whether some document has all the entities of each row."""
    groups, places = np.unique(groups, axis=0, return_inverse=True)
    uses = distinct(pack(entity, table["source"]))
    edges = bounds(unpack(uses)[0], len(entity))
    sizes = np.diff(edges)
    rarest = np.take_along_axis(groups, sizes[groups].argmin(1, keepdims=True), 1).ravel()
    counts = np.minimum(sizes[rarest], _MOST_DOCUMENTS)
    documents = unpack(uses[ranges(edges[rarest], counts)])[1]
    owners = np.repeat(np.arange(len(groups)), counts)
    held = np.logical_and.reduce([among(pack(one[owners], documents), uses) for one in groups.T])
    return np.isin(places.ravel(), owners[held])
