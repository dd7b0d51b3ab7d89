"""The worker's side. A Dask scheduler imports this too, so the engine is imported late."""

import os
import pickle
import socket
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import TYPE_CHECKING, Any

from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.workers.build import Build, build
from rcm_rules.workers.jobs import Answer, packed

if TYPE_CHECKING:
    from rcm_rules.engine.engine import Engine
    from rcm_rules.workers.setup import Setup

_TURN = Lock()  # the threads of a Dask worker share one analyser


class WorkerLost(Exception):
    """Every worker that was given a shard ended before it answered."""


class Envelope:
    """Pickled for the way to a worker, which opens it only once its build is known to match.

    It is never stored, and Dask's logs cannot show the text inside.
    """

    def __init__(self, content: object) -> None:
        self._data = pickle.dumps(content)

    def open(self) -> Any:
        return pickle.loads(self._data)


class Worker:
    """Travels as a closed setup, and builds its engine when it is first given work."""

    def __init__(self, setup: "Setup", expected: Build | None) -> None:
        self._envelope, self._expected = Envelope(setup), expected
        self._opened: tuple[Setup, Engine] | None = None
        self._scratch: TemporaryDirectory[str] | None = None  # is removed with this object

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_opened": None, "_scratch": None}

    def answer(self, job: Envelope, temporary: str | None = None) -> Answer:
        """`job` holds a `Job`. A model that travelled is kept under `temporary`."""
        with _TURN:
            try:
                _, engine = self._opened = self._opened or self._open(temporary)
                answer: Answer = job.open().answer(engine)
                data = answer.packed or packed(answer.value)
                return answer._replace(value=None, packed=data) if data else answer
            except RcmError as error:
                return Answer(error=RcmError(*map(self._as_at_home, error.diagnostics)))

    def _open(self, temporary: str | None) -> "tuple[Setup, Engine]":
        ours = self._expected
        if ours and (fault := ours.objection(build(ours.lang), f"on {socket.gethostname()}")):
            raise RcmError(fault)
        from threadpoolctl import threadpool_limits

        setup = self._envelope.open()
        threadpool_limits(1)  # the other cores have workers of their own
        os.environ["OMP_NUM_THREADS"] = "1"  # for torch, which is imported later if at all
        if setup.files:
            self._scratch = TemporaryDirectory(prefix="rcm-", dir=temporary)
        return setup, setup.engine(self._scratch and Path(self._scratch.name))

    def _as_at_home(self, fault: Diagnostic) -> Diagnostic:
        """A fault in the model names the user's own file, not the copy."""
        if not (self._opened and self._scratch and fault.path):
            return fault
        home = str(self._opened[0].folder)
        return replace(fault, path=fault.path.replace(self._scratch.name, home))


def answer_on_dask(worker: Worker, job: Envelope) -> Answer:
    from distributed import get_worker

    # Dask clears this folder even after a worker was killed.
    return worker.answer(job, get_worker().local_directory)
