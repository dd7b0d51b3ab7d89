"""What tells the antecedent of an omitted subject: salience, clause structure and selection.

The Salience Reference List (Nariyama) has a slot for each value of `salience`, which holds the
latest mention with that value. Each quotation keeps a list of its own.
"""

from itertools import permutations
from operator import methodcaller
from typing import TYPE_CHECKING

import numpy as np

from rcm_rules.attributes.mention import of_mention
from rcm_rules.core.columns import pack, reduce_runs, run_starts, running_total
from rcm_rules.core.zeros import ZERO
from rcm_rules.tables.registry import Type, registrar

if TYPE_CHECKING:
    from rcm_rules.tables.mentions import MentionTable
    from rcm_rules.tables.pairs import PairTable

# Models learn from these only in a language that omits subjects.
NAMES = (
    *("salience", "earlier_in_slot", "opens_sentence", "ending", "frame", "governor_ending"),
    *("srl_order", "srl_preferred", "topics_between", "commands", "in_subordinate_clause"),
    *("selection", "host", "subject_earlier", "subject_outside"),
    *("subject_share", "subject_belief", "entity_beside"),
)
SLOTS = 5
# A predicate's `preferences` are the head tokens of this many nouns, then their shares in percent,
# then a ratio for each noun class.
FAVOURITES = 6
omission = registrar("Omitted subjects")


def _slots(table: "MentionTable") -> tuple[np.ndarray, np.ndarray]:
    """The mentions that enter a list, slot by slot, and where each slot starts."""
    rows = np.flatnonzero(table["referring"])
    keys = pack(table["document"], (table["quotation"] + 1) * SLOTS + table["salience"])[rows]
    order = np.argsort(keys, kind="stable")
    return rows[order], run_starts(keys[order])


def _overwritten_by(table: "MentionTable") -> np.ndarray:
    rows, starts = table.derive(_slots)
    successor = np.full(len(table), len(table))
    successor[rows[:-1][~starts[1:]]] = rows[1:][~starts[1:]]
    return successor


def _earlier_in_slot(table: "MentionTable") -> np.ndarray:
    rows, starts = table.derive(_slots)
    counts = np.zeros(len(table), np.int32)
    counts[rows] = running_total(np.ones(len(rows), np.int32), starts) - 1
    return counts


def _opens_sentence(table: "MentionTable") -> np.ndarray:
    rows = np.flatnonzero(table["referring"])
    opens = np.zeros(len(table), bool)
    opens[rows] = run_starts(pack(table["document"], table["sentence"])[rows])
    return opens


of_mention(
    "salience",
    Type.NUMBER,
    "0 for a topic (wa), 1 a subject (ga), 2 an indirect object (ni), 3 an object (wo), else 4.",
    steps=(1, 2, 3, 4),
)
of_mention(
    "earlier_in_slot",
    Type.NUMBER,
    "How many earlier mentions have its `salience`.",
    _earlier_in_slot,
    steps=(1, 2, 4),
)
of_mention(
    "opens_sentence",
    Type.BOOLEAN,
    "It is the first noun phrase of its sentence.",
    _opens_sentence,
)
for _name, _doc in (
    ("ending", 'The particles and auxiliaries that close its phrase, or "".'),
    ("frame", 'The case particles of the phrases that depend on it, such as "に を".'),
    ("governor_ending", 'The `ending` of the phrase that it depends on, or "".'),
    ("host", 'The lemma of the noun that its clause modifies, or "".'),
):
    of_mention(_name, Type.STRING, _doc, methodcaller("own", _name))
for _name, _where in (("earlier", "earlier in"), ("outside", "outside")):
    of_mention(
        f"subject_{_name}",
        Type.NUMBER,
        f"Of a zero, the analyser's belief in percent that the subject is {_where} the text.",
        methodcaller("own", f"subject_{_name}"),
        steps=(3, 10, 20, 35, 50, 65, 80, 92),
    )


