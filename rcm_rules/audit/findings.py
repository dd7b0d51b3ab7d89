"""What an audit finds in one batch. It is small, so a worker can send it and a cache keep it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rcm_rules.audit.grid import RelationFindings, relation_findings
from rcm_rules.audit.stages import StageFindings, stage_findings
from rcm_rules.audit.tally import TRUTHS, Votes
from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.engine import Engine
from rcm_rules.study.agreement import acts
from rcm_rules.study.corpus import Batch
from rcm_rules.study.decisions import changed, judge
from rcm_rules.study.judged import JudgedStudy, Sample, random_keys
from rcm_rules.study.judgments import JudgedPair, Judgments
from rcm_rules.study.passages import places, places_of_firings
from rcm_rules.study.reliability import Trials
from rcm_rules.study.relinking import Relinker
from rcm_rules.study.study import Study

KEPT = 20  # example firings of each sort
DocumentCounts = list[Any]  # the scorer's


class RuleFindings(NamedTuple):
    overlap: int
    conflict: int
    evidence: Trials | Sample
    examples: np.ndarray  # rows of a truth, a random key and a place
    decisions: np.ndarray  # rows of a result, the truth of the old link and of the new, and a place
    left_out: dict[int, DocumentCounts]  # for the documents that are resolved otherwise without it


class Findings(NamedTuple):
    """A place is a row of `passages.places`."""

    pairs: int
    every: Trials
    fired: dict[str, int]  # by rule in force
    rules: dict[str, RuleFindings]
    clashes: np.ndarray  # as in `Votes.clashes`, with the first pair's place
    scores: list[list[DocumentCounts]]  # of the first pass and under the rules, given whole chains
    relations: dict[str, RelationFindings]
    matched: set[JudgedPair]
    stages: dict[str, StageFindings]


@dataclass(frozen=True)
class Inquiry:
    """What is to be found out."""

    rules: tuple[str, ...]
    judgments: Judgments | None = None
    thorough: bool = False  # also the score without each rule, and the templates by relation
    stages: tuple[str, ...] = ()  # the mention, relation and group rules

    def __call__(self, engine: Engine, batch: Batch) -> Findings:
        if self.judgments is None:
            return self.of(Study(engine, [batch]))
        return self.of(JudgedStudy(engine, [batch], self.judgments))

    def of(self, study: Study) -> Findings:
        """The study has one batch."""
        examiner = _Examiner(study, self.thorough)
        outcome, judged = examiner.outcome, isinstance(study, JudgedStudy)
        clashes = examiner.votes.clashes(study.truth)
        return Findings(
            len(study),
            study.every,
            {rule.name: len(rows) for rule, rows in outcome.firings},
            {r.name: examiner.rule(r, rows) for r, rows in outcome.firings if r.name in self.rules},
            np.hstack([clashes[:, :4], places_of_firings(outcome.pairs, clashes[:, 4])]),
            [] if judged else examiner.scores(),
            relation_findings(study, examiner.evidence) if self.thorough else {},
            study.matched if isinstance(study, JudgedStudy) else set(),
            stage_findings(
                acts(study.engine, outcome, examiner.batch.key) if self.stages else (),
                self.stages,
                len(study.documents),
            ),
        )


class _Examiner:
    def __init__(self, study: Study, thorough: bool) -> None:
        [self.batch], [self.table] = study.batches, study.tables
        self.study, [self.outcome] = study, study.decide()
        self.votes = Votes(self.outcome.firings, len(study))
        self.evidence = study.sample if isinstance(study, JudgedStudy) else study.trials
        self._relinker = Relinker(study.engine, self.batch.scored, self.outcome)
        self._draws = (random_keys(self.outcome.pairs) >> np.uint64(1)).astype(np.int64)
        self._leaves_out = thorough and not isinstance(study, JudgedStudy)

    def scores(self) -> list[list[DocumentCounts]]:
        entities = self.outcome.pairs.first_pass.entity, self.outcome.links.entity
        return [self.batch.key.counts(self.table, entity) for entity in entities]

    def rule(self, rule: Rule, rows: np.ndarray) -> RuleFindings:
        without = self._relinker.without(rule)
        moved = changed(without, self.outcome.links)
        results = judge(self.study, 0, moved)
        where = places(self.table, dict(zip(("anaphor", "before", "after"), moved.T, strict=True)))
        return RuleFindings(
            int(self.votes.shared[rows].sum()),
            int(self.votes.contested[rows].sum()),
            self.evidence(rows),
            self._examples(rule, rows),
            np.hstack([results, where]),
            self._left_out(without.entity) if self._leaves_out else {},
        )

    def _examples(self, rule: Rule, rows: np.ndarray) -> np.ndarray:
        truth, drawn = self.study.truth[rows], []
        for sort in (rows[truth == word] for word in TRUTHS):
            few = len(sort) <= KEPT
            drawn.append(sort if few else sort[np.argpartition(self._draws[sort], KEPT)[:KEPT]])
        rows, operation = np.concatenate(drawn), self.study.engine.compiler(rule.when)
        where = places_of_firings(self.outcome.pairs, rows, operation)
        return np.column_stack([self.study.truth[rows], self._draws[rows], where])

    def _left_out(self, entity: np.ndarray) -> dict[int, DocumentCounts]:
        return self.batch.key.recounted(self.table, entity, self.outcome.links.entity)
