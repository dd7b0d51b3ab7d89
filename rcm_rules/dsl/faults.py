"""Diagnostics at places in rule files."""

from collections.abc import Iterable
from dataclasses import replace

from rcm_rules.core.errors import Diagnostic
from rcm_rules.dsl.syntax import Place, RuleFile

_LONGEST_EXCERPT = 400


def error(place: Place | None, code: str, message: str, hint: str | None = None) -> Diagnostic:
    path, line, column = place or (None, None, None)
    return Diagnostic(message, path, line, column, hint, code)


def warning(place: Place | None, code: str, message: str, hint: str | None = None) -> Diagnostic:
    return replace(error(place, code, message, hint), severity="warning")


def with_excerpts(faults: Iterable[Diagnostic], files: Iterable[RuleFile]) -> list[Diagnostic]:
    """The faults in reading order, each once and with its line."""
    lines = {file.path: file.text.split("\n") for file in files}
    quoted = []
    for fault in faults:
        text = lines.get(fault.path or "", [])
        if fault.line and fault.column and fault.line <= len(text):
            line = text[fault.line - 1]
            fault = replace(fault, excerpt=line if len(line) <= _LONGEST_EXCERPT else None)
        quoted.append(fault)
    return sorted(dict.fromkeys(quoted), key=lambda f: (f.path or "", f.line or 0, f.column or 0))
