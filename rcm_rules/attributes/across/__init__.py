"""Attributes across documents, where each of the two mentions is one document's entity."""

from rcm_rules.attributes.across import documents, entities, names, partners
from rcm_rules.attributes.across.registry import SUBJECT, works_across

__all__ = ["SUBJECT", "documents", "entities", "names", "partners", "works_across"]
