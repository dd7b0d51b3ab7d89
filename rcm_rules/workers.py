"""Resolving batches in other processes. They are the same batches, so the results are the same."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from multiprocessing import get_context
from signal import SIG_IGN, SIGINT, signal
from typing import Any

from rcm_rules.document import Record
from rcm_rules.errors import RcmError
from rcm_rules.pipeline.engine import Engine
from rcm_rules.resolver import Resolver
from rcm_rules.result import Result

_own: Resolver  # a worker's


def resolve_apart(
    resolver: Resolver, batches: Iterable[Sequence[Record]], jobs: int
) -> Iterator[Result]:
    """In order, with no more batches read ahead than keep the workers busy."""
    engine = resolver.engine
    # A copy of the model leaves its loaded parts behind.
    setup = resolver.known, replace(engine.model), engine.layers, engine.options
    # A fork could catch the thread of a progress bar holding a lock.
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), _start, setup)
    waiting: deque[Future[list[Result]]] = deque()
    try:
        for batch in batches:
            waiting.append(pool.submit(_resolve, batch))
            if len(waiting) > 2 * jobs:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    except BrokenProcessPool:
        raise RcmError(
            "a worker process ended, perhaps for lack of memory; try fewer jobs"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(known: Any, *engine: Any) -> None:
    global _own
    signal(SIGINT, SIG_IGN)  # the main process answers Ctrl-C
    _own = Resolver(Engine(*engine), known)


def _resolve(batch: Sequence[Record]) -> list[Result]:
    return _own.resolve(batch)
