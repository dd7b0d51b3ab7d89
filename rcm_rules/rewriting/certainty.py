"""How sure it is that a mention corefers with the very mention whose words would replace it.

Let P[i, k] be the probability that mention i takes antecedent k. That i shares an entity with an
earlier j then has the probability S[i, j] = sum over k of P[i, k] S[k, j], with S[j, j] = 1. So a
doubtful link early in a chain weighs on all that follows it. A logistic model calibrates S.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rcm_rules.core.calibration import Calibration
from rcm_rules.core.document import Mention, Record
from rcm_rules.core.zeros import zero_id
from rcm_rules.engine.alternatives import CHOICE, TRAITS, Alternatives
from rcm_rules.engine.naming import group
from rcm_rules.rewriting.features import SUREST, features

# For a model that has no calibration of its own: the English model's main weights, rounded down.
DEFAULT_WEIGHTS = {
    "log_odds": 0.8,
    "high_log_odds": -0.3,
    "personal": 0.4,
    "few_rivals": 0.5,
    "sole_candidate": 0.4,
    "nominal": -0.2,
}
# A link's score says that the mention has some antecedent, not that it has no other.
_FROM_LINK_SCORES = Calibration({"log_odds": 0.5, "bias": -0.5})
_REACH = 200  # earlier mentions of its entity that a mention is compared with; keeps time linear
_MOST_SOURCES = 8  # different wordings, for each mention
_HOPELESS = 0.2


@dataclass
class Sources:
    """Pairs of a mention and another whose words might replace it."""

    anaphors: list[str]  # ids of mentions and omitted subjects
    sources: list[str]
    stated: np.ndarray  # by pair: whether a user has said so
    features: dict[str, np.ndarray]
    calibration: Calibration

    def scores(self) -> np.ndarray:
        weights = self.calibration.weights
        weighed = (weights.get(name, 0) * values for name, values in self.features.items())
        calibrated = np.exp(-np.logaddexp(0, -sum(weighed, np.zeros(len(self.sources)))))
        return np.where(self.stated, 1, np.minimum(calibrated, SUREST))


def find_sources(record: Record) -> Sources:
    """For each pronoun, description and omitted subject, the likeliest names and descriptions."""
    found: Alternatives = record.chains.alternatives or _from_links(record)
    by_id = {mention.id: mention for mention in record.document.mentions or ()}
    mentions = [by_id.get(id) for id in found.ids]
    zeros = set(map(zero_id, record.chains.zeros))
    asks = [
        m.kind != "name" and not m.stands_for if m else id in zeros
        for id, m in zip(found.ids, mentions, strict=True)
    ]
    wordings = _wordings(record.document.text, mentions)
    pairs = {(i, j): chance for i, j, chance in _likely(found, asks, wordings)}
    pairs |= dict.fromkeys(_stated(found, asks, wordings), 1.0)
    anaphor, source = np.array(list(pairs), np.int64).reshape(-1, 2).T
    kinds = np.array([mention.kind or "" if mention else "zero" for mention in mentions], str)
    return Sources(
        [found.ids[i] for i in anaphor.tolist()],
        [found.ids[j] for j in source.tolist()],
        found.traits["stated"][anaphor] == found.traits["stated"][source],
        features(found.traits, kinds, anaphor, source, np.array(list(pairs.values()))),
        found.calibration or Calibration(DEFAULT_WEIGHTS),
    )


def _wordings(text: str, mentions: list[Mention | None]) -> list[int]:
    """Equal numbers for mentions with equal words, and 0 for those that have none to give."""
    numbers: dict[str, int] = {}
    return [
        numbers.setdefault(text[m.start : m.end], len(numbers) + 1)
        if m and m.kind != "pronoun"
        else 0
        for m in mentions
    ]


def _sets(labels: np.ndarray) -> Iterator[np.ndarray]:
    """The places of each label that occurs more than once, in order."""
    order = np.argsort(labels, kind="stable")
    edges = [0, *(np.flatnonzero(np.diff(labels[order])) + 1).tolist(), len(order)]
    return (order[low:high] for low, high in pairwise(edges) if high > low + 1)


def _likely(
    found: Alternatives, asks: list[bool], wordings: list[int]
) -> Iterator[tuple[int, int, float]]:
    worded = np.array(wordings, bool)
    for chain in _sets(found.traits["entity"]):
        if not worded[chain].any() or not any(asks[i] for i in chain.tolist()):
            continue
        for mention, earlier, chances in shared_entity(found, chain):
            if not asks[mention]:
                continue
            able = np.flatnonzero(worded[earlier] & (chances > _HOPELESS))
            able = able[np.argsort(chances[able], kind="stable")][::-1]
            best: dict[int, tuple[int, int, float]] = {}
            for source, chance in zip(earlier[able].tolist(), chances[able].tolist(), strict=True):
                best.setdefault(wordings[source], (mention, source, chance))
            yield from list(best.values())[:_MOST_SOURCES]


def shared_entity(
    found: Alternatives, chain: np.ndarray
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Each mention of an entity but the first, the latest ones before it, and S for those.

    Paths through other entities, or further back than the reach, are left out, so S errs low.
    """
    size = min(len(chain), _REACH + 1)
    matrix, holder = np.eye(size), np.zeros(size, np.int64)  # a ring of the latest mentions
    choices, stated = found.choices, found.traits["stated"]
    lows, highs = (np.searchsorted(choices["anaphor"], chain + step).tolist() for step in (0, 1))
    grouped = len(set(stated[chain].tolist())) < len(chain)
    for place, (mention, low, high) in enumerate(zip(chain.tolist(), lows, highs, strict=True)):
        slot, own = place % size, choices[low:high]
        antecedents = np.searchsorted(chain, own["antecedent"])
        row = (own["share"] * (antecedents > place - size)) @ matrix[antecedents % size]
        holder[slot] = mention
        held = holder[: place + 1]
        if grouped:  # what is so of one mention of a stated group is so of all
            _, groups = np.unique(stated[held], return_inverse=True)
            row[slot], best = 1, np.zeros(size)
            np.maximum.at(best, groups, row[: place + 1])
            row[: place + 1] = best[groups]
        row[slot] = 1
        matrix[slot], matrix[:, slot] = row, row
        if place:
            yield mention, held, np.where(held == mention, 0, row[: place + 1])


