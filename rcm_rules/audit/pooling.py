"""The findings of all batches, taken together."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rcm_rules.audit.findings import Findings, RuleFindings
from rcm_rules.audit.measures import Conflict
from rcm_rules.audit.stages import StageFindings
from rcm_rules.core.columns import run_starts, running_total
from rcm_rules.core.document import Document
from rcm_rules.dsl.syntax import Rule, Template
from rcm_rules.scoring import Scores
from rcm_rules.study.decisions import RESULTS
from rcm_rules.study.judged import Sample, judged_reliability
from rcm_rules.study.passages import ChangedDecision, Passage
from rcm_rules.study.reliability import Reliability, Trials

MOST_LABELS = 40


class Cell(NamedTuple):
    fired: int
    reliability: Reliability


class Pooled:
    def __init__(self, batches: Sequence[tuple[Sequence[Document], Findings]]) -> None:
        self._parts = parts = [findings for _, findings in batches]
        self._starts = np.cumsum([0, *(len(documents) for documents, _ in batches)]).tolist()
        self.documents = [document for documents, _ in batches for document in documents]
        self.pairs = sum(part.pairs for part in parts)
        self.every = Trials.pooled([part.every for part in parts])
        self.fired = {name: sum(part.fired[name] for part in parts) for name in parts[0].fired}
        self.audited = list(parts[0].rules)
        self.matched = set().union(*(part.matched for part in parts))

    def of_stage(self, name: str) -> list[tuple[Sequence[Document], StageFindings]]:
        edges = zip(self._starts, self._starts[1:], self._parts, strict=False)
        return [(self.documents[start:end], part.stages[name]) for start, end, part in edges]

    def of_rule(self, name: str) -> list[RuleFindings]:
        return [part.rules[name] for part in self._parts]

    def reliability(self, rule: Rule, evidence: Sequence[Any]) -> Reliability:
        """Judged pairs are mostly the rules' own firings, so they tell nothing of a base rate."""
        if isinstance(evidence[0], Sample):
            return judged_reliability(rule, evidence)
        return Trials.pooled(evidence).reliability(rule, self.every)

    def scores(self, stage: int, without: str | None = None) -> Scores:
        """Stage 0 is the first pass, and 1 is under the rules."""
        counts = [
            part.rules[without].left_out.get(place, counts) if without else counts
            for part in self._parts
            for place, counts in enumerate(part.scores[stage])
        ]
        return Scores.from_counts((document.id for document in self.documents), counts)

    def examples(self, name: str, truth: int, count: int) -> list[Passage]:
        rows = self._joined([part.examples for part in self.of_rule(name)], 2)
        rows = rows[rows[:, 0] == truth]
        return [Passage.at(self.documents, row[2:]) for row in rows[np.argsort(rows[:, 1])[:count]]]

    def decisions(self, name: str, result: str | None, count: int | None) -> list[ChangedDecision]:
        rows = self._joined([part.decisions for part in self.of_rule(name)], 3)
        rows = rows if result is None else rows[rows[:, 0] == RESULTS.index(result)]
        turn = running_total(np.ones(len(rows), int), run_starts(rows[:, 3]))
        return [
            ChangedDecision(Passage.at(self.documents, row[3:]), RESULTS[row[0]], *_said(row[1:3]))
            for row in rows[np.argsort(turn, kind="stable")[:count]]
        ]

    def conflicts(self) -> Iterator[Conflict]:
        for names, by_truth in self._clashes.items():
            counts = Counter({truth: count for truth, (count, _) in by_truth.items()})
            yield Conflict(*names, counts.total(), counts[1], counts[0])

    def disputed(self, conflict: Conflict) -> dict[int, Passage]:
        by_truth = sorted(self._clashes[conflict[:2]].items(), reverse=True)
        return {truth: Passage.at(self.documents, place) for truth, (_, place) in by_truth}

    @cached_property
    def relations(self) -> dict[str, tuple[str, str]]:
        """Each label with an example of its two arguments, the commonest first."""
        stated: Counter[str] = Counter()
        examples: dict[str, tuple[str, str]] = {}
        for part in self._parts:
            for label, found in part.relations.items():
                stated[label] += found.stated
                examples.setdefault(label, found.example)
        return {label: examples[label] for label in sorted(stated, key=lambda x: (-stated[x], x))}

    def grid(self, templates: Sequence[Template]) -> dict[str, dict[str, dict[str, Cell]]]:
        """By label, role and template, for the commonest labels on which any fires."""
        cells = defaultdict(list)
        for part in self._parts:
            for label, found in part.relations.items():
                for (name, role), cell in found.cells.items():
                    cells[label, role, name].append(cell)
        firing = {label for label, _, _ in cells}
        common = [label for label in self.relations if label in firing][:MOST_LABELS]
        rules = {t.name: Rule(t.name, t.when, t.verdict) for t in templates}
        grid: dict[str, dict[str, dict[str, Cell]]] = {}
        for (label, role, name), parts in sorted(cells.items(), key=lambda item: item[0]):
            if label in common:
                fired, evidence = zip(*parts, strict=True)
                pooled = Cell(sum(fired), self.reliability(rules[name], evidence))
                grid.setdefault(label, {}).setdefault(role, {})[name] = pooled
        return grid

    @cached_property
    def _clashes(self) -> dict[tuple[str, str], dict[int, tuple[int, list[int]]]]:
        """By two rules and a truth: the number of pairs, and the place of the first."""
        names = list(self.fired)
        found: dict[tuple[str, str], dict[int, tuple[int, list[int]]]] = defaultdict(dict)
        rows = self._joined([part.clashes for part in self._parts], 4)
        for aye, no, truth, count, *place in rows.tolist():
            earlier, first = found[names[aye], names[no]].get(truth, (0, place))
            found[names[aye], names[no]][truth] = earlier + count, first
        return dict(sorted(found.items()))

    def _joined(self, tables: Sequence[np.ndarray], column: int) -> np.ndarray:
        """The batches' tables as one. The `column` of documents then counts through the corpus."""
        rows = np.vstack(tables)
        rows[:, column] += np.repeat(self._starts[:-1], list(map(len, tables)))
        return rows


def _said(truths: np.ndarray) -> list[bool | None]:
    return [None if truth < 0 else bool(truth) for truth in truths.tolist()]
