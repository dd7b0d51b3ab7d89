"""Workers behind a Dask scheduler. Dask gives the shards of a lost worker to the others."""

import secrets
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager

from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.workers.build import Build, build
from rcm_rules.workers.jobs import Answer
from rcm_rules.workers.worker import Envelope, Worker, WorkerLost, answer_on_dask

try:
    import dask
    import distributed
    from distributed.comm import get_address_host_port, normalize_address
except ModuleNotFoundError:
    _hint = 'install it with: pip install "rcm-rules[dask]"'
    raise RcmError(Diagnostic("a scheduler needs the dask extra", hint=_hint)) from None

_INSTALL = "install the same build of rcm-rules[dask] there, and start it again"


class Cluster:
    def __init__(self, worker: Worker, address: str, ours: Build) -> None:
        self._address = address
        self._patience = dask.config.get("distributed.comm.timeouts.connect")
        with ExitStack() as stack, self._talking():
            self._client = stack.enter_context(_connect(address))
            self.size()
            self._require(ours)
            # As a task's value it reaches each worker once, outlives them, and ends with the run.
            with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
                key = f"rcm-setup-{secrets.token_hex(16)}"
                self._worker = self._client.submit(Envelope.open, Envelope(worker), key=key)
            self._executor = self._client.get_executor(pure=False)
            self.close = stack.pop_all().close

    def size(self) -> int:
        """How many workers there are now. With none, it waits a while for one."""
        with self._talking():
            try:
                self._client.wait_for_workers(1, self._patience)
            except distributed.exceptions.WorkerStartTimeoutError:
                hint = f"start some with `dask worker {self._address}`"
                message = f"the scheduler has had no worker for {self._patience}"
                raise RcmError(Diagnostic(message, hint=hint)) from None
            return len(self._client.nthreads()) or 1

    def submit(self, job: Envelope) -> Future[Answer]:
        answer: Future[Answer] = Future()

        def settle(sent: Future[Answer]) -> None:
            try:
                with self._talking():
                    answer.set_result(sent.result())
            except distributed.KilledWorker:
                answer.set_exception(WorkerLost())
            except Exception as error:
                answer.set_exception(error)

        with self._talking():
            self._executor.submit(answer_on_dask, self._worker, job).add_done_callback(settle)
        return answer

    def _require(self, ours: Build) -> None:
        """Refuse before any text is sent. A worker that joins later checks itself."""
        try:
            self._client.run_on_scheduler(build, ours.lang)
        except ImportError:
            raise RcmError(Diagnostic("the scheduler lacks this rcm", hint=_INSTALL)) from None
        faults = []
        for name, theirs in sorted(self._client.run(build, ours.lang, on_error="return").items()):
            if isinstance(theirs, Build):
                faults.append(ours.objection(theirs, name))
            elif not isinstance(theirs, OSError):  # which is a worker that has just left
                faults.append(Diagnostic(f"the worker {name} lacks this rcm", hint=_INSTALL))
        if any(faults):
            raise RcmError(*filter(None, faults))

    @contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except (OSError, CancelledError, distributed.client.ClosedClientError):
            hint = "check that it runs, the address and any certificate"
            message = f"the scheduler at {self._address} does not answer"
            raise RcmError(Diagnostic(message, hint=hint)) from None


def _connect(address: str) -> distributed.Client:
    try:
        get_address_host_port(normalize_address(address), strict=True)
    except (ValueError, NotImplementedError):
        hint = "it has the form tcp://HOST:PORT or tls://HOST:PORT"
        raise RcmError(Diagnostic(f'"{address}" is no scheduler\'s address', hint=hint)) from None
    return distributed.Client(address, security=_security(address), set_as_default=False)


def _security(address: str) -> distributed.Security:
    """Checked here, since a client whose settings do not fit takes a minute to give up."""
    hint = "set distributed.comm.tls in Dask's configuration, and use a tls:// address"
    try:
        security = distributed.Security()
        context = security.get_connection_args("client")["ssl_context"]
    except (OSError, ValueError) as error:
        raise RcmError(Diagnostic(f"the TLS settings are unusable: {error}", hint=hint)) from None
    encrypted = address.startswith("tls://")
    if (encrypted and context is None) or (security.require_encryption and not encrypted):
        raise RcmError(Diagnostic(f"the TLS settings do not fit {address}", hint=hint))
    return security
