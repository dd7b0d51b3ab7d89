"""Centering: which entity a clause is about, and how that changes from clause to clause.

Before the first pass there are no entities, so a clause's backward-looking centre (Cb) is its
highest-ranked pronoun, after Kameyama, and two centres count as one if their pronoun is the same.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rcm_rules.attributes.mention import of_mention
from rcm_rules.attributes.pair import clash
from rcm_rules.core.columns import among, distinct, pack, run_starts, running_total
from rcm_rules.tables.registry import Type, registrar

if TYPE_CHECKING:
    from rcm_rules.tables.mentions import MentionTable
    from rcm_rules.tables.pairs import PairTable

centering = registrar("Centering")
KAMEYAMA = ("chain", "establish", "null")
TRANSITIONS = ("continue", "retain", "smooth-shift", "rough-shift", "establishment", "zero", "null")


class Centers(NamedTuple):
    """Units are clauses or sentences, numbered through the batch. -1 is no mention."""

    unit: np.ndarray  # by mention
    rank: np.ndarray  # by mention: its place among its unit's forward-looking centres, from 1
    cp: np.ndarray  # by unit: the mention of rank 1
    document: np.ndarray  # by unit

    def best(self, chosen: np.ndarray) -> np.ndarray:
        """By unit, the highest-ranked of the chosen mentions."""
        rows = np.flatnonzero(chosen)
        rows = rows[np.argsort(pack(self.unit[rows], self.rank[rows]))]
        rows = rows[run_starts(self.unit[rows])]
        best = np.full(len(self.cp), -1)
        best[self.unit[rows]] = rows
        return best

    def before(self, mentions: np.ndarray) -> np.ndarray:
        """By unit, the mention that the unit just before it has in `mentions`."""
        return np.where(run_starts(self.document), -1, np.roll(mentions, 1))

    def latest(self, mentions: np.ndarray) -> np.ndarray:
        """Like `before`, but passing over the units that have none."""
        has = (mentions >= 0) | run_starts(self.document)
        return self.before(mentions[np.maximum.accumulate(np.arange(len(has)) * has)])


def centers(table: "MentionTable", column: str, *criteria: np.ndarray) -> Centers:
    """Rank each unit's mentions by the criteria, lowest first, and then by their order."""
    _, firsts, places = np.unique(
        pack(table["document"], table[column]), return_index=True, return_inverse=True
    )
    unit = np.argsort(np.argsort(firsts))[places]
    order = np.lexsort((*criteria[::-1], ~table["referring"], unit))
    starts = run_starts(unit[order])
    rank = np.empty(len(table), np.int32)
    rank[order] = running_total(np.ones(len(table), np.int32), starts)
    return Centers(unit, rank, order[starts], table["document"][order[starts]])


def _clauses(table: "MentionTable") -> Centers:
    return centers(table, "clause", table["salience"], table["depth"])


def _cb(table: "MentionTable") -> np.ndarray:
    return table.derive(_clauses).best(table["pronoun"] != 0)


def _earlier_cb(table: "MentionTable") -> np.ndarray:
    return table.derive(_clauses).latest(table.derive(_cb))


def _is_cb(table: "MentionTable") -> np.ndarray:
    return table.derive(_cb)[table.derive(_clauses).unit] == np.arange(len(table))


def _transition(table: "MentionTable") -> np.ndarray:
    now, earlier = table.derive(_cb), table.derive(_earlier_cb)
    same = (earlier >= 0) & (table["pronoun"][now] == table["pronoun"][earlier])
    kinds = np.where(now < 0, 2, np.where(same, 0, 1))
    return table.vocabulary.encode(KAMEYAMA)[kinds][table.derive(_clauses).unit]


of_mention(
    "cf_rank",
    Type.NUMBER,
    "Its place among its clause's forward-looking centres, by `salience`; 1 is the Cp.",
    lambda table: table.derive(_clauses).rank,
    steps=(2, 3, 5),
)
of_mention("is_cb", Type.BOOLEAN, "It is its clause's highest-ranked pronoun, the Cb.", _is_cb)
of_mention(
    "transition",
    Type.STRING,
    "Whether its clause keeps the last Cb, sets up another, or has none.",
    _transition,
    values=KAMEYAMA,
)


