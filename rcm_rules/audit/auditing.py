"""Measuring each rule on a corpus, from the very firings that resolve it."""

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from operator import add
from pathlib import Path

import numpy as np

from rcm_rules.audit.ablation import scores_without
from rcm_rules.audit.measures import Conflict, Drift, Measured, RuleExamples
from rcm_rules.audit.tally import Tally
from rcm_rules.core.document import Record
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.progress import Progress, silent
from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.engine import HasEngine
from rcm_rules.scoring import Interval, Scores, paired_bootstrap
from rcm_rules.study.cache import Cache
from rcm_rules.study.corpus import engine_of, gather, lack_of_labels, listed
from rcm_rules.study.judged import JudgedStudy, study_of
from rcm_rules.study.judgments import Judgments
from rcm_rules.study.passages import Passage
from rcm_rules.study.provenance import mined_here
from rcm_rules.study.reliability import Reliability
from rcm_rules.study.selection import select
from rcm_rules.study.study import Study

RESAMPLES = 2000


class Audit:
    """`rules` holds the figures by name. What costs more is worked out when it is asked for."""

    def __init__(self, study: Study, name: str, only: Sequence[str | Path] = ()) -> None:
        self.study, self.name, engine = study, name, study.engine
        self.judged = isinstance(study, JudgedStudy)
        self.labelled = bool((study.truth >= 0).any())
        self.warnings = list(mined_here(engine, study.documents)) if self.labelled else []
        self.other: Audit | None = None
        self.left_out: dict[str, Interval] = {}
        self._outcomes = study.decide()
        firings = study.together([outcome.firings for outcome in self._outcomes])
        self._rows = {rule.name: rows for rule, rows in firings}
        truths = np.split(study.truth, study.offsets[1:-1])
        each = zip(study.batches, self._outcomes, truths, strict=True)
        self._tally = reduce(add, (Tally.of(engine, b.scored, o, truth) for b, o, truth in each))
        wanted = {rule.name for rule in select(firings.rules, only)}
        self.rules = {
            rule.name: self._measured(place, rule)
            for place, rule in enumerate(firings.rules)
            if rule.name in wanted
        }

    @property
    def documents(self) -> int:
        return len(self.study.documents)

    @property
    def pairs(self) -> int:
        return len(self.study)

    @cached_property
    def conflicts(self) -> list[Conflict]:
        """The largest first."""
        names, clashes = list(self._rows), self._tally.clashes
        found = [
            Conflict(names[i], names[j], int(clashes[i, j].sum()), *clashes[i, j, 1::-1].tolist())
            for i, j in np.argwhere(clashes.any(axis=2)).tolist()
            if names[i] in self.rules or names[j] in self.rules
        ]
        return sorted(found, key=lambda conflict: -conflict.pairs)

    @cached_property
    def scores(self) -> tuple[Scores, Scores] | None:
        """Of the first pass, and under all the rules. They need a key with whole chains."""
        if self.judged or not self.labelled:
            return None
        first = self.study.scores(pairs.first_pass.entity for pairs in self.study.pairs)
        return first, self.study.scores(outcome.links.entity for outcome in self._outcomes)

    @cached_property
    def gain(self) -> Interval | None:
        """What the rules add to the first pass's CoNLL F1."""
        return self.scores and paired_bootstrap(self.scores[1], self.scores[0], samples=RESAMPLES)

    def leave_out(self, progress: Progress = silent) -> dict[str, Interval]:
        """Fill `left_out`: by rule, the change in CoNLL F1 if that one rule is disabled."""
        waiting = [m for m in self.rules.values() if m.name not in self.left_out]
        for done, measured in enumerate(waiting if self.scores else (), 1):
            if self.scores and (measured.fired or measured.rule.decides):
                without = scores_without(self.study, measured.rule)
                change = paired_bootstrap(without, self.scores[1], samples=RESAMPLES)
                self.left_out[measured.name] = change
            progress("leaving each rule out", done, len(waiting))
        return self.left_out

    def compare(self, other: "Audit") -> dict[str, Drift]:
        """Set the same rules' audit on another corpus beside this one, in every report."""
        if missing := self.rules.keys() - other.rules.keys():
            raise RcmError(f'the other audit has no rule "{min(missing)}"')
        self.other = other
        return self.drift

    @property
    def drift(self) -> dict[str, Drift]:
        """For the rules that have evidence on both corpora."""
        theirs = self.other.rules if self.other else {}
        pairs = ((m, theirs[name]) for name, m in self.rules.items() if name in theirs)
        return {a.name: d for a, b in pairs if (d := Drift.of(a.reliability, b.reliability))}

    def examples(self, name: str, count: int = 3) -> RuleExamples:
        """Up to `count` firings of each sort, drawn at random, the same on every run."""
        rule, rows = self.rules[name].rule, self._rows[name]
        truth, random = self.study.truth[rows], np.random.default_rng(0)
        sorts = [rows[truth == word] for word in (rule.positive, not rule.positive, -1)]
        drawn = [random.choice(sort, min(count, len(sort)), replace=False) for sort in sorts]
        return RuleExamples(
            *([Passage.of(self.study, row, rule) for row in sort] for sort in drawn)
        )

    def disputed(self, conflict: Conflict) -> Passage:
        """One of the pairs on which both rules fire."""
        rows = np.intersect1d(self._rows[conflict.rule_for], self._rows[conflict.rule_against])
        return Passage.of(self.study, rows[0])

    def below(self, reliability: float) -> list[Measured]:
        """The rules that are less reliable than this. One with no evidence is not among them."""
        shares = [(m, m.reliability.value) for m in self.rules.values()]
        return [m for m, share in shares if share is not None and share < reliability]

    def reliability(self, rule: Rule, rows: np.ndarray) -> Reliability:
        found = self.study.reliability(rule, rows)
        # Judged pairs are mostly the rules' own firings, so they tell nothing of a base rate.
        return found._replace(base_rate=None) if self.judged else found

    def _measured(self, place: int, rule: Rule) -> Measured:
        names = ("fired", "fixes", "breaks", "overlap", "conflict")
        return Measured(
            rule,
            shipped=self.study.engine.ruleset.layer[rule.name] == 0,
            pairs=self.pairs,
            reliability=self.reliability(rule, self._rows[rule.name]),
            **{name: int(getattr(self._tally, name)[place]) for name in names},
        )


def audit(
    records: Iterable[Record],
    resolver: HasEngine | None = None,
    *,
    name: str = "the corpus",
    only: Sequence[str | Path] = (),
    responses: Iterable[Record] | None = None,
    judgments: Judgments | None = None,
    cache: Cache | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Audit:
    """Measure a resolver's rules against the corpus's key, or against `judgments`.

    With no key, the audit has only coverage, overlap, conflicts and examples.
    """
    engine = engine_of(resolver, responses)
    select(engine.rules, only)  # a misspelt name should not wait for the analysis
    corpus = listed(records)
    batches = gather(corpus, engine, responses, progress, cache, jobs=jobs, scheduler=scheduler)
    study = study_of(engine, batches, judgments)
    result = Audit(study, name, only)
    if isinstance(study, JudgedStudy):
        if unmatched := len(study.judgments.answers) - len(study.matched):
            result.warnings.append(f"{unmatched:,} judgments are of no pair in this corpus")
    elif fault := lack_of_labels(corpus):
        need = "" if result.labelled else " to measure reliability"
        result.warnings.append(str(Diagnostic(fault.message + need, hint=fault.hint)))
    return result