def _stated(
    found: Alternatives, asks: list[bool], wordings: list[int]
) -> Iterator[tuple[int, int]]:
    """What is certain holds at any distance, and of later mentions too."""
    for members in map(np.ndarray.tolist, _sets(found.traits["stated"])):
        first = {wordings[i]: i for i in reversed(members) if wordings[i]}
        sources = sorted(first.values(), key=lambda i: (asks[i], i))[:_MOST_SOURCES]
        yield from ((i, j) for i in members if asks[i] for j in sources if i != j)


def _from_links(record: Record) -> Alternatives:
    """For chains that were read from a file. A link with no score is stated."""
    chains = record.chains
    members = {
        entity: [(mention.start, mention.id) for mention in mentions]
        for entity, mentions in group(record.document, chains.entity).items()
    }
    for span, antecedent in chains.zeros.items():
        members.get(chains.entity.get(antecedent or "", ""), []).append((span[0], zero_id(span)))
    ordered = [(n, id) for n, chain in enumerate(members.values()) for _, id in sorted(chain)]
    place = {id: index for index, (_, id) in enumerate(ordered)}
    traits, choices = np.zeros(len(ordered), TRAITS), []
    traits["entity"], traits["stated"] = [n for n, _ in ordered], np.arange(len(ordered))
    for index, (entity, id) in enumerate(ordered):
        if index == 0 or ordered[index - 1][0] != entity:
            continue
        link = chains.links.get(id)
        if link is None or link.score is None:
            traits["stated"][index] = traits["stated"][index - 1]
            choices.append((index, index - 1, 1.0))
        elif (to := place.get(link.antecedent, index)) < index and ordered[to][0] == entity:
            choices.append((index, to, link.score))
    return Alternatives(list(place), traits, np.array(choices, CHOICE), _FROM_LINK_SCORES)
