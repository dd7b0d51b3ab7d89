"""Attributes of mentions, pairs, relations and entities. Importing this fills the registry."""

from rcm_rules.attributes.registry import ATTRIBUTES, Attribute, Type

__all__ = ["ATTRIBUTES", "Attribute", "Type"]
