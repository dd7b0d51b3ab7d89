"""A shard, and the work that can be done on one."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from io import StringIO
from typing import TypeVar

from rcm_rules.document import Chains, Document
from rcm_rules.formats import jsonl
from rcm_rules.output.known import KnownEntities
from rcm_rules.pipeline.engine import Engine, Outcome, Scored
from rcm_rules.pipeline.results import records
from rcm_rules.result import Result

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


Task = Callable[[Engine, KnownEntities | None, Shard], T]


def score(engine: Engine, known: KnownEntities | None, shard: Shard) -> Scored:
    return engine.score(shard.documents, shard.given, shard.fold)


def resolve(engine: Engine, known: KnownEntities | None, shard: Shard) -> list[Result]:
    results = results_of(outcome_of(engine, shard), engine, known, shard)
    return results if shard.singletons else [result.without_singletons() for result in results]


def json_lines(engine: Engine, known: KnownEntities | None, shard: Shard) -> str:
    """Text is far cheaper than records to send, keep and write, so one process can serve many."""
    stream = StringIO()
    jsonl.write(resolve(engine, known, shard), stream, Counter())
    return stream.getvalue()


def outcome_of(engine: Engine, shard: Shard) -> Outcome:
    return engine.decide(engine.believe(score(engine, None, shard)))


def results_of(
    outcome: Outcome, engine: Engine, known: KnownEntities | None, shard: Shard
) -> list[Result]:
    done = records(outcome, shard.documents, engine.options, known, shard.given)
    return [Result(record.document, record.chains, engine.model.lang) for record in done]


def _own_tokens(document: Document) -> bool:
    return isinstance(document.layout, jsonl.OwnTokens)
