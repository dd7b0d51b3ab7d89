"""Measuring rules on a corpus, and comparing two rule files."""

from rcm_rules.audit.auditing import Audit, audit
from rcm_rules.audit.difference import Difference, diff
from rcm_rules.audit.reports import FORMATS, render

__all__ = ["FORMATS", "Audit", "Difference", "audit", "diff", "render"]
