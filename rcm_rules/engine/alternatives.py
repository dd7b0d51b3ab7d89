"""What a result keeps of the engine's doubt, so that it can be rewritten later.

Only columns are cut here. The work on them, in rewriting/certainty.py, is left to those who ask.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rcm_rules.core.calibration import Calibration
from rcm_rules.core.columns import joined
from rcm_rules.core.document import Chains
from rcm_rules.core.odds import probability
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.engine.first_pass.given import GivenChains
from rcm_rules.engine.outcome import Outcome
from rcm_rules.engine.search.clusters import Clusters
from rcm_rules.tables.mentions import MentionTable

# The third-person pronouns that could stand for a mention, as bits.
MALE, FEMALE, NEUTER, PLURAL = 1, 2, 4, 8
TRAITS = np.dtype(
    [
        ("entity", np.int32),
        ("stated", np.int32),  # equal where a user's rule or given chains say that two corefer
        ("sentence", np.int32),
        ("agrees", np.uint8),
        ("subject", bool),
        ("expletive", bool),
        ("quoted", bool),
    ]
)
CHOICE = np.dtype([("anaphor", np.int32), ("antecedent", np.int32), ("share", np.float32)])
_NEGLIGIBLE = 0.001
# A shipped rule's weight is set to win a link, and as a measure of certainty it overstates.
_SHIPPED_WEIGHT = 0.5
_WIDEST = 40  # log-odds


@dataclass
class Alternatives:
    """The antecedents that each mention of a document might have taken within its entity."""

    ids: list[str]  # of the mentions and omitted subjects, in text order
    traits: np.ndarray  # of TRAITS, beside `ids`
    choices: np.ndarray  # of CHOICE, sorted by anaphor; both ends are places in `ids`
    calibration: Calibration | None  # the model's, if it has one


def alternatives(
    outcome: Outcome,
    ruleset: RuleSet,
    given: Sequence[Chains],
    calibration: Calibration | None,
) -> Iterator[Alternatives]:
    """Those of each document in the batch. `given` holds the chains that were its first pass."""
    table, entity = outcome.pairs.mentions, outcome.links.entity
    fixed, share = _ruled(outcome), np.ones(len(table), np.float32)
    stated = _by_users_rules(outcome, ruleset)
    if given:
        theirs = GivenChains(table, given)
        kept = (theirs.antecedent >= 0) & (entity[theirs.antecedent] == entity) & (fixed < 0)
        scored = kept & ~np.isnan(theirs.log_odds)
        fixed[kept], share[scored] = theirs.antecedent[kept], probability(theirs.log_odds[scored])
        stated += [(row, fixed[row]) for row in np.flatnonzero(kept & ~scored).tolist()]
    traits, choices = _traits(table, entity, stated), _choices(outcome, ruleset, fixed, share)
    for rows in table.rows():
        low, high = np.searchsorted(choices["anaphor"], (rows.start, rows.stop))
        own = choices[low:high].copy()
        own["anaphor"] -= rows.start
        own["antecedent"] -= rows.start
        ids = [mention.id for mention in table.mentions[rows.start : rows.stop]]
        yield Alternatives(ids, traits[rows.start : rows.stop], own, calibration)


def _ruled(outcome: Outcome) -> np.ndarray:
    """By mention, the antecedent that an `always` rule gave it, or -1."""
    antecedent = outcome.links.antecedent
    fixed = np.full(len(antecedent), -1)
    always = [ruling[:2] for ruling in outcome.links.rulings if ruling.rule.positive]
    anaphors, antecedents = np.array(always, np.int64).reshape(-1, 2).T
    obeyed = anaphors[antecedent[anaphors] == antecedents]
    fixed[obeyed] = antecedent[obeyed]
    return fixed


def _by_users_rules(outcome: Outcome, ruleset: RuleSet) -> list[tuple[int, int]]:
    """The pairs on which a user's `always` held. A shipped one may rest on a wrong parse."""
    own = {name for name, layer in ruleset.layer.items() if layer}
    if not own:
        return []
    pairs, entity = outcome.pairs, outcome.links.entity
    ends = [r[:2] for r in outcome.links.rulings if r.rule.positive and r.rule.name in own]
    for rule, rows in outcome.firings:
        if rule.heuristic and rule.positive and rule.name in own:
            ends += zip(pairs.anaphor[rows].tolist(), pairs.antecedent[rows].tolist(), strict=True)
    return [(right, left) for right, left in ends if entity[right] == entity[left]]


def _choices(
    outcome: Outcome, ruleset: RuleSet, fixed: np.ndarray, fixed_share: np.ndarray
) -> np.ndarray:
    """Each candidate's share of its anaphor's odds, of which a new entity has 1."""
    pairs, entity = outcome.pairs, outcome.links.entity
    log_odds = np.minimum(outcome.log_odds, _WIDEST)
    for (rule, rows), effects in zip(outcome.firings, outcome.effects, strict=True):
        if not (rule.heuristic or rule.decides or ruleset.layer.get(rule.name)):
            log_odds[rows] -= (1 - _SHIPPED_WEIGHT) * effects
    odds = np.exp(log_odds)
    banned = joined([rows for rule, rows in outcome.firings if rule.decides and not rule.positive])
    odds[banned[entity[pairs.anaphor[banned]] != entity[pairs.antecedent[banned]]]] = 0
    shares = odds / (1 + np.bincount(pairs.anaphor, odds, len(entity)))[pairs.anaphor]
    rows = np.flatnonzero(shares > _NEGLIGIBLE)
    anaphor, antecedent = pairs.anaphor[rows], pairs.antecedent[rows]
    free, ruled = (entity[anaphor] == entity[antecedent]) & (fixed[anaphor] < 0), fixed >= 0
    choices = np.empty(free.sum() + ruled.sum(), CHOICE)
    choices["anaphor"] = np.append(anaphor[free], np.flatnonzero(ruled))
    choices["antecedent"] = np.append(antecedent[free], fixed[ruled])
    choices["share"] = np.append(shares[rows[free]], fixed_share[ruled])
    return choices[np.argsort(choices["anaphor"], kind="stable")]


def _traits(table: MentionTable, entity: np.ndarray, stated: list[tuple[int, int]]) -> np.ndarray:
    traits = np.empty(len(table), TRAITS)
    groups = Clusters(len(table))
    for right, left in stated:
        groups.merge(right, left)
    traits["entity"], traits["stated"] = entity, groups.entities()
    traits["sentence"], traits["quoted"] = table["sentence"], table["quoted"]
    traits["subject"] = table.equals("role", "subject")
    traits["expletive"] = table.equals("dependency", "expl")
    traits["agrees"] = _agreeing(table)
    return traits


def _agreeing(table: MentionTable) -> np.ndarray:
    one = ~table.equals("number", "plural")
    named_body = table.equals("kind", "name") & table.equals("category", "organization")
    someone = one & ~table.equals("animacy", "inanimate") & ~table.equals("gender", "neuter")
    bits = (
        MALE * (someone & ~table.equals("gender", "female"))
        + FEMALE * (someone & ~table.equals("gender", "male"))
        + NEUTER * (named_body | (one & ~table.equals("animacy", "animate")))  # "Tallis Motors"
        + PLURAL * ~table.equals("number", "singular")
    )
    agreeing: np.ndarray = bits * (table.equals("person", "third") & table["referring"])
    return agreeing
