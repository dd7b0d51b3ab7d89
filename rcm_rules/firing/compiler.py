"""Conditions as graphs of column operations.

Equal conditions become one node, whose column is computed once for a table. A conjunction
narrows a list of rows, and rules that begin alike share that work.
"""

from dataclasses import dataclass, replace

import numpy as np

from rcm_rules.attributes import ATTRIBUTES
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.dsl.syntax import And, Condition, Has, In, Name, Not, Or, WordList
from rcm_rules.firing.leaves import Leaf, equated, evaluate, names_in
from rcm_rules.pairs.columns import ranges, run_starts
from rcm_rules.pairs.mentions import MentionTable
from rcm_rules.pairs.relations import Join
from rcm_rules.pairs.table import PairTable

View = PairTable | Join


@dataclass(frozen=True, eq=False)
class Operation:
    kind: str  # leaf, not, and, or
    operands: tuple["Operation", ...]
    leaf: Leaf | None
    owners: frozenset[str | None]  # whose attributes it reads; None for those of a pair
    joins: frozenset[str]
    among_candidates: bool

    @property
    def owner(self) -> str | None:
        """The one mention that it is about, if it is about only one."""
        return next(iter(self.owners)) if len(self.owners) == 1 else None

    @property
    def conjuncts(self) -> tuple["Operation", ...]:
        return self.operands if self.kind == "and" else (self,)

    def pairs(self, table: PairTable) -> np.ndarray:
        """The pairs for which it holds, under at least one choice of relations."""
        if not self.joins:
            return self.rows(table)
        join = table.join(self.joins)
        found = join.pair[self.rows(join)]
        return found[run_starts(found)]

    def rows(self, view: View) -> np.ndarray:
        conjuncts = self.conjuncts
        if conjuncts[:1] not in view.memo:
            view.memo[conjuncts[:1]] = conjuncts[0]._first_rows(view)
        rows: np.ndarray = view.memo[conjuncts[:1]]
        for length, conjunct in enumerate(conjuncts[1:], 2):
            if conjuncts[:length] not in view.memo:
                view.memo[conjuncts[:length]] = rows[conjunct.holds(view, rows)]
            rows = view.memo[conjuncts[:length]]
        return rows

    def _first_rows(self, view: View) -> np.ndarray:
        if self.owner == "anaphor" and isinstance(view, PairTable):
            chosen = np.flatnonzero(self.mentions(view.mentions))
            return ranges(view.edges[chosen], view.edges[chosen + 1] - view.edges[chosen])
        return np.flatnonzero(self.holds(view))

    def holds(self, view: View, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Whether it holds on each of the rows."""
        if self.owner:
            return self.mentions(view.mentions)[view.owners(self.owner)[rows]]
        if isinstance(view, Join) and not self.joins:
            return self.holds(view.pairs, view.pair[rows])
        if self.leaf is None:
            return self._combine([operand.holds(view, rows) for operand in self.operands])
        if self not in view.memo:
            found = evaluate(self.leaf, view.column, view.mentions)
            view.memo[self] = np.broadcast_to(found, len(view))
        column: np.ndarray = view.memo[self]
        return column[rows]

    def mentions(self, table: MentionTable) -> np.ndarray:
        """For an operation with one owner, the mentions for which it holds."""
        if self not in table.memo:
            table.memo[self] = (
                evaluate(self.leaf, lambda name: table.derive(ATTRIBUTES[name].compute), table)
                if self.leaf is not None
                else self._combine([operand.mentions(table) for operand in self.operands])
            )
        column: np.ndarray = table.memo[self]
        return column

    def eligible(self, table: MentionTable, side: str) -> np.ndarray:
        """The mentions that pass the tests about one side alone."""
        tests = [test.mentions(table) for test in self.conjuncts if test.owner == side]
        return np.logical_and.reduce([np.ones(len(table), bool), *tests])

    def keys(self, table: MentionTable) -> np.ndarray:
        """Each mention's key as an antecedent, and as an anaphor. It holds only where two match."""
        equal = [names for test in self.conjuncts if test.leaf and (names := equated(test.leaf))]
        columns = [
            np.concatenate([table.derive(ATTRIBUTES[name].compute) for name in names])
            for names in equal
        ]
        rows = np.column_stack([np.zeros(2 * len(table), int), *columns])
        return np.unique(rows, axis=0, return_inverse=True)[1].reshape(2, -1)

    def _combine(self, columns: list[np.ndarray]) -> np.ndarray:
        if self.kind == "not":
            return ~columns[0]
        return (np.logical_and if self.kind == "and" else np.logical_or).reduce(columns)


class Compiler:
    """Compiles checked conditions under a rule set's tests and word lists."""

    def __init__(self, ruleset: RuleSet | None = None) -> None:
        self.ruleset = ruleset or RuleSet()
        self._compiled: dict[Condition, Operation] = {}

    def __call__(self, condition: Condition) -> Operation:
        if (operation := self._compiled.get(condition)) is None:
            operation = self._compiled[condition] = self._compile(condition)
        return operation

    def _compile(self, condition: Condition) -> Operation:
        match condition:
            case Name(name) if name in self.ruleset.tests:
                return self(self.ruleset.tests[name])
            case In(_, Name(name)) | Has(_, Name(name)):
                return self(replace(condition, words=WordList(self.ruleset.words[name])))
            case Not(operand):
                return _node("not", [self(operand)])
            case Or(operands):
                return _node("or", [self(operand) for operand in operands])
            case And(operands):
                flat = dict.fromkeys(c for operand in operands for c in self(operand).conjuncts)
                # The anaphor's tests select whole runs of rows, so they go first.
                return _node("and", sorted(flat, key=lambda c: c.owner != "anaphor"))
        read = [ATTRIBUTES[name] for name in names_in(condition)]
        joins = frozenset[str]().union(*(attribute.joins for attribute in read))
        owners = frozenset(attribute.owner for attribute in read) or frozenset({None})
        return Operation(
            "leaf", (), condition, owners, joins, any(a.among_candidates for a in read)
        )


def _node(kind: str, operands: list[Operation]) -> Operation:
    owners = frozenset[str | None]().union(*(operand.owners for operand in operands))
    joins = frozenset[str]().union(*(operand.joins for operand in operands))
    return Operation(
        kind, tuple(operands), None, owners, joins, any(o.among_candidates for o in operands)
    )
