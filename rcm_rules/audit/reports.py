"""An audit as the text of a file."""

import json

from rcm_rules.audit.auditing import Audit
from rcm_rules.audit.data import to_csv, to_dict
from rcm_rules.core.errors import RcmError

FORMATS = ("html", "json", "csv")


def render(audit: Audit, format: str) -> str:
    if format == "html":
        from rcm_rules.audit.page import page

        return page(audit)
    if format == "json":
        return json.dumps(to_dict(audit), ensure_ascii=False, indent=1) + "\n"
    if format == "csv":
        return to_csv(audit)
    raise RcmError(f"an audit is written as {', '.join(FORMATS)}, not {format}")
