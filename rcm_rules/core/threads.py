"""Keeping NumPy to one thread. On matrices as small as ours, more only burn processor time."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

_pools = cache(ThreadpoolController)
_lock, _limit = Lock(), ExitStack()
_holders = 0


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit is the whole process's, so the caller's own comes back when the last one leaves."""
    global _holders
    with _lock:
        if not _holders:
            _limit.enter_context(_pools().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()
