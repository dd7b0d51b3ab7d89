"""Reporting once a fault that document after document has, as in a file of another format."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, islice

from rcm_rules.core.errors import RcmError
from rcm_rules.formats.source import Result

_FEW = 3


def without_repeats(results: Iterable[Result]) -> Iterator[Result]:
    """More than a few equal faults in a row come as the first, which says how far they go."""
    for said, run in groupby(_to_the_end(results), _said):
        if not said:
            yield from run
            continue
        faults: Iterator[RcmError] = (result for result in run if isinstance(result, RcmError))
        few, count, last = list(islice(faults, _FEW)), _FEW, None
        for fault in faults:
            count, last = count + 1, fault.diagnostics[0].line
        if count == _FEW:
            yield from few
        else:
            first, *others = few[0].diagnostics
            message = f"{first.message} ({count:,} documents in a row, to line {last})"
            yield RcmError(replace(first, message=message), *others)


def _to_the_end(results: Iterable[Result]) -> Iterator[Result]:
    try:
        yield from results
    except RcmError as error:
        yield error


def _said(result: Result) -> list[str]:
    return [fault.message for fault in result.diagnostics] if isinstance(result, RcmError) else []