def _kameyama_transition(table: "MentionTable") -> np.ndarray:
    clauses, earlier = table.derive(_clauses), table.derive(_earlier_cb)
    resumes = (table.derive(_cb) < 0) & (earlier >= 0) & (table["pronoun"][clauses.cp] == 0)
    for trait in ("number", "gender", "person", "animacy"):
        unknown = table.vocabulary.code("unknown")
        resumes &= ~clash(table[trait][clauses.cp], table[trait][earlier], unknown)
    return np.where(resumes[clauses.unit], table.vocabulary.code("chain"), _transition(table))


of_mention(
    "kameyama_transition",
    Type.STRING,
    "As `transition`, but a clause with no Cb chains if its Cp agrees with the last Cb.",
    _kameyama_transition,
    values=KAMEYAMA,
)


def _unit(pairs: "PairTable") -> np.ndarray:
    return pairs.mentions.derive(_clauses).unit[pairs.anaphor]


@centering(Type.NUMBER, steps=(0, 1, 2, 3, 5))
def clause_distance(pairs: "PairTable") -> np.ndarray:
    """0 within a clause, 1 for the one before; negative if a main clause resumes."""
    return pairs.derive(_unit) - pairs.mentions.derive(_clauses).unit[pairs.antecedent]


@centering()
def previous_cp(pairs: "PairTable") -> np.ndarray:
    """The antecedent is the preferred centre of the clause before the anaphor's."""
    clauses = pairs.mentions.derive(_clauses)
    return clauses.before(clauses.cp)[pairs.derive(_unit)] == pairs.antecedent


@centering()
def previous_cb(pairs: "PairTable") -> np.ndarray:
    """The antecedent is the last backward-looking centre before the anaphor's clause."""
    return pairs.mentions.derive(_earlier_cb)[pairs.derive(_unit)] == pairs.antecedent


def _in_entity(pairs: "PairTable", mentions: np.ndarray) -> np.ndarray:
    entity = np.append(pairs.first_pass.entity, -1)
    return entity[mentions][pairs.derive(_unit)] == entity[pairs.antecedent]


@centering(after_first_pass=True)
def entity_was_cp(pairs: "PairTable") -> np.ndarray:
    """The antecedent's entity is the preferred centre of the clause before the anaphor's."""
    clauses = pairs.mentions.derive(_clauses)
    return _in_entity(pairs, clauses.before(clauses.cp))


@centering(after_first_pass=True)
def entity_was_cb(pairs: "PairTable") -> np.ndarray:
    """The antecedent's entity is the last Cb before the anaphor's clause: a link would chain."""
    return _in_entity(pairs, pairs.mentions.derive(_earlier_cb))


def sentence_centers(table: "MentionTable", entity: np.ndarray) -> tuple[Centers, np.ndarray]:
    """Centering by sentence, and each sentence's place in TRANSITIONS.

    `entity` gives each mention the row of its entity's first mention. The Cb is the highest-ranked
    entity of the sentence before that is mentioned again (Brennan, Friedman and Pollard). The first
    sentence counts as an establishment.
    """
    new = entity == np.arange(len(table))
    units = centers(table, "sentence", table["pronoun"] == 0, new, table["salience"])
    again = among(pack(units.unit + 1, entity), distinct(pack(units.unit, entity)))
    named = np.append(entity, -1)
    cb = named[units.before(units.best(again))]
    # A sentence with no mention is no unit, but it breaks the chain all the same.
    gap = np.diff(table["sentence"][units.cp], prepend=0) > 1
    cb[gap] = -1
    earlier = np.where(gap, -1, units.before(cb))
    shift = 2 * (cb != earlier) + (cb != named[units.cp])
    cases = [run_starts(units.document), (cb < 0) & (earlier < 0), cb < 0, earlier < 0]
    return units, np.select(cases, [4, 6, 5, 4], shift)


@centering(Type.STRING, values=TRANSITIONS, after_first_pass=True)
def sentence_transition(pairs: "PairTable") -> np.ndarray:
    """The transition into the anaphor's sentence, by the first pass's entities."""
    units, transitions = sentence_centers(pairs.mentions, pairs.first_pass.entity)
    return pairs.mentions.vocabulary.encode(TRANSITIONS)[transitions][units.unit][pairs.anaphor]
