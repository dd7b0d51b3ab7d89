"""Attributes of the first pass's result: its scores, and the entities that it built.

To judge a link without assuming it, the antecedent's entity is taken as it stood before the
anaphor, and the anaphor's as the anaphor and the later mentions that hang from it.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from rcm_rules.attributes.mention import CATEGORIES, GENDERS, NUMBERS
from rcm_rules.attributes.pair import clash
from rcm_rules.core.columns import pack, reduce_runs, run_starts, running_total
from rcm_rules.core.odds import probability
from rcm_rules.tables.registry import Attribute, Type, register, registrar

if TYPE_CHECKING:
    from rcm_rules.tables.pairs import PairTable

first_pass = registrar("First pass", after_first_pass=True, among_candidates=True)
entities = registrar("Entities", after_first_pass=True)
SCORES = (0.02, 0.1, 0.3, 0.5, 0.7, 0.9)
SIZES = (2, 3, 5, 10)
_GENERATIONS = 3  # links that are followed down from the anaphor to its next mentions


@first_pass(Type.NUMBER, steps=SCORES)
def score(pairs: "PairTable") -> np.ndarray:
    """The first pass's score for the pair, from 0 to 1."""
    return probability(pairs.first_pass.log_odds)


@first_pass(Type.NUMBER, steps=SCORES)
def model_score(pairs: "PairTable") -> np.ndarray:
    """The model's own score, whatever heuristics or given chains say."""
    return probability(pairs.first_pass.model_log_odds)


@first_pass(Type.NUMBER, steps=SCORES)
def best_score(pairs: "PairTable") -> np.ndarray:
    """The highest `score` among the anaphor's candidates."""
    return reduce_runs(np.maximum, pairs.column("score"), pairs.edges, 0)[pairs.anaphor]


@first_pass()
def first_choice(pairs: "PairTable") -> np.ndarray:
    """The first pass linked the anaphor to this antecedent."""
    return pairs.first_pass.antecedent[pairs.anaphor] == pairs.antecedent


@first_pass()
def same_entity(pairs: "PairTable") -> np.ndarray:
    """The first pass put them in one entity."""
    entity = pairs.first_pass.entity
    return entity[pairs.anaphor] == entity[pairs.antecedent]


@first_pass(Type.NUMBER, "antecedent.link_score", steps=(0.01, 0.7, 0.9))
def antecedent_link_score(pairs: "PairTable") -> np.ndarray:
    """The `score` of the antecedent's own link; 0 if it has none."""
    linked = pairs.column("score") * pairs.column("first_choice")
    return reduce_runs(np.maximum, linked, pairs.edges, 0)[pairs.antecedent]


def _by_entity(pairs: "PairTable") -> np.ndarray:
    return np.argsort(pairs.first_pass.entity, kind="stable")


def _latest(pairs: "PairTable") -> np.ndarray:
    """For each pair, the last mention of the antecedent's entity before the anaphor."""
    entity, order = pairs.first_pass.entity, pairs.derive(_by_entity)
    wanted = pack(entity[pairs.antecedent], pairs.anaphor)
    return order[np.searchsorted(pack(entity[order], order), wanted) - 1]


def _so_far(pairs: "PairTable", values: np.ndarray) -> np.ndarray:
    """For each mention, the sum over its entity up to and including it."""
    order = pairs.derive(_by_entity)
    totals = np.empty(len(order), np.int32)
    totals[order] = running_total(values[order], run_starts(pairs.first_pass.entity[order]))
    return totals


def _links_backwards(pairs: "PairTable") -> list[tuple[int, int]]:
    antecedent = pairs.first_pass.antecedent
    linked = np.flatnonzero(antecedent >= 0)[::-1]
    return list(zip(linked.tolist(), antecedent[linked].tolist(), strict=True))


def _onward(pairs: "PairTable", values: np.ndarray) -> np.ndarray:
    """For each mention, the sum over itself and the mentions that hang from it."""
    totals = values.astype(np.int32).tolist()
    for anaphor, antecedent in pairs.derive(_links_backwards):
        totals[antecedent] += totals[anaphor]
    return np.array(totals, np.int32)


Gather = Callable[["PairTable", np.ndarray], np.ndarray]


