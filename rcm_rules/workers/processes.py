"""Workers on this machine.

Each has a pipe of its own, so one that is killed costs only its shard. ProcessPoolExecutor
would lose every worker, hang on half a message, and leave orphans if the main process is killed.
"""

import threading
import traceback
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from signal import SIG_IGN, SIGINT, signal

from rcm_rules.workers.worker import Answer, Envelope, Worker, WorkerLost

_ATTEMPTS = 3


class Processes:
    """A thread attends each process, and starts it when there is work for it."""

    def __init__(self, worker: Worker, jobs: int) -> None:
        self._worker, self._jobs = worker, jobs
        self._threads, self._own = ThreadPoolExecutor(jobs), threading.local()
        self._started: list[tuple[BaseProcess, Connection]] = []
        self._starting, self._closed = threading.Lock(), False

    def size(self) -> int:
        return self._jobs

    def submit(self, job: Envelope) -> Future[Answer]:
        return self._threads.submit(self._ask, job)

    def close(self) -> None:
        with self._starting:
            self._closed = True
        for process, _ in self._started:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process, pipe in self._started:
            process.join()
            pipe.close()

    def _ask(self, job: Envelope) -> Answer:
        for _ in range(_ATTEMPTS):
            fresh = getattr(self._own, "pipe", None) is None
            pipe = self._own.pipe = self._start() if fresh else self._own.pipe
            try:
                if fresh:
                    pipe.send(self._worker)
                pipe.send(job)
                answer: Answer = pipe.recv()
                return answer
            except (EOFError, OSError):
                self._own.pipe = None
        raise WorkerLost

    def _start(self) -> Connection:
        context = get_context("spawn")  # a fork could catch another thread holding a lock
        with self._starting:
            if self._closed:
                raise WorkerLost
            ours, theirs = context.Pipe()
            with theirs:
                process = context.Process(target=_serve, args=(theirs,), daemon=True)
                process.start()
            self._started.append((process, ours))
        return ours


def _serve(pipe: Connection) -> None:
    signal(SIGINT, SIG_IGN)  # the main process answers Ctrl-C
    with suppress(EOFError, OSError):  # the main process is gone
        worker = pipe.recv()
        while True:
            job = pipe.recv()
            try:
                answer = worker.answer(job)
            except Exception as error:
                error.add_note(traceback.format_exc())
                answer = Answer(error=error)
            pipe.send(answer)
