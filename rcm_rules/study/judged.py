"""Judgments as the key of a study.

Every pair draws a permanent random number from its text and offsets. A rule's firings are
reviewed in that order, and its sample is the run of them up to the first that has no answer. So
answers given for other rules do not skew it, and a narrowed rule keeps its sample.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rcm_rules.core.columns import among, joined
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.engine import Engine
from rcm_rules.study.corpus import Batch
from rcm_rules.study.judgments import ANSWERS, JudgedPair, Judgments, in_original, text_digest
from rcm_rules.study.keys import UNKNOWN
from rcm_rules.study.reliability import Reliability, wilson
from rcm_rules.study.study import Study
from rcm_rules.tables.mentions import MentionTable
from rcm_rules.tables.pairs import PairTable


class JudgedStudy(Study):
    def __init__(self, engine: Engine, batches: Sequence[Batch], judgments: Judgments) -> None:
        super().__init__(engine, batches)
        self.judgments = judgments

    @cached_property
    def random_keys(self) -> np.ndarray:
        """By pair, its random number."""
        return joined([random_keys(batch.scored.pairs) for batch in self.batches])

    @cached_property
    def answered(self) -> np.ndarray:
        return among(self.random_keys, self._given(*ANSWERS))

    @property
    def matched(self) -> set[JudgedPair]:
        """The judgments that are of two mentions of this corpus."""
        spans = {
            (digests[place], in_original(table.documents[place], (mention.start, mention.end)))
            for table in self.tables
            for digests in [list(map(text_digest, table.documents))]
            for place, mention in zip(table["document"].tolist(), table.mentions, strict=True)
        }
        answers = self.judgments.answers
        return {p for p in answers if {(p.digest, p.antecedent), (p.digest, p.anaphor)} <= spans}

    def corefer(self, batch: int, pairs: PairTable) -> np.ndarray:
        keys = random_keys(pairs)
        said = [among(keys, self._given(answer)) for answer in ("yes", "no")]
        return np.select(said, [1, 0], UNKNOWN).astype(np.int8)

    def sample(self, rows: np.ndarray) -> "Sample":
        waiting = self.random_keys[rows[~self.answered[rows]]]
        rows = rows[self.truth[rows] >= 0]
        end = int(waiting.min(initial=np.iinfo(np.uint64).max))
        return Sample(self.random_keys[rows], self.truth[rows], self.document[rows], end)

    def reliability(self, rule: Rule, rows: np.ndarray) -> Reliability:
        base_rate = super().reliability(rule, rows).base_rate
        return judged_reliability(rule, [self.sample(rows)])._replace(base_rate=base_rate)

    def _given(self, *answers: str) -> np.ndarray:
        cells = [
            (int(pair.digest, 16), *pair.antecedent, *pair.anaphor)
            for pair, answer in self.judgments.answers.items()
            if answer in answers
        ]
        return np.sort(_hashes(*np.array(cells, np.uint64).reshape(-1, 5).T))


class Sample(NamedTuple):
    """A rule's judged firings in some documents."""

    random_keys: np.ndarray
    truth: np.ndarray
    document: np.ndarray
    end: int  # the random key of its first firing with no answer


def judged_reliability(rule: Rule, parts: Sequence[Sample]) -> Reliability:
    """The sample is drawn pair by pair, so even one long text gets a narrow interval."""
    end = np.uint64(min(part.end for part in parts))
    truth = joined([part.truth[part.random_keys < end] for part in parts])
    if not len(truth):
        return Reliability(0, 0, 0)
    documents = sum(len(set(part.document[part.random_keys < end].tolist())) for part in parts)
    correct = int((truth == rule.positive).sum())
    return Reliability(correct, len(truth), documents, *wilson(correct / len(truth), len(truth)))


def study_of(engine: Engine, batches: Sequence[Batch], judgments: Judgments | None) -> Study:
    """The study under the corpus's own key, or under the judgments if there are any."""
    if judgments is None:
        return Study(engine, batches)
    study = JudgedStudy(engine, batches, judgments)
    if not (study.truth >= 0).any():
        raise RcmError(foreign(judgments))
    return study


def foreign(judgments: Judgments) -> Diagnostic:
    hint = "they hold for the same text, mentions and model as in `rcm review`"
    message = "no yes or no in this file is about this corpus"
    return Diagnostic(message, str(judgments.path), 1, hint=hint)


def random_keys(pairs: PairTable) -> np.ndarray:
    """By pair, its permanent random number."""
    table = pairs.mentions
    digests = np.array([int(text_digest(d), 16) for d in table.documents], np.uint64)
    spans = table.derive(offsets).astype(np.uint64)
    for document, rows in zip(table.documents, table.rows(), strict=True):
        for row in rows if document.original else ():
            spans[row] = in_original(document, tuple(spans[row].tolist()))
    digest = digests[table["document"][pairs.anaphor]]
    return _hashes(digest, *spans[pairs.antecedent].T, *spans[pairs.anaphor].T)


def offsets(table: MentionTable) -> np.ndarray:
    """By mention, its start and end."""
    return np.array([(m.start, m.end) for m in table.mentions], np.int64).reshape(-1, 2)


def _hashes(state: np.ndarray, *columns: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each row, by the finaliser of SplitMix64."""
    for column in columns:
        state = state + column + np.uint64(0x9E3779B97F4A7C15)
        state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        state ^= state >> np.uint64(31)
    return state
