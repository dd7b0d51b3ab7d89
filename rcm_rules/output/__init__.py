"""Resolved documents as people and knowledge graphs want them."""

from rcm_rules.output.writing import VIEWS, write

__all__ = ["VIEWS", "write"]
