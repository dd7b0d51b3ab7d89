"""A shard, and the work that can be done on one."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from io import StringIO
from typing import TypeVar

import msgspec

from rcm_rules.core.document import Chains, Document, Record
from rcm_rules.core.unknown_keys import SetAside
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.outcome import ScoredPairs
from rcm_rules.engine.results import without_singletons
from rcm_rules.formats import jsonl
from rcm_rules.workers import packing
from rcm_rules.workers.store import Store

T = TypeVar("T")


@dataclass(frozen=True)
class Shard:
    """One batch. It is cut the same way whoever works on it, so the results are the same."""

    documents: Sequence[Document]
    given: Sequence[Chains] = ()  # another system's chains, as the first pass
    fold: int | None = None  # the one that held these documents out of training
    singletons: bool = True  # whether results keep them
    layouts: Sequence[object] = ()  # for the writer; they stay where the documents were read
    # Where its analysis is kept, and the digest of what analyses it. No part of any key.
    analyses: tuple[Store, str] | None = field(default=None, repr=False)

    @property
    def bare(self) -> list[Document]:
        """The documents as the engine is handed them."""
        return [SetAside(document).bare for document in self.documents]

    def light(self) -> "Shard":
        return replace(self, layouts=())

    def restore(self, documents: Sequence[Document]) -> None:
        """Tell the documents that come back where they were read, which may have changed."""
        for back, ours in zip(documents, self.documents, strict=True):
            back.path, back.line, back.original = ours.path, ours.line, ours.original

    def key(self, task: "Task[T]", setup: str) -> str:
        unplaced = [replace(d, path=None, line=None) for d in self.documents]
        parts = setup, task.__name__, replace(self.light(), documents=())
        return hashlib.sha256(ascii(parts).encode() + _spelt(unplaced)).hexdigest()


Task = Callable[[Engine, Shard], T]


def _spelt(documents: list[Document]) -> bytes:
    """MessagePack is ten times as fast as `ascii`, but refuses some text and numbers."""
    try:
        return msgspec.msgpack.encode(documents, enc_hook=ascii)
    except (TypeError, ValueError, OverflowError):
        return ascii(documents).encode()


def analyse(engine: Engine, shard: Shard) -> list[Document]:
    """It is kept apart from the scores, so that it outlives an edit of a mention rule."""
    if shard.analyses is None:
        return engine.prepare(shard.bare)
    store, digest = shard.analyses
    key = Shard(shard.documents).key(analyse, digest)
    if packed := store.get(key):
        shard.restore(prepared := packing.loads(packed))
    else:
        store.put(key, packing.dumps(prepared := engine.prepare(shard.bare)))
    return prepared


def score(engine: Engine, shard: Shard) -> ScoredPairs:
    return engine.score_prepared(shard.bare, analyse(engine, shard), shard.given, shard.fold)


def resolve(engine: Engine, shard: Shard) -> list[Record]:
    aside = list(map(SetAside, shard.documents))
    records = engine.resolve([its.bare for its in aside], shard.given)
    for record, its in zip(records, aside, strict=True):
        record.document = its.put_back(record.document)
    return records if shard.singletons else list(map(without_singletons, records))


def json_lines(engine: Engine, shard: Shard) -> str:
    """Text is far cheaper than records to send, keep and write, so one process can serve many."""
    stream = StringIO()
    jsonl.write(resolve(engine, shard), stream, Counter())
    return stream.getvalue()