def _count(gather: Gather, column: str | None, value: str) -> Callable[["PairTable"], np.ndarray]:
    def compute(pairs: "PairTable") -> np.ndarray:
        mentions = pairs.mentions
        return gather(pairs, mentions.equals(column, value) if column else mentions["anaphoric"])

    return compute


def _majority(
    gather: Gather, column: str, values: tuple[str, ...]
) -> Callable[["PairTable"], np.ndarray]:
    def compute(pairs: "PairTable") -> np.ndarray:
        # "unknown" is the last value, and wins only where nothing else is seen.
        counts = [gather(pairs, pairs.mentions.equals(column, value)) for value in values[:-1]]
        winners = np.argmax([*counts, np.full(len(pairs.mentions), 0.5)], axis=0)
        return pairs.mentions.vocabulary.encode(values)[winners]

    return compute


def _of_entity(side: str, gather: Gather, rows: Callable[["PairTable"], np.ndarray]) -> None:
    def add(
        name: str,
        type: Type,
        doc: str,
        compute: Callable[["PairTable"], np.ndarray],
        **options: tuple,
    ) -> None:
        register(
            Attribute(
                f"{side}.entity.{name}",
                type,
                doc,
                lambda pairs: compute(pairs)[pairs.derive(rows)],
                "Entities",
                after_first_pass=True,
                values=options.get("values", ()),
                steps=options.get("steps", ()),
            )
        )

    add("size", Type.NUMBER, "Its number of mentions.", _count(gather, None, ""), steps=SIZES)
    for name, column, value in (
        ("names", "kind", "name"),
        ("nominals", "kind", "nominal"),
        ("pronouns", "kind", "pronoun"),
        ("subjects", "role", "subject"),
    ):
        doc = f"How many of its mentions are {name}."
        add(name, Type.NUMBER, doc, _count(gather, column, value), steps=(1, 2, 4))
    for name, values in (("number", NUMBERS), ("gender", GENDERS), ("category", CATEGORIES)):
        doc = f"The commonest known `{name}` of its mentions."
        add(name, Type.STRING, doc, _majority(gather, name, values), values=values)


_of_entity("antecedent", _so_far, _latest)
_of_entity("anaphor", _onward, lambda pairs: pairs.anaphor)


def _entity_clash(name: str) -> None:
    def compute(pairs: "PairTable") -> np.ndarray:
        left, right = (pairs.column(f"{side}.entity.{name}") for side in ("antecedent", "anaphor"))
        return clash(left, right, pairs.mentions.vocabulary.code("unknown"))

    doc = f"The two entities have a known `{name}`, and they differ."
    path = f"entity_{name}_clash"
    register(Attribute(path, Type.BOOLEAN, doc, compute, "Entities", after_first_pass=True))


for _name in ("number", "gender", "category"):
    _entity_clash(_name)


@entities(Type.NUMBER, steps=(1, 2, 3, 6, 15))
def entity_distance(pairs: "PairTable") -> np.ndarray:
    """The sentences since the antecedent's entity was last mentioned."""
    sentence = pairs.mentions["sentence"]
    return sentence[pairs.anaphor] - sentence[pairs.derive(_latest)]


def _rivals(pairs: "PairTable") -> np.ndarray:
    """A number for each anaphor and entity, shared by that entity's candidates."""
    keys = pack(pairs.anaphor, pairs.first_pass.entity[pairs.antecedent])
    order = np.argsort(keys, kind="stable")
    numbers = np.empty(len(pairs), np.int64)
    numbers[order] = np.cumsum(run_starts(keys[order])) - 1
    return numbers


def _entity_sum(pairs: "PairTable", values: np.ndarray) -> np.ndarray:
    rivals = pairs.derive(_rivals)
    return np.bincount(rivals, values).astype(np.float32)[rivals]


@entities(Type.NUMBER, steps=(0.02, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9), among_candidates=True)
def entity_score(pairs: "PairTable") -> np.ndarray:
    """The share of the anaphor's odds that goes to the antecedent's entity, from 0 to 1."""
    odds = np.exp(pairs.first_pass.log_odds)
    return _entity_sum(pairs, odds) / (1 + reduce_runs(np.add, odds, pairs.edges, 0))[pairs.anaphor]


