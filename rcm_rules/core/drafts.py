"""The one atomic writer. Output is drafted in a private, hidden folder, then renamed into place."""

import errno
import glob
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A stream whose content replaces `path` only if the block ends without error."""
    with drafting(path) as (draft, real):
        with draft.open("xb") as stream:
            yield stream
        if real.exists():
            shutil.copymode(real, draft)
        draft.replace(real)


@contextmanager
def drafting(path: Path, *, inside: bool = False) -> Iterator[tuple[Path, Path]]:
    """An unused name near what `path` really is, and that real path. Cleans up after itself.

    A folder that is only added to holds its draft `inside`, as its parent may be closed to us.
    """
    real = Path(os.path.realpath(path))
    if real.exists() and not os.access(real, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    parent = real if inside and real.exists() else real.parent
    parent.mkdir(parents=True, exist_ok=True)
    try:
        with (
            _unwinding(),
            TemporaryDirectory(".part", _prefix(real), parent, True) as folder,
            locked(Path(folder)),
        ):
            yield Path(folder, "draft"), real
    except OSError as error:
        ours = error.filename is None or _prefix(real) in str(error.filename)
        if ours and not isinstance(error, BrokenPipeError):
            error.filename = str(path)
        raise


def remove_abandoned(path: Path) -> None:
    """Remove the drafts of runs that were killed. A live run locks its own before filling it."""
    real = Path(os.path.realpath(path))
    for draft in real.parent.glob(f"{glob.escape(_prefix(real))}????????.part/draft"):
        with suppress(BlockingIOError), locked(draft.parent, wait=False):
            shutil.rmtree(draft.parent, ignore_errors=True)


@contextmanager
def locked(folder: Path, *, wait: bool = True) -> Iterator[None]:
    """Take turns with other runs, where the system can lock a folder. Windows cannot."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            try:
                stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
                fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            except BlockingIOError:
                raise
            except OSError:
                pass  # nor can some network disks
        yield


def _prefix(real: Path) -> str:
    return f".{real.name[:40]}."


@contextmanager
def _unwinding() -> Iterator[None]:
    """A signal that would end the process on the spot raises instead, so that blocks clean up."""
    with ExitStack() as stack:
        for ending in _ENDINGS if threading.current_thread() is threading.main_thread() else ():
            if signal.getsignal(ending) == signal.SIG_DFL:
                signal.signal(ending, lambda number, _: sys.exit(128 + number))
                stack.callback(signal.signal, ending, signal.SIG_DFL)
        yield
