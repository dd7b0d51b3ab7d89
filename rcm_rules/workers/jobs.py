"""What is asked of a worker for one shard, and what comes back."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from rcm_rules.engine.engine import Engine
    from rcm_rules.workers.tasks import Shard, Task

Sequel = Callable[["Engine", "Shard", Any], Any]
"""Makes something small of a task's value, under the rules. Its `repr` tells it from any other."""


class Answer(NamedTuple):
    """A job's value, as it is or packed for the disk, or why there is none."""

    value: Any = None
    packed: bytes | None = None
    error: Exception | None = None
    halfway: bytes | None = None  # the task's own value, if a sequel followed and it is to be kept

    def unpacked(self) -> Any:
        from rcm_rules.workers import packing

        if self.error:
            raise self.error
        return packing.loads(self.packed) if self.value is None and self.packed else self.value


class Job(NamedTuple):
    task: "Task[Any]"
    shard: "Shard"
    sequel: Sequel | None = None
    halfway: bytes | None = None  # the task's value from an earlier run
    keep: bool = False

    def answer(self, engine: "Engine", for_task: "Callable[[], Engine] | None" = None) -> Answer:
        """`for_task` gives another engine for the task than for its sequel."""
        if self.halfway:
            value = Answer(packed=self.halfway).unpacked()
        else:
            value = self.task(for_task() if for_task else engine, self.shard)
        halfway = None
        if self.sequel:
            halfway = packed(value) if self.keep and not self.halfway else None
            value = self.sequel(engine, self.shard, value)
        return Answer(value, packed(value) if self.keep else None, None, halfway)


def packed(value: Any) -> bytes | None:
    from rcm_rules.workers import packing

    try:
        return packing.dumps(value)
    except (TypeError, RecursionError):  # a caller's own objects may ride in `extra`
        return None
