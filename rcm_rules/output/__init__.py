"""Resolved documents as people and knowledge graphs want them."""

from rcm_rules.output.writing import VIEWS, write, write_folder, write_triples

__all__ = ["VIEWS", "write", "write_folder", "write_triples"]
