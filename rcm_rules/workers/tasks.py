"""A shard, and the work that can be done on one."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from io import StringIO
from typing import TypeVar

from rcm_rules.core.document import Chains, Document, Record
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.outcome import ScoredPairs
from rcm_rules.engine.results import without_singletons
from rcm_rules.formats import jsonl

T = TypeVar("T")


@dataclass(frozen=True)
class Shard:
    """One batch. It is cut the same way whoever works on it, so the results are the same."""

    documents: Sequence[Document]
    given: Sequence[Chains] = ()  # another system's chains, as the first pass
    fold: int | None = None  # the one that held these documents out of training
    singletons: bool = True  # whether results keep them

    def light(self) -> "Shard":
        """Without what readers keep for their own writers, which stays behind."""
        documents = [d if _own_tokens(d) else replace(d, layout=None) for d in self.documents]
        return replace(self, documents=documents)

    def restore(self, documents: Sequence[Document]) -> None:
        """Give the documents that come back what did not travel, or may have moved."""
        for back, ours in zip(documents, self.documents, strict=True):
            back.layout, back.path, back.line = ours.layout, ours.path, ours.line

    def key(self, task: "Task[T]", setup: str) -> str:
        bare = [replace(d, layout=_own_tokens(d), path=None, line=None) for d in self.documents]
        parts = setup, task.__name__, replace(self, documents=bare)
        return hashlib.sha256(ascii(parts).encode()).hexdigest()


Task = Callable[[Engine, Shard], T]


def score(engine: Engine, shard: Shard) -> ScoredPairs:
    return engine.score(shard.documents, shard.given, shard.fold)


def resolve(engine: Engine, shard: Shard) -> list[Record]:
    records = engine.resolve(shard.documents, shard.given)
    return records if shard.singletons else list(map(without_singletons, records))


def json_lines(engine: Engine, shard: Shard) -> str:
    """Text is far cheaper than records to send, keep and write, so one process can serve many."""
    stream = StringIO()
    jsonl.write(resolve(engine, shard), stream, Counter())
    return stream.getvalue()


def _own_tokens(document: Document) -> bool:
    return isinstance(document.layout, jsonl.OwnTokens)
