"""The share of short, unambiguous English texts that come out right, kind by kind.

python -m benchmarks.plain_english [FILE] [--model MODEL] [--wrong]
"""

import argparse
import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from benchmarks import runs
from rcm_rules import load
from rcm_rules.core.document import Mention
from rcm_rules.resolver import Resolver
from rcm_rules.result import Result
from rcm_rules.study.reliability import wilson

CASES = Path(__file__).with_name("plain_english.txt")
_MARK = re.compile(r"\{(\w)\|([^}]*)\}")


class Mark(NamedTuple):
    entity: str
    start: int
    end: int


class Case(NamedTuple):
    kind: str
    line: str
    text: str
    marks: list[Mark]


def read_cases(path: Path = CASES) -> Iterator[Case]:
    kind = ""
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("## "):
            kind = line[3:]
        elif line and not line.startswith("#"):
            marked = line.replace("\\n", "\n").replace("\\r", "\r")
            marks = []
            for number, found in enumerate(_MARK.finditer(marked)):
                start = found.start() - len("{a|}") * number
                marks.append(Mark(found[1], start, start + len(found[2])))
            yield Case(kind, line, _MARK.sub(r"\2", marked), marks)


def _mention_at(mentions: Sequence[Mention], mark: Mark) -> Mention | None:
    """Of the mentions whose head lies in the marked words or around them, the closest fit."""

    def fit(mention: Mention) -> float:
        shared = min(mark.end, mention.end) - max(mark.start, mention.start)
        return shared / (max(mark.end, mention.end) - min(mark.start, mention.start))

    def headed(start: int, end: int) -> bool:
        return (mark.start <= start and end <= mark.end) or (
            start <= mark.start and mark.end <= end
        )

    return max((m for m in mentions if m.head and headed(*m.head)), key=fit, default=None)


def is_right(case: Case, result: Result) -> bool:
    """Every marked phrase is a mention, and every two are together or apart as marked."""
    found = [_mention_at(result.mentions, mark) for mark in case.marks]
    entities = [result.chains.entity[mention.id] for mention in found if mention]
    return len(entities) == len(found) and all(
        (one.entity == other.entity) == (left == right)
        for (one, left), (other, right) in combinations(zip(case.marks, entities, strict=True), 2)
    )


def outcomes(cases: Sequence[Case], resolver: Resolver) -> list[bool]:
    return list(map(is_right, cases, resolver.pipe(case.text for case in cases)))


def _share(right: Sequence[bool]) -> str:
    low, high = wilson(sum(right) / len(right), len(right))
    return f"{runs.points(sum(right) / len(right))} ({runs.points(low)} to {runs.points(high)})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="?", type=Path, default=CASES)
    parser.add_argument("--model")
    parser.add_argument("--wrong", action="store_true", help="list the cases that fail")
    args = parser.parse_args()
    cases, resolver = list(read_cases(args.cases)), load(args.model)
    columns = [outcomes(cases, runs.without_rules(resolver)), outcomes(cases, resolver)]
    runs.heading("Kind", "Cases", "Without the rules", "With them")
    for kind in dict.fromkeys(case.kind for case in cases):
        rows = [i for i, case in enumerate(cases) if case.kind == kind]
        runs.row(kind, len(rows), *(sum(column[i] for i in rows) for column in columns))
    runs.row("All, in %", len(cases), *map(_share, columns))
    for case, right in zip(cases, columns[1], strict=True):
        if args.wrong and not right:
            print(case.line)


if __name__ == "__main__":
    main()
