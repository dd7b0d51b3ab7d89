"""Measuring each rule on a corpus, from the very firings that resolve it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from rcm_rules.audit.findings import Findings, Inquiry
from rcm_rules.audit.measures import Conflict, Drift, Measured, RuleExamples
from rcm_rules.audit.pooling import Pooled
from rcm_rules.audit.stages import MeasuredStage, unpaired
from rcm_rules.core.document import Document, Record
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.progress import Progress, silent
from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.engine import Engine, HasEngine
from rcm_rules.scoring import Interval, Scores, paired_bootstrap
from rcm_rules.study.cache import Cache
from rcm_rules.study.corpus import engine_of, lack_of_labels, listed, survey
from rcm_rules.study.decisions import RESULTS
from rcm_rules.study.judged import foreign
from rcm_rules.study.judgments import Judgments
from rcm_rules.study.passages import ChangedDecision, Passage
from rcm_rules.study.provenance import mined_here
from rcm_rules.study.selection import select
from rcm_rules.study.study import Study

RESAMPLES = 2000
Examined = Sequence[tuple[Sequence[Document], Findings]]
Examine = Callable[[Inquiry, Engine, Progress], Examined]


class Audit:
    """`rules` holds the figures by name. What costs more is worked out when it is asked for."""

    def __init__(
        self,
        engine: Engine,
        examine: Examine,
        inquiry: Inquiry,
        name: str,
        progress: Progress = silent,
    ) -> None:
        self.engine, self._examine, self._inquiry, self.name = engine, examine, inquiry, name
        self.found = Pooled(examine(inquiry, engine, progress))
        self.judged = inquiry.judgments is not None
        self.labelled = bool(self.found.every.documents.size)
        self.documents, self.pairs = len(self.found.documents), self.found.pairs
        self.warnings = list(mined_here(engine, self.found.documents)) if self.labelled else []
        self.other: Audit | None = None
        self.left_out: dict[str, Interval] = {}
        rules = engine.ruleset.rules
        self.rules = {name: self._measured(rules[name]) for name in self.found.audited}
        self.stage_rules = {
            rule.name: MeasuredStage.of(rule, engine.ruleset, self.found.of_stage(rule.name))
            for rule in unpaired(engine.ruleset)
            if rule.name in inquiry.stages
        }

    @classmethod
    def of(cls, study: Study, name: str, only: Sequence[str | Path] = ()) -> "Audit":
        """The audit of a ready study of one batch."""
        inquiry = Inquiry(tuple(rule.name for rule in select(study.engine.rules, only)))
        made = cls(study.engine, lambda ask, *_: [(study.documents, ask.of(study))], inquiry, name)
        made.baseline = None  # a ready study cannot be made again under other rules
        return made

    @cached_property
    def conflicts(self) -> list[Conflict]:
        """The largest first."""
        found = [c for c in self.found.conflicts() if self.rules.keys() & c[:2]]
        return sorted(found, key=lambda conflict: -conflict.pairs)

    @cached_property
    def scores(self) -> tuple[Scores, Scores] | None:
        """Of the first pass, and under all the rules. They need a key with whole chains."""
        if self.judged or not self.labelled:
            return None
        return self.found.scores(0), self.found.scores(1)

    @cached_property
    def gain(self) -> Interval | None:
        """What the rules add to the first pass's CoNLL F1."""
        return self.scores and paired_bootstrap(self.scores[1], self.scores[0], samples=RESAMPLES)

    @cached_property
    def baseline(self) -> Scores | None:
        """Under the model's own rules alone, if any files are laid over them."""
        ours = self.engine
        if not (self.scores and any(ours.layers)):
            return None
        plain = Engine(ours.model, (), ours.options, ours.known)
        return Pooled(self._examine(Inquiry(()), plain, silent)).scores(1)

    @cached_property
    def own_gain(self) -> Interval | None:
        """What those files add to the baseline's CoNLL F1."""
        if self.scores is None or self.baseline is None:
            return None
        return paired_bootstrap(self.scores[1], self.baseline, samples=RESAMPLES)

    def leave_out(self, progress: Progress = silent) -> dict[str, Interval]:
        """Fill `left_out`: by rule, the change in CoNLL F1 if that one rule is disabled."""
        if not self._inquiry.thorough:
            self._inquiry = replace(self._inquiry, thorough=True)
            self.found = Pooled(self._examine(self._inquiry, self.engine, progress))
        for name, measured in self.rules.items():
            if self.scores and name not in self.left_out and measured.acts:
                without = self.found.scores(1, without=name)
                self.left_out[name] = paired_bootstrap(without, self.scores[1], samples=RESAMPLES)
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

    def decisions(
        self, name: str, result: str | None = None, count: int | None = None
    ) -> list[ChangedDecision]:
        """Those that the rule changes, of one result or all. The documents take turns."""
        return self.found.decisions(name, result, count)

    def examples(self, name: str, count: int = 3) -> RuleExamples:
        """Up to `count` firings of each sort, drawn at random, the same on every run."""
        positive = self.rules[name].rule.positive
        sorts = positive, not positive, -1
        return RuleExamples(*(self.found.examples(name, truth, count) for truth in sorts))

    def disputed(self, conflict: Conflict) -> dict[str | None, Passage]:
        """Pairs on which both rules fire, by the rule that is right; None if that is not known."""
        winner = {1: conflict.rule_for, 0: conflict.rule_against, -1: None}
        return {winner[truth]: passage for truth, passage in self.found.disputed(conflict).items()}

    def below(self, reliability: float) -> list[Measured | MeasuredStage]:
        """The rules that are less reliable than this. One with no evidence is not among them."""
        every: list[Measured | MeasuredStage] = [*self.rules.values(), *self.stage_rules.values()]
        shares = [(m, m.reliability.value) for m in every]
        return [m for m, share in shares if share is not None and share < reliability]

    def _measured(self, rule: Rule) -> Measured:
        parts = self.found.of_rule(rule.name)
        results = np.concatenate([part.decisions[:, 0] for part in parts])
        fixes, breaks, neutral, unknown = np.bincount(results, None, len(RESULTS)).tolist()
        return Measured(
            rule,
            shipped=self.engine.ruleset.layer[rule.name] == 0,
            fired=self.found.fired[rule.name],
            pairs=self.pairs,
            reliability=self.found.reliability(rule, [part.evidence for part in parts]),
            changes=fixes + breaks + neutral + unknown,
            fixes=fixes,
            breaks=breaks,
            unknown=unknown,
            overlap=sum(part.overlap for part in parts),
            conflict=sum(part.conflict for part in parts),
        )


