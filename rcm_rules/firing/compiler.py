"""Conditions as graphs of column operations.

Equal conditions become one node. A leaf is computed once for a table and kept as one bit a row,
so a further rule costs only a few operations on bytes.
"""

from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from rcm_rules.attributes import ATTRIBUTES
from rcm_rules.attributes.membership import ENTITIES, any_mention
from rcm_rules.core.columns import run_starts
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.dsl.syntax import (
    AliasOf,
    And,
    Condition,
    Has,
    In,
    Name,
    Node,
    Not,
    Or,
    TokenTest,
    WordList,
)
from rcm_rules.firing.leaves import Leaf, alias_keys, column_of, equated, evaluate, names_in
from rcm_rules.tables.mentions import MentionTable
from rcm_rules.tables.pairs import PairTable
from rcm_rules.tables.relations import Join
from rcm_rules.tables.tokens import TokenTable, or_nothing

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
        return np.flatnonzero(self.holds(view))

    def holds(self, view: View) -> np.ndarray:
        """Whether it holds on each row."""
        return np.unpackbits(self._bits(view), count=len(view)).view(bool)

    def _bits(self, view: View) -> np.ndarray:
        if self.leaf is None:
            return self._combine([operand._bits(view) for operand in self.operands])
        if self not in view.memo:
            if self.owner:
                found = self.mentions(view.mentions).take(view.owners(self.owner))
            elif isinstance(view, Join) and not self.joins:
                found = self.holds(view.pairs).take(view.pair)
            elif isinstance(view, PairTable) and (entity := _entity_of(self.leaf)):
                own = evaluate(self.leaf, lambda _: view.mentions["pieces"], view.mentions)
                found = any_mention(view, entity, own)
            else:
                found = np.broadcast_to(evaluate(self.leaf, view.column, view.mentions), len(view))
            view.memo[self] = np.packbits(found)
        bits: np.ndarray = view.memo[self]
        return bits

    def mentions(self, table: MentionTable) -> np.ndarray:
        """For an operation with one owner or none, the mentions for which it holds."""
        if self not in table.memo:
            table.memo[self] = (
                _spread(evaluate(self.leaf, partial(column_of, table), table), len(table))
                if self.leaf is not None
                else self._combine([operand.mentions(table) for operand in self.operands])
            )
        column: np.ndarray = table.memo[self]
        return column

    def words(self, table: TokenTable) -> np.ndarray:
        """The words for which it holds. A test of `mention` fails on one that heads none."""
        if (column := table.memo.get(self)) is None:
            if self.leaf is None:
                column = self._combine([operand.words(table) for operand in self.operands])
            else:
                column = (
                    evaluate(self.leaf, table.column, table.mentions)
                    if self.owners != {"mention"}
                    else or_nothing(self.mentions(table.mentions), table.headed)
                )
            column = table.memo[self] = _spread(column, len(table))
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
        columns += [
            alias_keys(t.leaf, table) for t in self.conjuncts if isinstance(t.leaf, AliasOf)
        ]
        rows = np.column_stack([np.zeros(2 * len(table), int), *columns])
        return np.unique(rows, axis=0, return_inverse=True)[1].reshape(2, -1)

    def _combine(self, columns: list[np.ndarray]) -> np.ndarray:
        if self.kind == "not":
            return ~columns[0]
        return reduce(np.bitwise_and if self.kind == "and" else np.bitwise_or, columns)


class Compiler:
    """Compiles checked conditions under a rule set's tests and word lists."""

    def __init__(self, ruleset: RuleSet | None = None) -> None:
        self.ruleset = ruleset or RuleSet()
        self._compiled: dict[Condition, Operation] = {}
        self._steps: dict[int, tuple[Node, Operation]] = {}

    def of_step(self, step: TokenTest | WordList) -> Operation:
        """By identity, since a pattern asks often and a condition is slow to hash."""
        if id(step) not in self._steps:
            test = step.condition if isinstance(step, TokenTest) else In(Name("token.text"), step)
            self._steps[id(step)] = step, self(test)
        return self._steps[id(step)][1]

    def __call__(self, condition: Condition) -> Operation:
        if (operation := self._compiled.get(condition)) is None:
            operation = self._compiled[condition] = self._compile(condition)
        return operation

    def _compile(self, condition: Condition) -> Operation:
        match condition:
            case Name(name) if name in self.ruleset.tests:
                return self(self.ruleset.tests[name])
            case In(_, Name(name)) | Has(_, Name(name)):
                return self(replace(condition, words=self.ruleset.words[name]))
            case AliasOf(left, right, Name(name)):
                # The two lookups tell `always` which mentions are worth pairing.
                table = self.ruleset.words[name]
                return self(
                    And((In(left, table), In(right, table), replace(condition, words=table)))
                )
            case Not(operand):
                return _node("not", [self(operand)])
            case Or(operands):
                return _node("or", [self(operand) for operand in operands])
            case And(operands):
                flat = dict.fromkeys(c for operand in operands for c in self(operand).conjuncts)
                return _node("and", list(flat))
        read = [ATTRIBUTES[name] for name in names_in(condition)]
        joins = frozenset[str]().union(*(attribute.joins for attribute in read))
        owners = frozenset(attribute.owner for attribute in read) or frozenset({None})
        return Operation(
            "leaf", (), condition, owners, joins, any(a.among_candidates for a in read)
        )


def _spread(column: np.ndarray, size: int) -> np.ndarray:
    return column if column.ndim else np.full(size, column)


def _entity_of(leaf: Leaf) -> str | None:
    return leaf.mention.name if isinstance(leaf, Has) and leaf.mention.name in ENTITIES else None


def _node(kind: str, operands: list[Operation]) -> Operation:
    owners = frozenset[str | None]().union(*(operand.owners for operand in operands))
    joins = frozenset[str]().union(*(operand.joins for operand in operands))
    return Operation(
        kind, tuple(operands), None, owners, joins, any(o.among_candidates for o in operands)
    )
