"""A corpus under a rule set, with the pairs of all its batches numbered in one row."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from rcm_rules.core.columns import joined
from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.outcome import Outcome
from rcm_rules.firing.firings import Firings, fire
from rcm_rules.scoring import Scores
from rcm_rules.study.corpus import Batch
from rcm_rules.study.reliability import Reliability, Trials, strata
from rcm_rules.tables.pairs import PairTable


class Study:
    def __init__(self, engine: Engine, batches: Sequence[Batch]) -> None:
        self.engine, self.batches = engine, batches
        self.tables = [batch.scored.pairs.mentions for batch in batches]
        self.offsets = np.cumsum([0, *(len(batch.scored.pairs) for batch in batches)])
        self.documents = [document for table in self.tables for document in table.documents]

    @staticmethod
    def joined(parts: Sequence["Study"]) -> "Study":
        """Studies under one engine as one, which does not run the first pass again."""
        whole = Study(parts[0].engine, [batch for part in parts for batch in part.batches])
        whole.pairs = [pairs for part in parts for pairs in part.pairs]
        return whole

    def __len__(self) -> int:
        return int(self.offsets[-1])

    @cached_property
    def pairs(self) -> list[PairTable]:
        """By batch, with the first pass's result and the relations."""
        return [self.engine.add_relations(batch.scored) for batch in self.batches]

    @cached_property
    def truth(self) -> np.ndarray:
        """By pair: 1 if it corefers, 0 if not, and -1 if the key does not say."""
        return joined([self.corefer(i, batch.scored.pairs) for i, batch in enumerate(self.batches)])

    @cached_property
    def document(self) -> np.ndarray:
        """By pair, its place in `documents`."""
        sizes = [len(table.documents) for table in self.tables]
        return self._numbered(lambda pairs: pairs.mentions["document"][pairs.anaphor], sizes)

    @cached_property
    def anaphor(self) -> np.ndarray:
        """By pair, a number for its anaphor that rises through the corpus."""
        return self._numbered(lambda pairs: pairs.anaphor, list(map(len, self.tables)))

    def each(self, column: Callable[[PairTable], np.ndarray]) -> np.ndarray:
        return joined([column(pairs) for pairs in self.pairs])

    def fire(self, rules: Iterable[Rule]) -> Firings:
        rules = list(rules)
        return self.together([fire(rules, self.engine.compiler, pairs) for pairs in self.pairs])

    def together(self, firings: Sequence[Firings]) -> Firings:
        """Each batch's firings of the same rules, as one matrix."""
        rows = [
            joined([part + offset for part, offset in zip(parts, self.offsets, strict=False)])
            for parts in zip(*(fired.rows for fired in firings), strict=True)
        ]
        return Firings(firings[0].rules, rows)

    def reliability(self, rule: Rule, rows: np.ndarray) -> Reliability:
        """How often the rule is right on the pairs where it fired."""
        return self.trials(rows).reliability(rule, self.every)

    def trials(self, rows: np.ndarray) -> Trials:
        rows = rows[self.truth[rows] >= 0]
        return Trials.of(self.truth[rows], self.document[rows], self._strata[rows])

    @cached_property
    def every(self) -> Trials:
        return self.trials(np.arange(len(self)))

    def corefer(self, batch: int, pairs: PairTable) -> np.ndarray:
        """Like `truth`, for any pairs of a batch's mentions."""
        return self.batches[batch].key.truth(pairs)

    def decide(self) -> list[Outcome]:
        return [self.engine.decide(pairs) for pairs in self.pairs]

    def scores(self, entities: Iterable[np.ndarray]) -> Scores:
        """Without singletons. `entities` holds, by batch, each mention's entity."""
        counts = [
            counts
            for batch, table, response in zip(self.batches, self.tables, entities, strict=True)
            for counts in batch.key.counts(table, response)
        ]
        return Scores.from_counts((document.id for document in self.documents), counts)

    def _numbered(self, column: Callable[[PairTable], np.ndarray], sizes: list[int]) -> np.ndarray:
        starts = np.cumsum([0, *sizes])
        parts = [column(b.scored.pairs) + s for b, s in zip(self.batches, starts, strict=False)]
        return joined(parts).astype(np.int32)

    @cached_property
    def _strata(self) -> np.ndarray:
        return self.each(strata)
