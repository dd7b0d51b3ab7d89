"""Another system's chains as the first pass."""

from collections.abc import Sequence

import numpy as np

from rcm_rules.core.columns import pack
from rcm_rules.core.document import Chains
from rcm_rules.core.odds import logit
from rcm_rules.tables.mentions import MentionTable
from rcm_rules.tables.pairs import PairTable

# Log-odds, from the threshold, of pairs that the system joined without a score and that it
# kept apart. One rule with the prior weight overturns either.
JOINED = 1.0
APART = -1.9


class GivenChains:
    def __init__(self, mentions: MentionTable, responses: Sequence[Chains]) -> None:
        self.entity = np.arange(len(mentions))
        self.antecedent = np.full(len(mentions), -1)
        self.log_odds = np.full(len(mentions), np.nan, np.float32)
        for rows, chains in zip(mentions.rows(), responses, strict=True):
            latest: dict[str, int] = {}
            for row in rows:
                mention = mentions.mentions[row].id
                if (entity := chains.entity.get(mention)) is None:
                    continue
                if entity in latest:
                    self.antecedent[row] = latest[entity]
                    self.entity[row] = self.entity[latest[entity]]
                    if (link := chains.links.get(mention)) and link.score is not None:
                        self.log_odds[row] = logit(link.score)
                latest[entity] = row

    @property
    def keys(self) -> np.ndarray:
        """The pairs that hold the chains together, however far apart."""
        linked = np.flatnonzero(self.antecedent >= 0)
        return pack(linked, self.antecedent[linked])

    def score(self, pairs: PairTable, threshold: float) -> np.ndarray:
        """Log-odds under which linking gives back exactly the system's chains."""
        own = np.where(np.isnan(self.log_odds), threshold + JOINED, self.log_odds)
        joined = np.maximum(own, threshold + 0.01)[pairs.anaphor]
        together = self.entity[pairs.anaphor] == self.entity[pairs.antecedent]
        return np.where(together, joined, threshold + APART).astype(np.float32)