def audit(
    records: Iterable[Record],
    resolver: HasEngine | None = None,
    *,
    name: str = "the corpus",
    only: Sequence[str | Path] = (),
    thorough: bool = False,
    responses: Iterable[Record] | None = None,
    judgments: Judgments | None = None,
    cache: Cache | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Audit:
    """Measure a resolver's rules against the corpus's key, or against `judgments`.

    With no key, no firing or changed decision is called right or wrong. `thorough` saves the
    second run that `leave_out` and the page would need.
    """
    engine = engine_of(resolver, responses)
    if type(engine) is not Engine:  # the imports take a fifth of a repeat audit
        from rcm_rules.collection.engine import CollectionEngine
        from rcm_rules.study.across import study_across

        if isinstance(engine, CollectionEngine):
            study = study_across(records, engine, progress, cache, jobs=jobs, scheduler=scheduler)
            return Audit.of(study, name, only)
    chosen = select([*engine.rules, *unpaired(engine.ruleset, stock=bool(only))], only)
    rules = [rule for rule in chosen if isinstance(rule, Rule)]
    stages = tuple(rule.name for rule in chosen if not isinstance(rule, Rule))
    corpus, given = listed(records), None if responses is None else list(responses)

    def examine(ask: Inquiry, under: Engine, progress: Progress) -> Examined:
        return survey(ask, corpus, under, given, progress, cache, jobs=jobs, scheduler=scheduler)

    inquiry = Inquiry(tuple(rule.name for rule in rules), judgments, thorough, stages)
    result = Audit(engine, examine, inquiry, name, progress)
    editing = any(
        m.kind == "mention rule" and m.source != "the model" for m in result.stage_rules.values()
    )
    if editing and engine.options.mentions != "found" and corpus[0].document.mentions is not None:
        result.warnings.append("no rule adds, drops or trims given mentions; use --mentions found")
    if judgments is not None:
        if not result.labelled:
            raise RcmError(foreign(judgments))
        if unmatched := len(judgments.answers) - len(result.found.matched):
            result.warnings.append(f"{unmatched:,} judgments are of no pair in this corpus")
    elif fault := lack_of_labels(corpus):
        need = "" if result.labelled else " to measure reliability"
        result.warnings.append(str(Diagnostic(fault.message + need, hint=fault.hint)))
    return result
