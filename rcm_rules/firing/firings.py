"""Which rules fire on which pairs. Mining, rescoring, audits and explanations all read this."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rcm_rules.dsl.syntax import Rule
from rcm_rules.firing.compiler import Compiler
from rcm_rules.tables.pairs import PairTable


@dataclass(frozen=True)
class Firings:
    """A sparse matrix of pairs by rules, held as each rule's ascending rows."""

    rules: Sequence[Rule]
    rows: Sequence[np.ndarray]

    def __iter__(self) -> Iterator[tuple[Rule, np.ndarray]]:
        return zip(self.rules, self.rows, strict=True)

    def only(self, wanted: Callable[[Rule], bool]) -> "Firings":
        chosen = [(rule, rows) for rule, rows in self if wanted(rule)]
        return Firings([rule for rule, _ in chosen], [rows for _, rows in chosen])


def fire(rules: Iterable[Rule], compiler: Compiler, pairs: PairTable) -> Firings:
    listed = list(rules)
    return Firings(listed, [compiler(rule.when).pairs(pairs) for rule in listed])
