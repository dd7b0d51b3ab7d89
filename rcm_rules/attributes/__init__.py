"""Attributes of mentions, pairs, relations and entities. Importing this fills the registry."""

from rcm_rules.attributes import (
    across,
    centering,
    cues,
    entity,
    membership,
    mention,
    omission,
    pair,
    relation,
    stages,
    wording,
)
from rcm_rules.tables.registry import ATTRIBUTES, Attribute, Type

stages.offer_for_one_mention()

__all__ = [
    "ATTRIBUTES",
    "Attribute",
    "Type",
    "across",
    "centering",
    "cues",
    "entity",
    "membership",
    "mention",
    "omission",
    "pair",
    "relation",
    "wording",
]