@entities(Type.NUMBER, steps=SCORES, among_candidates=True)
def mean_score(pairs: "PairTable") -> np.ndarray:
    """The mean `score` of the anaphor's candidates in the antecedent's entity."""
    return _entity_sum(pairs, pairs.column("score")) / _entity_sum(pairs, np.ones(len(pairs)))


@entities(Type.NUMBER, steps=SCORES, among_candidates=True)
def rival_score(pairs: "PairTable") -> np.ndarray:
    """The share of the anaphor's odds that goes to all the other entities, from 0 to 1."""
    odds = np.exp(pairs.first_pass.log_odds)
    total = reduce_runs(np.add, odds, pairs.edges, 0)[pairs.anaphor]
    return np.maximum(total - _entity_sum(pairs, odds), 0) / (1 + total)


def _later_votes(pairs: "PairTable") -> np.ndarray:
    """The count, sum and maximum of the scores that the mentions hanging from the anaphor give to
    the antecedent's entity, as it stood before the anaphor."""
    first_pass, rivals, scores = pairs.first_pass, pairs.derive(_rivals), pairs.column("score")
    options = np.zeros(rivals.max(initial=-1) + 1, np.int64)
    options[rivals] = pack(pairs.anaphor, first_pass.entity[pairs.antecedent])
    votes = np.zeros((3, len(options)), np.float32)
    rows, above = np.arange(len(pairs)), pairs.anaphor
    for _ in range(_GENERATIONS):
        above = first_pass.antecedent[above]
        earlier = pairs.antecedent[rows] < above
        rows, above = rows[earlier], above[earlier]
        wanted = pack(above, first_pass.entity[pairs.antecedent[rows]])
        places = np.minimum(np.searchsorted(options, wanted), len(options) - 1)
        found = options[places] == wanted
        places, given = places[found], scores[rows[found]].astype(np.float32)
        votes[0] += np.bincount(places, minlength=len(options))
        votes[1] += np.bincount(places, given, len(options))
        np.maximum.at(votes[2], places, given)
    return votes[:, rivals]


@entities(Type.NUMBER, steps=SCORES, among_candidates=True)
def later_score(pairs: "PairTable") -> np.ndarray:
    """The highest `score` between the antecedent's entity and the anaphor's next few mentions."""
    return pairs.derive(_later_votes)[2]


@entities(Type.NUMBER, steps=(0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7), among_candidates=True)
def joint_score(pairs: "PairTable") -> np.ndarray:
    """The mean `score` between the antecedent's entity and the anaphor with its next mentions."""
    count, total, _ = pairs.derive(_later_votes)
    count = count + _entity_sum(pairs, np.ones(len(pairs)))
    return (total + _entity_sum(pairs, pairs.column("score"))) / count


@entities()
def latest_mention(pairs: "PairTable") -> np.ndarray:
    """The antecedent is its entity's last mention before the anaphor."""
    return pairs.derive(_latest) == pairs.antecedent


def _any_member(name: str) -> None:
    def compute(pairs: "PairTable") -> np.ndarray:
        return _entity_sum(pairs, pairs.column(name)) > 0

    compute.__doc__ = f"`{name}` holds for some candidate in the antecedent's entity."
    entities(name=f"entity_{name}", among_candidates=True)(compute)


for _name in ("same_lemma", "same_pronoun", "names_differ", "coarguments", "contains"):
    _any_member(_name)
for _name in ("modifiers_differ", "numerals_differ", "same_core", "shared_name_word"):
    _any_member(_name)


@entities()
def entity_names_clash(pairs: "PairTable") -> np.ndarray:
    """Both entities have a name, and the nearest two have no word in common."""
    mentions, order = pairs.mentions, pairs.derive(_by_entity)
    named = mentions.bags("name_words").size > 0
    before = np.empty(len(order), np.int64)
    before[order] = order[np.maximum.accumulate(np.arange(len(order)) * named[order])]
    after = np.where(named, np.arange(len(order)), -1).tolist()
    for anaphor, antecedent in pairs.derive(_links_backwards):
        if not named[antecedent] and after[anaphor] >= 0:
            after[antecedent] = after[anaphor]
    found = (pairs.column("antecedent.entity.names") > 0) & (np.array(after)[pairs.anaphor] >= 0)
    left, right = before[pairs.derive(_latest)[found]], np.array(after, int)[pairs.anaphor[found]]
    found[found] = mentions.bags("name_words").shared(left, right) == 0
    return found
