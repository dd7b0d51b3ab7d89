"""The tournament of Iida et al. (2003): an anaphor's candidates meet two at a time."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rcm_rules.core.columns import run_starts
from rcm_rules.core.odds import CERTAIN
from rcm_rules.core.storage import load_part, save_part
from rcm_rules.engine.first_pass.examples import kinds
from rcm_rules.engine.first_pass.features import Features
from rcm_rules.tables.pairs import PairTable

_DISTANCES = (1, 2, 4)  # in sentences, between the two candidates
_COMPARED = ("srl_order", "antecedent.cf_rank")  # the lower is preferred


class Comparisons:
    """The features that only two candidates have together."""

    def __init__(self, pairs: PairTable, without: list[str]) -> None:
        table = pairs.mentions
        agent = table.equals("category", "person") | table.equals("category", "organization")
        self._sentence = table["sentence"][pairs.antecedent]
        self._ranks = [~agent[pairs.antecedent]] + [
            pairs.column(name) for name in _COMPARED if name.rpartition(".")[2] not in without
        ]

    def __call__(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Matches by features. `left` holds the rows of the earlier candidates."""
        distance = self._sentence[right] - self._sentence[left]
        columns = [distance >= step for step in (0, *_DISTANCES)]  # the first is the bias
        for rank in self._ranks:
            columns += [rank[left] < rank[right], rank[left] > rank[right]]
        return np.array(columns, np.float32).T


@dataclass
class Tournament:
    """A linear classifier of matches for each kind of anaphor. Above 0, the left candidate wins.

    The weights of "bits" and "words" are by side, then kind; of "compared" and "score", by kind.
    """

    features: Features
    without: list[str]
    weights: dict[str, np.ndarray]

    def __call__(self, pairs: PairTable, log_odds: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """As an antecedent search. What a heuristic is certain of is not put to a match."""
        certain = log_odds[rows] >= CERTAIN
        settled = np.zeros(len(pairs.mentions), bool)
        settled[pairs.anaphor[rows[certain]]] = True
        return self.play(pairs, log_odds, rows[certain | ~settled[pairs.anaphor[rows]]])[0]

    def play(
        self, pairs: PairTable, log_odds: np.ndarray, rows: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each anaphor's winner among the ascending rows, and the winner's narrowest margin.

        The two nearest meet first, and the winner meets each earlier challenger.
        """
        if not len(rows):
            return rows, np.zeros(0)
        kind = kinds(pairs)[pairs.anaphor[rows]]
        as_left, as_right = self._strengths(pairs, log_odds, rows, kind)
        compare = Comparisons(pairs, self.without)
        first = np.flatnonzero(run_starts(pairs.anaphor[rows]))
        last = np.append(first[1:], len(rows)) - 1
        winner, confidence = last.copy(), np.full(len(last), np.inf)
        playing = np.arange(len(last))
        for round in range(1, (last - first).max() + 1):
            playing = playing[last[playing] - round >= first[playing]]
            left, right = last[playing] - round, winner[playing]
            compared = compare(rows[left], rows[right]) * self.weights["compared"][kind[left]]
            margin = as_left[left] + as_right[right] + compared.sum(1)
            winner[playing] = np.where(margin > 0, left, right)
            held = np.minimum(confidence[playing], -margin)
            confidence[playing] = np.where(margin > 0, margin, held)
        return rows[winner], confidence

    def _strengths(
        self, pairs: PairTable, log_odds: np.ndarray, rows: np.ndarray, kind: np.ndarray
    ) -> np.ndarray:
        """What each candidate adds to the margin from the left and from the right."""
        by_mention = self.weights["words"][:, :, self.features.ids(pairs.mentions)].sum(3)
        pair_features = self.features.matrix(pairs)[:, rows]
        own = (self.weights["bits"] @ pair_features)[:, kind, np.arange(len(rows))]
        own += by_mention[:, kind, pairs.antecedent[rows]]
        strengths: np.ndarray = own + np.outer(
            [1, -1], self.weights["score"][kind] * log_odds[rows]
        )
        return strengths

    def save(self, folder: Path) -> None:
        features = {"bits": self.features.pair_features, "slots": self.features.mention_features}
        save_part(folder, "tournament", features | {"without": self.without}, self.weights)

    @classmethod
    def load(cls, folder: Path) -> "Tournament":
        settings, weights = load_part(folder, "tournament")
        return cls(Features.stored(settings, folder), settings["without"], weights)
