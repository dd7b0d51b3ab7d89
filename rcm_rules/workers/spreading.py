"""The one loop through which `resolve`, `mine` and `audit` get their shards done."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, nullcontext
from dataclasses import dataclass
from functools import cached_property
from pickle import PicklingError
from typing import Generic, Protocol, TypeVar

from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.engine.engine import Engine
from rcm_rules.workers import packing
from rcm_rules.workers.build import build
from rcm_rules.workers.setup import Setup
from rcm_rules.workers.store import Store
from rcm_rules.workers.tasks import Shard, Task
from rcm_rules.workers.worker import Answer, Envelope, Worker, WorkerLost

T = TypeVar("T")
_AHEAD = 4  # shards read for each worker, so that one long document does not idle the rest
_CHECK_SECONDS = 5  # between looks at whether a cluster still has workers


class Pool(Protocol):
    def size(self) -> int: ...
    def submit(self, job: Envelope) -> Future[Answer]: ...
    def close(self) -> None: ...


@dataclass(frozen=True)
class Plan:
    """Who does the work, and where finished shards are kept. A scheduler takes the jobs' place."""

    jobs: int = 1
    scheduler: str | None = None
    store: Store | None = None

    def __post_init__(self) -> None:
        if self.jobs < 1:
            raise RcmError(f"the number of jobs is at least 1, not {self.jobs}")

    def pool(self, setup: Setup) -> Pool | None:
        if self.scheduler is not None:
            from rcm_rules.workers.cluster import Cluster

            ours = build(setup.lang)
            return Cluster(Worker(setup.for_cluster(), ours), self.scheduler, ours)
        if self.jobs == 1:
            return None
        from rcm_rules.workers.processes import Processes

        # If rcm is upgraded under a running program, new work must not be kept as the old one's.
        expected = build(setup.lang) if self.store else None
        return Processes(Worker(setup, expected), self.jobs)


def spread(
    task: Task[T], shards: Iterable[Shard], engine: Engine, plan: Plan
) -> Generator[tuple[Shard, T], None, None]:
    """Each shard with its value, in order."""
    setup = Setup.of(engine)
    pool = plan.pool(setup)
    with closing(pool) if pool else nullcontext():
        run = _Run(task, setup, engine, pool, plan.store)
        for shard in _or_fault(shards):
            if isinstance(shard, RcmError):
                yield from run.drain(0)  # one job would have finished all that came before
                raise shard
            run.add(shard)
            yield from run.drain(_AHEAD * pool.size() if pool else 0)
        yield from run.drain(0)


def _or_fault(shards: Iterable[Shard]) -> Iterator[Shard | RcmError]:
    try:
        yield from shards
    except RcmError as error:
        yield error


class _Run(Generic[T]):
    def __init__(
        self, task: Task[T], setup: Setup, engine: Engine, pool: Pool | None, store: Store | None
    ) -> None:
        self._task, self._setup, self._pool, self._store = task, setup, pool, store
        self._given_engine, self._digest = engine, setup.digest() if store else ""
        self._waiting: deque[tuple[Shard, Answer | Future[Answer]]] = deque()
        self._unkept: dict[Future[Answer], str] = {}  # the keys of those that are out

    def add(self, shard: Shard) -> None:
        key = shard.key(self._task, self._digest) if self._store else ""
        answer: Answer | Future[Answer]
        if self._store and (packed := self._store.get(key)):
            answer = Answer(packed=packed)
        elif self._pool and (job := self._job(shard)):
            self._unkept[answer := self._pool.submit(job)] = key
        else:
            answer = Answer(self._task(self._engine, shard))
            if self._store:
                self._keep(key, Answer.of(answer.value))
        self._waiting.append((shard, answer))

    def drain(self, ahead: int) -> Iterator[tuple[Shard, T]]:
        """The shards that are ready, waiting for them while more than `ahead` are out."""
        while self._waiting:
            shard, answer = self._waiting[0]
            self._collect(0)
            while isinstance(answer, Future) and answer in self._unkept:
                if len(self._waiting) <= ahead:
                    return
                if not self._collect(_CHECK_SECONDS) and self._pool:
                    self._pool.size()
            self._waiting.popleft()
            value, packed, error = _outcome(answer, shard) if isinstance(answer, Future) else answer
            if error:
                raise error
            yield shard, packing.loads(packed) if packed else value

    def _collect(self, seconds: float) -> bool:
        """Keep what has come back, in any order, so that an interruption loses none of it."""
        done = wait(self._unkept, seconds, FIRST_COMPLETED).done
        for future in done:
            key = self._unkept.pop(future)
            if not future.exception():
                self._keep(key, future.result())
        return bool(done)

    def _keep(self, key: str, answer: Answer) -> None:
        if self._store and answer.packed:
            self._store.put(key, answer.packed)

    def _job(self, shard: Shard) -> Envelope | None:
        """None if something in a document's `extra` cannot travel."""
        try:
            return Envelope((self._task, shard.light()))
        except (PicklingError, TypeError, AttributeError, RecursionError):
            return None

    @cached_property
    def _engine(self) -> Engine:
        # A key describes the model's files, which may be newer than the parts in memory.
        return self._setup.engine() if self._store else self._given_engine


def _outcome(future: Future[Answer], shard: Shard) -> Answer:
    try:
        return future.result()
    except WorkerLost:
        first = shard.documents[0]
        message = f'every worker that took the shard from document "{first.id}" on has ended'
        hint = "they may lack memory"
        raise RcmError(Diagnostic(message, first.path, first.line, hint=hint)) from None
