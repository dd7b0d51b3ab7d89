"""Choosing rules by name, by pattern or by file."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TypeVar

from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.dsl.syntax import AnyRule

R = TypeVar("R", bound=AnyRule)


def select(rules: Sequence[R], only: Sequence[str | Path]) -> list[R]:
    """All the rules if `only` is empty."""
    chosen: set[str] = set()
    for pattern in map(str, [only] if isinstance(only, str | Path) else only):
        found = {r.name for r in rules if fnmatchcase(r.name, pattern) or _is_in(r, Path(pattern))}
        if not found:
            hint = did_you_mean(pattern, (rule.name for rule in rules))
            raise RcmError(Diagnostic(f'no rule in force matches "{pattern}"', hint=hint))
        chosen |= found
    return [rule for rule in rules if rule.name in chosen or not only]


def _is_in(rule: AnyRule, file: Path) -> bool:
    if rule.place is None:
        return False
    own = Path(rule.place.path)
    return own.resolve() == file.resolve() if file.is_file() else own.name == str(file)
