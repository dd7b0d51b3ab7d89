"""Readers and writers. `read` and `write` stream; `FORMATS` names what they know."""

from rcm_rules.formats.reading import read
from rcm_rules.formats.table import FORMATS
from rcm_rules.formats.writing import convert, write

__all__ = ["FORMATS", "convert", "read", "write"]
