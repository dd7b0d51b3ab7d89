"""What an explanation holds. Scores run from 0 to 1, and evidence adds to their log-odds."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from rcm_rules.workbench.tracing import Values

Fate = Literal["linked", "joined", "banned", "not_candidate", "below_threshold", "outdone"]


@dataclass(frozen=True)
class Phrase:
    """A mention. An omitted subject has the kind "zero", and the span of its predicate."""

    id: str
    start: int
    end: int
    text: str
    kind: str

    @property
    def words(self) -> str:
        return "∅ " * (self.kind == "zero") + " ".join(self.text.split())


@dataclass(frozen=True)
class Firing:
    rule: str
    verdict: str
    heuristic: bool
    weight: float | None  # None for `always` and `never`
    place: str | None
    values: Values


@dataclass(frozen=True)
class Miss:
    """A rule that was asked about and did not fire."""

    rule: str
    reason: str
    test: str | None  # the first that failed, if that is the reason
    within: tuple[str, ...]
    values: Values


@dataclass(frozen=True)
class StageNote:
    """What a mention rule or a relation rule did to a mention, or why it did nothing."""

    rule: str
    fired: bool
    reason: str
    values: Values


@dataclass(frozen=True)
class Pair:
    antecedent: Phrase
    candidate: bool  # if not, nothing scored it
    fate: Fate
    reason: str
    first_pass_score: float | None
    score: float | None
    first_pass_log_odds: float | None
    log_odds: float | None
    fired: tuple[Firing, ...]
    missed: tuple[Miss, ...]

    @property
    def together(self) -> bool:
        return self.fate in ("linked", "joined")


@dataclass(frozen=True)
class Explanation:
    document: str
    mention: Phrase
    context: str
    antecedent: Phrase | None
    entity: str | None  # its id in the output
    entity_mentions: tuple[Phrase, ...]
    threshold: float
    candidates: int  # how many it had, of which `pairs` may show only some
    pairs: tuple[Pair, ...]
    notes: tuple[StageNote, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The object that `rcm explain --json` writes as a line."""
        return asdict(self)

    def __str__(self) -> str:
        from rcm_rules.workbench.rendering import plain

        return plain(self)
