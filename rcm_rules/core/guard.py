"""No run replaces a file that it reads. `files` reports here, so that its callers need not.

A run is one command or, from Python, one call of a writer. Rules, lists and models are loaded
before that call, so they are remembered for as long as the process lives.
"""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from rcm_rules.core.document import Record
from rcm_rules.core.errors import Diagnostic, RcmError

# Whether the run writes a file or reads it, by an identity that all of the file's names share.
_run: ContextVar[dict[int, bool] | None] = ContextVar("run", default=None)
_loaded: set[int] = set()
_listener: ContextVar[Callable[[Path], object] | None] = ContextVar("listener", default=None)


class Clash(RcmError):
    """An output is also an input. Unlike a bad document, this ends the run."""


@contextmanager
def run() -> Iterator[None]:
    """A run, or a part of the one that is under way."""
    outer = _run.get()
    token = _run.set({} if outer is None else outer)
    try:
        yield
    finally:
        _run.reset(token)


@contextmanager
def noting(listener: Callable[[Path], object]) -> Iterator[None]:
    """Tell the listener of each file that is about to be read, even one that is missing."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def reads(file: Path | int, *, lasting: bool = False) -> None:
    """Note a path or a descriptor. A `lasting` file is remembered even outside a run."""
    if isinstance(file, Path) and (listener := _listener.get()):
        listener(file)
    if (identity := _identity(file)) is None:
        return
    uses = _run.get()
    if is_redirected(file) or (uses is not None and uses.setdefault(identity, False)):
        raise _clash(file)
    if lasting and uses is None:
        _loaded.add(identity)


def sources(records: Iterable[Record]) -> Iterator[Record]:
    """The records. Their files count as read, even if that was before the run began."""
    last = None
    for record in records:
        if (path := record.document.path) and path != last:
            reads(Path(last := path))
        yield record


def writes(path: Path) -> None:
    if (identity := _identity(path)) is None:
        return
    uses = _run.get()
    if identity in _loaded or (uses is not None and not uses.setdefault(identity, True)):
        raise _clash(path)


def is_replacing() -> bool:
    return any((_run.get() or {}).values())


def is_redirected(file: Path | int) -> bool:
    """Whether the shell sends this process's own output to the file."""
    return (identity := _identity(file)) is not None and identity in (_identity(1), _identity(2))


def _identity(file: Path | int) -> int | None:
    """None for a device, a pipe or nothing. With the time, a reused inode is another file."""
    with suppress(OSError, ValueError):
        if stat.S_ISREG((facts := os.stat(file)).st_mode):  # noqa: PTH116
            return hash((facts.st_dev, facts.st_ino, facts.st_mtime_ns, facts.st_size))
    return None


def _clash(file: Path | int) -> Clash:
    message = "this is also an input, which the output would destroy"
    place = str(file) if isinstance(file, Path) else "<stdin>"
    return Clash(
        Diagnostic(message, place, hint="write elsewhere, outside any folder that is read")
    )
