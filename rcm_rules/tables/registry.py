"""The one list of what rules and learned features can see."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any, TypeVar


class Type(Enum):
    BOOLEAN = "boolean"
    NUMBER = "number"
    STRING = "string"
    MENTION = "mention"  # the left side of `has`
    RELATION = "relation"  # the left side of `is`


@dataclass(frozen=True)
class Attribute:
    name: str  # as written in a rule: "anaphor.partner.head", "same_relation"
    type: Type
    doc: str
    compute: Callable[[Any], Any]
    group: str  # the heading it stands under in the reference
    owner: str | None = None  # "antecedent", "anaphor.partner" ... for an attribute of one mention
    values: tuple[str, ...] = ()  # all that a string can be, if that is a closed set
    lower_case: bool = False  # a string that never holds a capital
    steps: tuple[float, ...] = ()  # the thresholds at which features and the miner cut a number
    # Whose relations it reads: a rule is tried on each of those in turn.
    joins: frozenset[str] = frozenset()
    among_candidates: bool = False  # it compares or scores candidates, so other pairs lack it
    after_first_pass: bool = False  # out of reach of heuristics and of first-pass features
    subject: str = "pair"  # or "mention" or "token", for the rules that come before pairs
    learned: bool = True  # first-pass models and the miner may use it


ATTRIBUTES: dict[str, Attribute] = {}

Compute = TypeVar("Compute", bound=Callable[..., Any])


def register(attribute: Attribute) -> None:
    if ATTRIBUTES.setdefault(attribute.name, attribute) is not attribute:
        raise ValueError(f"two attributes are named {attribute.name}")


def registrar(group: str, **shared: Any) -> Callable[..., Callable[[Compute], Compute]]:
    """A decorator that registers a function under its own name, documented by its docstring."""

    def attribute(
        type: Type = Type.BOOLEAN, name: str | None = None, **options: Any
    ) -> Callable[[Compute], Compute]:
        def add(compute: Compute) -> Compute:
            doc = " ".join((compute.__doc__ or "").split())
            settings = shared | options
            register(Attribute(name or compute.__name__, type, doc, compute, group, **settings))
            return compute

        return add

    return attribute
