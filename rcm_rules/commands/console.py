"""The terminal: results on stdout, notes and progress on stderr."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rcm_rules.progress import Progress, silent

if TYPE_CHECKING:
    from rich.console import Console

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """The text at the same length, without the characters that a terminal would obey."""
    return _CONTROL.sub(lambda found: " " if found[0] == "\r" else "\ufffd", text)


def console(*, stderr: bool = False) -> "Console":
    """A console that leaves `[the mayor]` and `:smile:` as they are."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """One bar for each step that is reported, shown only on a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich.progress import Progress as Bars
    from rich.progress import TaskID

    tasks: dict[str, TaskID] = {}
    with Bars(console=console(stderr=True), transient=True, redirect_stdout=False) as bars:

        def report(step: str, done: int, total: int | None) -> None:
            if step not in tasks:
                tasks[step] = bars.add_task(step)
            bars.update(tasks[step], completed=done, total=total)

        yield report
