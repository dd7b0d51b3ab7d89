"""How long work reports its progress, since the library never prints."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with the step's name, the units done, and their total if it is known."""


def silent(step: str, done: int, total: int | None) -> None:
    """Report to no one."""
