"""The one loop through which `resolve`, `mine` and `audit` get their shards done."""

import hashlib
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from pickle import PicklingError
from typing import Any, Protocol, TypeVar

from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.engine.engine import Engine
from rcm_rules.workers.build import build
from rcm_rules.workers.jobs import Answer, Job, Sequel
from rcm_rules.workers.setup import Setup
from rcm_rules.workers.store import Store
from rcm_rules.workers.tasks import Shard, Task
from rcm_rules.workers.worker import Envelope, Worker, WorkerLost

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
    return spread_jobs((Job(task, shard) for shard in shards), engine, engine, plan)


def spread_jobs(
    jobs: Iterable[Job], engine: Engine, bare: Engine, plan: Plan
) -> Generator[tuple[Shard, Any], None, None]:
    """`bare` has only the rules that the tasks need, so their values outlive an edit of others."""
    pool = plan.pool(Setup.of(engine))
    with closing(pool) if pool else nullcontext():
        run = _Run(engine, bare, pool, plan.store)
        for job in _or_fault(jobs):
            if isinstance(job, RcmError):
                yield from run.drain(0)  # one job would have finished all that came before
                raise job
            run.add(job)
            yield from run.drain(_AHEAD * pool.size() if pool else 0)
        yield from run.drain(0)


def _or_fault(jobs: Iterable[Job]) -> Iterator[Job | RcmError]:
    try:
        yield from jobs
    except RcmError as error:
        yield error


class _Run:
    def __init__(
        self, engine: Engine, bare: Engine, pool: Pool | None, store: Store | None
    ) -> None:
        self._engine, self._bare, self._pool, self._store = engine, bare, pool, store
        self._waiting: deque[tuple[Shard, Answer | Future[Answer]]] = deque()
        self._unkept: dict[Future[Answer], tuple[str, str]] = {}  # the keys of those that are out
        self._digest = Setup.of(bare).digest() if store else ""

    def add(self, job: Job) -> None:
        keys = "", ""
        if self._store:
            first = job.shard.key(job.task, self._digest)
            keys = first, self._key_after(first, job.sequel) if job.sequel else first
            if packed := self._store.get(keys[1]):
                self._waiting.append((job.shard, Answer(packed=packed)))
                return
            job = job._replace(halfway=self._store.get(first) if job.sequel else None, keep=True)
        answer: Answer | Future[Answer]
        if self._pool and (envelope := _enveloped(job)):
            self._unkept[answer := self._pool.submit(envelope)] = keys
        else:
            self._keep(keys, answer := job.answer(self._engine, lambda: self._for_tasks))
        self._waiting.append((job.shard, answer))

    def drain(self, ahead: int) -> Iterator[tuple[Shard, Any]]:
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
            done = _outcome(answer, shard) if isinstance(answer, Future) else answer
            yield shard, done.unpacked()

    def _collect(self, seconds: float) -> bool:
        """Keep what has come back, in any order, so that an interruption loses none of it."""
        done = wait(self._unkept, seconds, FIRST_COMPLETED).done
        for future in done:
            keys = self._unkept.pop(future)
            if not future.exception():
                self._keep(keys, future.result())
        return bool(done)

    def _keep(self, keys: tuple[str, str], answer: Answer) -> None:
        for key, packed in zip(keys, (answer.halfway, answer.packed), strict=True):
            if self._store and packed:
                self._store.put(key, packed)

    def _key_after(self, first: str, sequel: Sequel) -> str:
        return hashlib.sha256(ascii((first, self._rules, sequel)).encode()).hexdigest()

    @cached_property
    def _rules(self) -> str:
        """The rest of the setup is in the task's key."""
        rest = replace(self._engine.ruleset, relation_rules={}, paths={}, disabled=frozenset())
        return hashlib.sha256(ascii(rest).encode()).hexdigest()

    @cached_property
    def _for_tasks(self) -> Engine:
        # A key describes the model's files, which may be newer than the parts in memory.
        return Setup.of(self._bare).engine() if self._store else self._bare


def _enveloped(job: Job) -> Envelope | None:
    """None if something in a document's `extra` cannot travel."""
    try:
        return Envelope(job._replace(shard=job.shard.light()))
    except (PicklingError, TypeError, AttributeError, RecursionError):
        return None


def _outcome(future: Future[Answer], shard: Shard) -> Answer:
    try:
        return future.result()
    except WorkerLost:
        first = shard.documents[0]
        message = f'every worker that took the shard from document "{first.id}" on has ended'
        hint = "they may lack memory"
        raise RcmError(Diagnostic(message, first.path, first.line, hint=hint)) from None
