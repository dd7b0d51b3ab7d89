"""A corpus whose key holds across documents, as a study of the collection's one pair table."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rcm_rules.collection.database import identity
from rcm_rules.collection.engine import CollectionEngine
from rcm_rules.core.document import Record
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.progress import Progress, silent
from rcm_rules.engine.preparation import batches
from rcm_rules.scoring.across import Occurrence, count_across, global_entities, occurrences
from rcm_rules.scoring.metrics import Counts
from rcm_rules.study.cache import Cache
from rcm_rules.study.corpus import Batch, listed
from rcm_rules.study.keys import UNKNOWN, Key
from rcm_rules.study.study import Study
from rcm_rules.tables.entities import EntityTable
from rcm_rules.tables.mentions import MentionTable
from rcm_rules.workers import tasks
from rcm_rules.workers.spreading import Plan, spread


@dataclass
class CollectionKey(Key):
    """A document's entity counts as the key's entity for most of its mentions."""

    # The key's mentions, each with the row that has it, or None.
    mentions: Sequence[Occurrence] = ()

    @classmethod
    def over(
        cls, table: EntityTable, keys: Sequence[Record], results: Sequence[Record]
    ) -> "CollectionKey":
        rows = {mention.id: row for row, mention in enumerate(table.mentions)}
        mentions, votes = [], defaultdict[int, Counter[Hashable]](Counter)
        match = "head" if any(result.document.found for result in results) else "exact"
        for number, key, response in occurrences(keys, results, [], match)[1]:
            row = rows[f"{number}:{response[1]}"] if isinstance(response, tuple) else None
            mentions += [Occurrence(number, key, row)] * (key is not None)
            if key is not None and row is not None:
                votes[row][key] += 1
        entity, numbers = np.full(len(table), UNKNOWN, np.int32), dict[Hashable, int]()
        for row, its in votes.items():
            entity[row] = numbers.setdefault(its.most_common(1)[0][0], len(numbers))
        return cls(entity, [[] for _ in keys], mentions=mentions)

    def counts(self, table: MentionTable, response: np.ndarray) -> list[list[Counts]]:
        """Of the key's mentions, with singletons, as scores across documents are reported."""
        entity: dict[Hashable, int] = dict(enumerate(response.tolist()))
        found = [Occurrence(document, key, entity.get(row)) for document, key, row in self.mentions]
        return count_across(found, len(self.sizes))

    def recounted(
        self, table: MentionTable, response: np.ndarray, before: np.ndarray
    ) -> dict[int, list[Counts]]:
        return {} if (response == before).all() else dict(enumerate(self.counts(table, response)))


class CollectionStudy(Study):
    def __init__(
        self, engine: CollectionEngine, keys: Sequence[Record], results: Sequence[Record]
    ) -> None:
        table = engine.table(results, excerpts=True)
        key = CollectionKey.over(table, keys, results)
        super().__init__(engine, [Batch(engine.scored(table), key)])
        # The table's one document, from which passages are cut, stands in the first one's place.
        self.documents += [result.document for result in results[1:]]

    @cached_property
    def document(self) -> np.ndarray:
        pairs = self.batches[0].scored.pairs
        return pairs.mentions["source"][pairs.anaphor]


def study_across(
    records: Iterable[Record],
    engine: CollectionEngine,
    progress: Progress = silent,
    cache: Cache | None = None,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
) -> CollectionStudy:
    """Resolve each document without its key, and lay the key over the entities that result."""
    # In the order in which `rcm link` takes them, since that breaks ties.
    keys, results = sorted(listed(records), key=lambda key: identity(key.document)[::-1]), []
    _require_labels_across(keys)
    shards = map(tasks.Shard, batches((key.document for key in keys), lambda document: document))
    plan = Plan(jobs, scheduler, cache.store if cache else None)
    for shard, resolved in spread(tasks.resolve, shards, engine.within, plan):
        shard.restore([record.document for record in resolved])
        results += resolved
        progress("resolving", len(results), len(keys))
    if cache:
        cache.trim()
    return CollectionStudy(engine, keys, results)


def _require_labels_across(keys: Sequence[Record]) -> None:
    uses = Counter(entity for key in keys for entity in set(global_entities(key).values()))
    if max(uses.values(), default=0) < 2:
        message = "no entity of the corpus's key is in two documents"
        hint = 'give its mentions an "entity" that holds across them, or its entities a "global_id"'
        raise RcmError(Diagnostic(message, keys[0].document.path, 1, hint=hint))
