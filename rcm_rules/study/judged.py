"""Judgments as the key of a study.

Every pair draws a permanent random number from its text and offsets. A rule's firings are
reviewed in that order, and its sample is the run of them up to the first that has no answer. So
answers given for other rules do not skew it, and a narrowed rule keeps its sample.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rcm_rules.core.columns import among, joined
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.engine import Engine
from rcm_rules.study.corpus import Batch
from rcm_rules.study.judgments import ANSWERS, Judgments, text_digest
from rcm_rules.study.keys import UNKNOWN
from rcm_rules.study.reliability import Reliability, wilson
from rcm_rules.study.study import Study
from rcm_rules.tables.pairs import PairTable


class JudgedStudy(Study):
    def __init__(self, engine: Engine, batches: Sequence[Batch], judgments: Judgments) -> None:
        super().__init__(engine, batches)
        self.judgments = judgments

    @cached_property
    def random_keys(self) -> np.ndarray:
        """By pair, its random number."""
        return joined([_pair_hashes(batch.scored.pairs) for batch in self.batches])

    @cached_property
    def truth(self) -> np.ndarray:
        return np.select([self._given("yes"), self._given("no")], [1, 0], UNKNOWN).astype(np.int8)

    @cached_property
    def answered(self) -> np.ndarray:
        return self._given(*ANSWERS)

    @property
    def unmatched(self) -> int:
        """How many judgments are of no candidate pair of this corpus."""
        return len(self.judgments.answers) - len(np.unique(self.random_keys[self.answered]))

    def sample(self, rows: np.ndarray) -> np.ndarray:
        waiting = self.random_keys[rows[~self.answered[rows]]]
        return rows[self.random_keys[rows] < waiting.min()] if len(waiting) else rows

    def reliability(self, rule: Rule, rows: np.ndarray) -> Reliability:
        """The sample is drawn pair by pair, so even one long text gets a narrow interval."""
        found = super().reliability(rule, self.sample(rows))
        if found.value is None:
            return found
        low, high = wilson(found.value, found.applicable)
        return found._replace(low=low, high=high)

    def _given(self, *answers: str) -> np.ndarray:
        cells = [
            (int(pair.digest, 16), *pair.antecedent, *pair.anaphor)
            for pair, answer in self.judgments.answers.items()
            if answer in answers
        ]
        return among(
            self.random_keys, np.sort(_hashes(*np.array(cells, np.uint64).reshape(-1, 5).T))
        )


def study_of(engine: Engine, batches: Sequence[Batch], judgments: Judgments | None) -> Study:
    """The study under the corpus's own key, or under the judgments if there are any."""
    if judgments is None:
        return Study(engine, batches)
    study = JudgedStudy(engine, batches, judgments)
    if not (study.truth >= 0).any():
        hint = "they hold for the same text, mentions and model as in `rcm review`"
        message = "no yes or no in this file is about this corpus"
        raise RcmError(Diagnostic(message, str(judgments.path), 1, hint=hint))
    return study


def _pair_hashes(pairs: PairTable) -> np.ndarray:
    table = pairs.mentions
    digests = np.array([int(text_digest(d), 16) for d in table.documents], np.uint64)
    spans = np.array([(m.start, m.end) for m in table.mentions], np.uint64).reshape(-1, 2)
    digest = digests[table["document"][pairs.anaphor]]
    return _hashes(digest, *spans[pairs.antecedent].T, *spans[pairs.anaphor].T)


def _hashes(state: np.ndarray, *columns: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each row, by the finaliser of SplitMix64."""
    for column in columns:
        state = state + column + np.uint64(0x9E3779B97F4A7C15)
        state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        state ^= state >> np.uint64(31)
    return state
