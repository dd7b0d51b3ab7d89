"""Resolved documents as people and knowledge graphs want them."""

from rcm_rules.output.writing import VIEWS, write, write_folder

__all__ = ["VIEWS", "write", "write_folder"]
