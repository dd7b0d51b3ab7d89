"""The audit of mention rules, relation rules and group rules: how often the key agrees."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rcm_rules.core.document import Document
from rcm_rules.dsl import syntax as s
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.dsl.sentences import sentence
from rcm_rules.study.agreement import Act
from rcm_rules.study.passages import Passage
from rcm_rules.study.reliability import Reliability, effective_size, wilson

KEPT = 10  # example firings of each sort
SORTS = {"right": True, "wrong": False, "unknown": None}
Unpaired = s.StageRule | s.GroupRule


class StageFindings(NamedTuple):
    """Of one rule in one batch."""

    fired: int
    documents: np.ndarray  # a row of how often the key agrees, and one of how often it judges
    examples: list[Act]


def unpaired(ruleset: RuleSet, *, stock: bool = True) -> list[Unpaired]:
    """The language's many relation patterns are the `stock`."""
    rules: list[Unpaired] = [*ruleset.stage_rules, *ruleset.group_rules.values()]
    return [rule for rule in rules if stock or rule.name not in ruleset.stock]


def stage_findings(
    acts: Iterable[Act], names: Sequence[str], documents: int
) -> dict[str, StageFindings]:
    by_rule: dict[str, list[Act]] = {name: [] for name in names}
    for act in acts:
        by_rule.get(act.rule, []).append(act)
    found = {}
    for name, own in by_rule.items():
        counts = np.zeros((2, documents))
        for act in own:
            counts[:, act.document] += bool(act.agrees), act.agrees is not None
        sorts = ([act for act in own if act.agrees is truth] for truth in SORTS.values())
        spread = [act for sort in sorts for act in sort[:: len(sort) // KEPT + 1]]
        found[name] = StageFindings(len(own), counts[:, counts[1] > 0], spread)
    return found


@dataclass(frozen=True)
class MeasuredStage:
    """One such rule on one corpus."""

    rule: Unpaired
    meaning: str
    source: str
    fired: int
    reliability: Reliability
    examples: dict[str, list[Passage]]  # by one of SORTS

    @classmethod
    def of(
        cls,
        rule: Unpaired,
        ruleset: RuleSet,
        batches: Sequence[tuple[Sequence[Document], StageFindings]],
    ) -> "MeasuredStage":
        right, judged = np.hstack([found.documents for _, found in batches])
        reliability = Reliability(0, 0, 0)
        if total := judged.sum():
            interval = wilson(float(right.sum() / total), effective_size(right, judged))
            reliability = Reliability(int(right.sum()), int(total), len(judged), *interval)
        each = [[(act, documents) for act in found.examples] for documents, found in batches]
        turns = [item for turn in zip_longest(*each) for item in turn if item]
        examples = {
            sort: [_passage(rule, act, its) for act, its in turns if act.agrees is truth][:KEPT]
            for sort, truth in SORTS.items()
        }
        own = rule.place and ruleset.layer[rule.name]
        source = Path(rule.place.path).name if own and rule.place else "the model"
        fired = sum(found.fired for _, found in batches)
        return cls(rule, sentence(rule, ruleset), source, fired, reliability, examples)

    @property
    def name(self) -> str:
        return self.rule.name

    @property
    def kind(self) -> str:
        return s.keyword(self.rule)

    def to_row(self) -> dict[str, Any]:
        """With the names that a pair rule's figures have."""
        found = self.reliability
        shares = [
            round(x, 6) if found.applicable else None
            for x in (found.value or 0, found.low, found.high)
        ]
        return {
            **{
                "name": self.name,
                "source": self.source,
                "meaning": self.meaning,
                "verdict": self.kind,
            },
            **{"fired": self.fired, "applicable": found.applicable, "correct": found.correct},
            "documents": found.documents,
            **dict(zip(("reliability", "low", "high"), shares, strict=True)),
        }

    def to_dict(self) -> dict[str, Any]:
        shown = {
            sort: [passage.to_dict() for passage in its] for sort, its in self.examples.items()
        }
        return self.to_row() | {"examples": shown}


def _passage(rule: Unpaired, act: Act, documents: Sequence[Document]) -> Passage:
    roles = ["arg1", "arg2"] if isinstance(rule, s.RelationRule) else ["mention"]
    roles += [f"member{number}" for number in range(1, len(act.spans))]
    return Passage(documents[act.document], dict(zip(roles, act.spans, strict=False)))
