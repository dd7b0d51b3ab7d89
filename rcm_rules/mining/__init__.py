"""Turning templates into rules that a labelled corpus shows to be reliable."""

from rcm_rules.mining.rule_file import Report, mine

__all__ = ["Report", "mine"]
