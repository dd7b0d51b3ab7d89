"""Attributes of mentions, pairs, relations and entities. Importing this fills the registry."""

from rcm_rules.attributes import entity, mention, pair, relation
from rcm_rules.attributes.registry import ATTRIBUTES, Attribute, Type

__all__ = ["ATTRIBUTES", "Attribute", "Type", "entity", "mention", "pair", "relation"]
