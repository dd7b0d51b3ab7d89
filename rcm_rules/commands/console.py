"""The terminal: results on stdout, notes and progress on stderr."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rcm_rules.core.progress import Progress, silent
from rcm_rules.core.terminal import printable

if TYPE_CHECKING:
    from rich.console import Console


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
