"""Attributes of mentions, pairs, relations and entities. Importing this fills the registry."""

from rcm_rules.attributes import centering, cues, entity, mention, omission, pair, relation
from rcm_rules.tables.registry import ATTRIBUTES, Attribute, Type

__all__ = [
    "ATTRIBUTES",
    "Attribute",
    "Type",
    "centering",
    "cues",
    "entity",
    "mention",
    "omission",
    "pair",
    "relation",
]
