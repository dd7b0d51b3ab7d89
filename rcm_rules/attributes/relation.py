"""Attributes of the relations in which the two mentions stand, and of their partners."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from rcm_rules.attributes.mention import SIDES
from rcm_rules.attributes.pair import clash
from rcm_rules.core.columns import among, pack
from rcm_rules.core.odds import probability
from rcm_rules.tables.registry import Attribute, Type, register, registrar

if TYPE_CHECKING:
    from rcm_rules.tables.mentions import MentionTable
    from rcm_rules.tables.pairs import PairTable
    from rcm_rules.tables.relations import Join

BOTH = frozenset(SIDES)
structure = registrar("Relations", joins=BOTH, after_first_pass=True)
between = registrar("Relations", after_first_pass=True)


def _of_relation(side: str, name: str, type: Type, doc: str, **options: Any) -> None:
    def compute(join: "Join") -> np.ndarray:
        column: np.ndarray = getattr(join.relations, name or "label")
        return column[join.relation[side]]

    path = f"{side}.relation.{name}" if name else f"{side}.relation"
    options |= {"joins": frozenset({side}), "after_first_pass": True}
    register(Attribute(path, type, doc, compute, "Relations", **options))


for _side in SIDES:
    _of_relation(_side, "", Type.RELATION, "A relation that the mention stands in, for `is`.")
    _of_relation(_side, "type", Type.STRING, 'The relation\'s type, such as "EMP-ORG".')
    _of_relation(_side, "subtype", Type.STRING, 'The relation\'s subtype, or "".')
    _of_relation(
        _side,
        "role",
        Type.STRING,
        "Which argument the mention is; `either` in a symmetric relation.",
        values=("arg1", "arg2", "either"),
    )
_of_relation(
    "antecedent", "inherited", Type.BOOLEAN, "It was stated of an earlier mention of the entity."
)


@structure(Type.RELATION)
def relation(join: "Join") -> np.ndarray:
    """The relations of both mentions, for `is`."""
    return join.column("anaphor.relation")


@structure()
def same_relation(join: "Join") -> np.ndarray:
    """The two relations have one type, subtype and direction."""
    return np.equal(*join.both("label")) & np.equal(*join.both("role"))


@structure()
def same_relation_type(join: "Join") -> np.ndarray:
    """The two relations have one type and direction, whatever their subtypes."""
    return np.equal(*join.both("type")) & np.equal(*join.both("role"))


@structure()
def partners_corefer(join: "Join") -> np.ndarray:
    """The first pass put the two partners in one entity, or they are one mention."""
    left, right = join.both("partner")
    return join.pairs.first_pass.entity[left] == join.pairs.first_pass.entity[right]


@structure(Type.NUMBER, steps=(0.02, 0.2, 0.5, 0.9))
def partners_score(join: "Join") -> np.ndarray:
    """The first pass's `score` for the two partners; at least 0.5 if they corefer."""
    left, right = join.both("partner")
    log_odds = join.pairs.over(pack(np.maximum(left, right), np.minimum(left, right))).first_pass
    scores = np.where(left == right, 1, probability(log_odds.log_odds))
    return np.maximum(scores, 0.5 * join.column("partners_corefer"))


def _partners(join: "Join", test: Callable[[Any, Any], np.ndarray], column: str) -> np.ndarray:
    left, right = join.both("partner")
    return test(join.mentions[column][left], join.mentions[column][right])


@structure()
def same_partner(join: "Join") -> np.ndarray:
    """The very same mention is the partner of both."""
    return np.equal(*join.both("partner"))


@structure()
def partners_same_lemma(join: "Join") -> np.ndarray:
    """The two partners have the same `lemma`."""
    return _partners(join, np.equal, "lemma")


def _short_forms(table: "MentionTable") -> tuple[np.ndarray, np.ndarray]:
    """Each name without its dots, and its initials, so that "U.S." meets "United States"."""
    names, places = table.vocabulary.distinct(table["name_words"])
    spelled = table.vocabulary.encode(name.replace(".", "") for name in names)
    initials = table.vocabulary.encode("".join(w[0] for w in name.split()) for name in names)
    return spelled[places], initials[places]


@structure()
def partners_incompatible(join: "Join") -> np.ndarray:
    """The partners are names of one type with no word in common, in two entities. Two
    places that a relation joins, such as a town and its country, do not count."""
    left, right = join.both("partner")
    names = join.mentions.bags("name_words")
    found = (names.size[left] > 0) & (names.size[right] > 0) & ~join.column("partners_corefer")
    found &= _partners(join, np.equal, "type")
    found[found] = names.shared(left[found], right[found]) == 0
    spelled, initials = join.mentions.derive(_short_forms)
    found &= (spelled[left] != spelled[right]) & (spelled[left] != initials[right])
    found &= initials[left] != spelled[right]
    entity, relations = join.pairs.first_pass.entity, join.relations
    joined = np.sort(pack(entity[relations.mention], entity[relations.partner]))
    places = found & join.mentions.equals("category", "place")[left]
    found[places] = ~among(pack(entity[left[places]], entity[right[places]]), joined)
    return found


@structure(learned=False)
def partners_names_differ(join: "Join") -> np.ndarray:
    """The partners have two `full_name`s with no word in common, and are in two entities."""
    left, right = join.both("partner")
    names = join.mentions.own("full_name")
    found = clash(names[left], names[right], 0) & ~join.column("partners_corefer")
    found[found] = join.mentions.bags("name_words").shared(left[found], right[found]) == 0
    return found


def _related(pairs: "PairTable", left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Whether a relation joins the two, where `left` and `right` say what a mention counts as."""
    if (relations := pairs.relations) is None:
        return np.zeros(len(pairs), bool)
    own = ~relations.inherited
    stated = np.sort(pack(right[relations.mention[own]], left[relations.partner[own]]))
    return among(pack(right[pairs.anaphor], left[pairs.antecedent]), stated)


@between()
def related(pairs: "PairTable") -> np.ndarray:
    """The two mentions are the arguments of one relation."""
    rows = np.arange(len(pairs.mentions))
    return _related(pairs, rows, rows)


@between()
def related_to_entity(pairs: "PairTable") -> np.ndarray:
    """The anaphor stands in a relation to some mention of the antecedent's entity."""
    return _related(pairs, pairs.first_pass.entity, np.arange(len(pairs.mentions)))


@between()
def entities_related(pairs: "PairTable") -> np.ndarray:
    """Some relation joins their two entities, or joins their one entity to itself."""
    return _related(pairs, pairs.first_pass.entity, pairs.first_pass.entity)
