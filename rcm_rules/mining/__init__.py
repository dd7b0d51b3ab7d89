"""Turning templates into rules that a labelled corpus shows to be reliable."""

from rcm_rules.mining.run import Report, mine

__all__ = ["Report", "mine"]
