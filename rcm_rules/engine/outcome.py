"""What the engine has made of a batch, halfway and at the end."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rcm_rules.engine.search.linking import Links
from rcm_rules.firing.firings import Firings
from rcm_rules.tables.pairs import PairTable


@dataclass
class ScoredPairs:
    """All the work on a batch that no rule affects, so it can be kept while rules change."""

    pairs: PairTable
    model_log_odds: np.ndarray
    given_log_odds: np.ndarray | None = None
    fold: int | None = None  # the batch is of training documents, which this fold held out


@dataclass
class Outcome:
    pairs: PairTable
    firings: Firings
    effects: list[np.ndarray]  # beside the firings' rows
    log_odds: np.ndarray
    links: Links

    @cached_property
    def deciders(self) -> set[str]:
        return {rule.name for rule in self.firings.rules if rule.decides}
