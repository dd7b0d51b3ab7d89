"""Where each predicate has its subject: one choice among nouns, "outside" and "none"."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from rcm_rules.core.columns import pack
from rcm_rules.core.document import Span
from rcm_rules.formats.knp.phrases import Phrases
from rcm_rules.languages.ja.clues import clues
from rcm_rules.languages.ja.contenders import Contenders
from rcm_rules.languages.ja.selection import Vectors

OVERT, OUTSIDE, EARLIER = range(3)
OMITTED = 0.5  # the probability from which a subject counts as omitted
LIKELY = 0.25  # or that from which one earlier entity does


class SubjectChoices(NamedTuple):
    """A document's predicates, its nouns, and the pairs of a predicate and a contender."""

    clues: tuple[csr_matrix, csr_matrix, csr_matrix]  # of those three, by features
    predicate_vectors: np.ndarray
    noun_vectors: np.ndarray
    # By pair.
    predicate: np.ndarray
    noun: np.ndarray
    token: np.ndarray
    entity: np.ndarray
    earlier: np.ndarray  # the noun precedes the predicate, and does not depend on it

    @classmethod
    def of(
        cls, phrases: Phrases, vectors: Vectors, number: Callable[[str], int | None]
    ) -> "SubjectChoices":
        """`number` gives a feature's column, or None if it has none."""
        nouns, heads, lemma = Contenders(phrases), phrases.predicates, phrases.lemma
        listed = [nouns.of(head) for head in heads]
        ties = (row for pair in zip(heads, listed, strict=True) for row in nouns.ties(*pair))
        traits = ([f"noun {trait}" for trait in nouns.traits(i)] for i in nouns.nouns)
        pairs = [
            (row, i, nouns.entity[i], i < head and phrases.governor[i] != head)
            for row, head in enumerate(heads)
            for i in listed[row]
        ]
        predicate, token, entity, earlier = np.array(pairs, np.int64).reshape(-1, 4).T
        twos = [(head, phrases.host(head)) for head in heads]
        twos += [(i, nouns.class_noun(i)) for i in nouns.nouns]
        found = vectors([lemma[i] if i >= 0 else "" for two in twos for i in two])
        found = found.reshape(len(twos), 2 * found.shape[1])
        return cls(
            (_matrix(clues(phrases), number), _matrix(traits, number), _matrix(ties, number)),
            found[: len(heads)],
            found[len(heads) :],
            predicate,
            np.searchsorted(nouns.nouns, token),
            token,
            entity,
            earlier.astype(bool),
        )


def _matrix(rows: Iterable[list[str]], number: Callable[[str], int | None]) -> csr_matrix:
    columns: list[int] = []
    edges = [0]
    for row in rows:
        columns += [column for column in map(number, row) if column is not None]
        edges.append(len(columns))
    shape = len(edges) - 1, max(columns, default=0) + 1
    return csr_matrix((np.ones(len(columns), np.float32), columns, edges), shape)


def logits(weights: Mapping[str, Any], summed: Any, choices: Any) -> tuple[Any, Any]:
    """By pair, and by predicate for "none" and "outside". It runs on NumPy and on torch.

    `summed` holds the sums of the embeddings of the three kinds of clues.
    """
    centre, rows = weights["centre"], choices.predicate
    plain = summed[0] + (choices.predicate_vectors - centre) @ weights["predicate_meaning"]
    noun = summed[1] + (choices.noun_vectors - centre) @ weights["noun_meaning"]
    predicate, noun = plain.clip(0), noun[choices.noun]
    places = predicate @ weights["places"] + plain @ weights["plain_places"]
    hidden = summed[2] + (predicate @ weights["predicate"])[rows] + noun @ weights["noun"]
    selection = ((predicate @ weights["selection"])[rows] * noun).sum(1)
    pairs = hidden.clip(0) @ weights["out"] + summed[2] @ weights["plain_out"]
    pairs = pairs[:, 0] + 0.3 * selection + places[rows, EARLIER]
    return pairs.clip(-30, 30), places[:, :EARLIER].clip(-30, 30)


class Reading(NamedTuple):
    """What the detector finds, by a predicate's head."""

    places: dict[int, list[float]]
    subjects: dict[
        int, dict[int, float]
    ]  # earlier nouns, the likeliest first: their entity's share

    def omitted(self, phrases: Phrases) -> list[Span]:
        return [
            phrases.span(head)
            for head, place in self.places.items()
            if 1 - place[OVERT] >= OMITTED
            or place[EARLIER] * max(self.subjects[head].values(), default=0) >= LIKELY
        ]


@dataclass
class Detector:
    """The mean of a few small networks, which training/subjects.py trains."""

    features: list[str]
    weights: dict[str, np.ndarray]  # the first axis of each is the network

    def read(self, phrases: Phrases, vectors: Vectors) -> Reading:
        return self.weigh(phrases, SubjectChoices.of(phrases, vectors, self._columns.get))

    def weigh(self, phrases: Phrases, choices: SubjectChoices) -> Reading:
        heads, earlier, rows = phrases.predicates, choices.earlier, choices.predicate
        pairs, places = np.zeros(len(rows)), np.zeros((len(heads), 3))
        for weights in self._networks:
            summed = [clues @ weights["clues"][: clues.shape[1]] for clues in choices.clues]
            of_pairs, of_places = (np.exp(x, dtype=float) for x in logits(weights, summed, choices))
            total = (of_places.sum(1) + np.bincount(rows, of_pairs, len(heads))) * len(
                self._networks
            )
            pairs += of_pairs / total[rows]
            places[:, :EARLIER] += of_places / total[:, None]
        np.add.at(places, (rows, np.where(earlier, EARLIER, OVERT)), pairs)
        pairs, rows, tokens = pairs[earlier], rows[earlier], choices.token[earlier]
        entity = np.unique(pack(rows, choices.entity[earlier]), return_inverse=True)[1]
        shares = np.bincount(entity, pairs)[entity] / places[rows, EARLIER]
        subjects: dict[int, dict[int, float]] = {head: {} for head in heads}
        order = np.argsort(-pairs, kind="stable")
        for row, token, share in zip(
            *(x[order].tolist() for x in (rows, tokens, shares)), strict=True
        ):
            subjects[heads[row]][token] = share
        return Reading(dict(zip(heads, places.tolist(), strict=True)), subjects)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.features)}

    @cached_property
    def _networks(self) -> list[dict[str, np.ndarray]]:
        return [
            {name: array[i].astype(np.float32) for name, array in self.weights.items()}
            for i in range(len(self.weights["clues"]))
        ]
