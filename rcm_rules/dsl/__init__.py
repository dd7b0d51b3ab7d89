"""The rule language: parsing, checking, layering and formatting of .rcm files."""
