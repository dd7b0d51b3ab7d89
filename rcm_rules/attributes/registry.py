"""The one list of what rules and learned features can see."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any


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
    # Whose relations it reads: a rule is tried on each of those in turn.
    joins: frozenset[str] = frozenset()
    after_first_pass: bool = False  # out of reach of heuristics and of first-pass features


ATTRIBUTES: dict[str, Attribute] = {}
