"""Text whose references are replaced by the names or descriptions that they stand for.

The commands read `Style` as they start, so the work itself lies in `rewriting.edits`.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from rcm_rules.core.document import Span
from rcm_rules.core.errors import RcmError


@dataclass(frozen=True)
class Style:
    min_score: float | None = None  # the least probability of an edit; by default the model's
    pronouns_only: bool = False
    annotate: bool = False  # "it [Halden]" in place of "Halden"

    def __post_init__(self) -> None:
        cut = self.min_score
        if cut is not None and not (isinstance(cut, int | float) and 0 <= cut <= 1):
            raise RcmError(f"the least score is a probability from 0 to 1, not {cut!r}")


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
