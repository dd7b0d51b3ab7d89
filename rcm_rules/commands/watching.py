"""Running a command again whenever one of its rule files is saved."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn, TypeVar

from rcm_rules.commands.console import note
from rcm_rules.core import guard
from rcm_rules.core.errors import RcmError

T = TypeVar("T")
_PAUSE = 0.1  # seconds between looks


def watch(load: Callable[[], T], report: Callable[[T], object], folders: list[Path]) -> NoReturn:
    """Watch the files that `load` reads, and the folders of rules. Only Ctrl-C ends this."""
    succeeded = False
    while True:
        loaded = None
        # Each is stamped before it is read, so that a save during the run is not missed.
        stamps = {folder: _stamp(folder) for folder in folders}
        try:
            with guard.noting(partial(_note, stamps)):
                loaded = load()
            report(loaded)
        except RcmError as fault:
            if loaded is not None and not succeeded:
                raise  # no edit of the rules is likely to mend it
            note(str(fault))
        else:
            succeeded = True
        note("waiting for a rule file to be saved; Ctrl-C stops")
        while all(_stamp(path) == stamp for path, stamp in stamps.items()):
            time.sleep(_PAUSE)
        time.sleep(_PAUSE / 2)  # an editor may save in several steps


def _note(stamps: dict[Path, object], path: Path) -> None:
    stamps.setdefault(path, _stamp(path))


def _stamp(path: Path) -> object:
    with suppress(OSError):
        if path.is_dir():
            return sorted(path.rglob("*.rcm"))
        facts = path.stat()
        return facts.st_mtime_ns, facts.st_size
    return None
