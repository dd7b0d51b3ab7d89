"""Mentions as brackets on tokens, which CoNLL-2012 and CorefUD share."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from rcm_rules.formats.source import Source
from rcm_rules.formats.words import Placed


@dataclass(slots=True)
class Bracket:
    label: str  # what the closing bracket repeats
    first: int
    line: int
    fields: list[str] = field(default_factory=list)
    last: int = -1  # until it is closed


class Matcher:
    """Pairs brackets, with a stack for each label since a chain can nest in itself."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._open: dict[str, list[Bracket]] = defaultdict(list)
        self._all: list[Bracket] = []

    def open(self, bracket: Bracket) -> None:
        if bracket.last < 0:
            self._open[bracket.label].append(bracket)
        self._all.append(bracket)

    def close(self, label: str, position: int, line: int) -> None:
        if not self._open[label]:
            raise self._source.fault(f'"{label})" closes a mention that was never opened', line)
        self._open[label].pop().last = position

    def finish(self) -> list[Bracket]:
        """Every bracket, in the order of opening."""
        if unclosed := [bracket for stack in self._open.values() for bracket in stack]:
            first = min(unclosed, key=lambda bracket: bracket.line)
            raise self._source.fault(f'the mention "({first.label}" is never closed', first.line)
        return self._all


def nested(placed: Iterable[Placed], losses: Counter[str]) -> list[Placed]:
    """Without the mentions that cross one of their own entity: brackets would pair wrongly."""
    ends: dict[int, list[int]] = defaultdict(list)
    kept = []
    for item in placed:
        stack = ends[item.entity]
        while stack and stack[-1] < item.first:
            stack.pop()
        if stack and stack[-1] < item.last:
            losses["mentions that cross another of their entity"] += 1
        else:
            stack.append(item.last)
            kept.append(item)
    return kept


def cells(spans: Iterable[tuple[int, int, str, str]]) -> dict[int, list[str]]:
    """Each token's brackets in CorefUD's order, from (first, last, opening, closing) labels."""
    opens: dict[int, list[str]] = defaultdict(list)
    closes: dict[int, list[str]] = defaultdict(list)
    singles: dict[int, list[str]] = defaultdict(list)
    for first, last, opening, closing in sorted(spans, key=lambda span: (span[0], -span[1])):
        if first == last:
            singles[first].append(f"({opening})")
        else:
            opens[first].append(f"({opening}")
            closes[last].insert(0, f"{closing})")
    return {
        i: closes[i] + opens[i] + singles[i] if opens[i] else singles[i] + closes[i]
        for i in {*opens, *closes, *singles}
    }