@omission(Type.NUMBER, steps=(2, 3, 4, 5, 6))
def srl_order(pairs: "PairTable") -> np.ndarray:
    """The antecedent's slot in the Salience Reference List, from 1 to 5; 6 if it is not there."""
    table, (left, right) = pairs.mentions, pairs.both("quotation")
    listed = table.derive(_overwritten_by)[pairs.antecedent] >= pairs.anaphor
    listed &= (left < 0) | (left == right)
    return np.where(listed, table["salience"][pairs.antecedent], SLOTS) + 1


@omission(among_candidates=True)
def srl_preferred(pairs: "PairTable") -> np.ndarray:
    """The antecedent fills the list's highest slot. Within a quotation, its own list is first."""
    order = pairs.column("srl_order")
    listed = order <= SLOTS
    order = order - SLOTS * (listed & pairs.column("same_quotation"))
    return listed & (order == reduce_runs(np.minimum, order, pairs.edges, 0)[pairs.anaphor])


@omission(Type.NUMBER, steps=(1, 2, 3))
def topics_between(pairs: "PairTable") -> np.ndarray:
    """The number of topics between them."""
    topic = pairs.mentions["referring"] & (pairs.mentions["salience"] == 0)
    seen = np.cumsum(topic, dtype=np.int32)
    return (seen - topic)[pairs.anaphor] - seen[pairs.antecedent]


@omission()
def commands(pairs: "PairTable") -> np.ndarray:
    """The word that the antecedent depends on does not come before the anaphor."""
    table = pairs.mentions
    return table["parent_token"][pairs.antecedent] >= table["head_token"][pairs.anaphor]


@omission()
def in_subordinate_clause(pairs: "PairTable") -> np.ndarray:
    """The antecedent depends on a word that depends on the anaphor."""
    table = pairs.mentions
    return table["grandparent_token"][pairs.antecedent] == table["head_token"][pairs.anaphor]


@omission(Type.NUMBER, steps=(-4, -1, 1, 4, 11))
def selection(pairs: "PairTable") -> np.ndarray:
    """How well the antecedent's noun class suits the predicate as its subject.

    It is a log-likelihood ratio, negative if the two meet less often than by chance.
    """
    preferences, classes = pairs.mentions.own("preferences"), pairs.mentions.own("noun_class")
    if preferences.ndim == 1:
        return np.zeros(len(pairs), np.int32)
    return preferences[pairs.anaphor, 2 * FAVOURITES + classes[pairs.antecedent]]


@omission(Type.NUMBER, steps=(1, 3, 7, 15, 25, 35, 50, 65, 80, 92))
def subject_share(pairs: "PairTable") -> np.ndarray:
    """The antecedent's share in percent of the analyser's belief in an earlier subject."""
    preferences, shares = pairs.mentions.own("preferences"), np.zeros(len(pairs), np.int32)
    tokens = pairs.mentions["head_token"][pairs.antecedent]
    for rank in range(FAVOURITES if preferences.ndim > 1 else 0):
        rows = np.flatnonzero(preferences[pairs.anaphor, rank] == tokens)
        shares[rows] = preferences[pairs.anaphor[rows], FAVOURITES + rank]
    return shares


@omission(Type.NUMBER, steps=(1, 3, 7, 12, 20, 30, 40, 55, 70, 85))
def subject_belief(pairs: "PairTable") -> np.ndarray:
    """The analyser's belief in percent that the antecedent is the omitted subject."""
    earlier = pairs.mentions.own("subject_earlier")[pairs.anaphor]
    belief: np.ndarray = pairs.column("subject_share") * earlier // 100
    return belief


@omission(after_first_pass=True)
def entity_beside(pairs: "PairTable") -> np.ndarray:
    """The anaphor is a zero whose predicate is in a direct dependency with the antecedent's entity.

    If that entity is the subject, the subject is not omitted.
    """
    table, entity = pairs.mentions, pairs.first_pass.entity
    rows = np.flatnonzero(table.equals("kind", ZERO)[pairs.anaphor])
    beside = np.zeros(len(pairs), bool)
    for noun, predicate in permutations((table["head_token"] + 1, table["parent_token"] + 1)):
        asked = pack(entity[pairs.antecedent[rows]], predicate[pairs.anaphor[rows]])
        beside[rows] |= np.isin(asked, pack(entity, noun)[table["referring"]])
    return beside
