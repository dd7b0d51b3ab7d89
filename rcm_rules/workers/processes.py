"""Workers on this machine. Each has an executor of its own, so one that dies costs one shard."""

import gc
import os
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from signal import SIG_IGN, SIGINT, signal

from loky import BrokenProcessPool, ProcessPoolExecutor

from rcm_rules.workers.jobs import Answer
from rcm_rules.workers.worker import Envelope, Worker, WorkerLost

_ATTEMPTS = 3
_worker: Worker  # in a worker's process


class Processes:
    """A thread attends each process, and starts it when there is work for it."""

    def __init__(self, worker: Worker, jobs: int) -> None:
        self._worker, self._jobs = worker, jobs
        self._threads = ThreadPoolExecutor(jobs)
        self._executors: dict[int, ProcessPoolExecutor] = {}  # by thread
        self._starting, self._closed = threading.Lock(), False

    def size(self) -> int:
        return self._jobs

    def submit(self, job: Envelope) -> Future[Answer]:
        return self._threads.submit(self._ask, job)

    def close(self) -> None:
        with self._starting:
            self._closed = True
            for executor in self._executors.values():
                executor.shutdown(kill_workers=True)
        self._threads.shutdown(cancel_futures=True)

    def _ask(self, job: Envelope) -> Answer:
        thread = threading.get_ident()
        for _ in range(_ATTEMPTS):
            try:
                with self._starting:
                    if self._closed:
                        break
                    if thread not in self._executors:
                        self._executors[thread] = ProcessPoolExecutor(
                            1, initializer=_start, initargs=(self._worker, os.getpid())
                        )
                    sent: Future[Answer] = self._executors[thread].submit(_answer, job)
                return sent.result()
            except BrokenProcessPool:
                with self._starting:
                    self._executors.pop(thread).shutdown()
        raise WorkerLost


def _start(worker: Worker, parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    global _worker
    _worker = worker
    gc.set_threshold(50_000)  # as in a command: documents hold many objects and hardly any cycles
    signal(SIGINT, SIG_IGN)  # the main process answers Ctrl-C
    threading.Thread(target=end_with_parent, daemon=True).start()


def _answer(job: Envelope) -> Answer:
    return _worker.answer(job)
