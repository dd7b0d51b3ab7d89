"""Text whose references are replaced by the names or descriptions that they stand for.

The commands read `Style` as they start, so the work itself lies in `rewriting.edits`.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from rcm_rules.core.document import Span
from rcm_rules.core.errors import RcmError

MIN_SCORE = 0.85


@dataclass(frozen=True)
class Style:
    min_score: float = MIN_SCORE  # the least probability at which a mention is replaced
    pronouns_only: bool = False
    annotate: bool = False  # "it [Halden]" in place of "Halden"

    def __post_init__(self) -> None:
        if not isinstance(self.min_score, int | float) or not 0 <= self.min_score <= 1:
            raise RcmError(f"the least score is a probability from 0 to 1, not {self.min_score!r}")


class Edit(NamedTuple):
    """Offsets count the original text."""

    start: int
    end: int
    text: str
    source: Span  # the mention whose words were taken
    score: float  # the calibrated probability that the two corefer

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"source": list(self.source)}


class Rewritten(NamedTuple):
    text: str
    edits: list[Edit]  # in text order, and never overlapping
