"""Which pairs to ask about, and in what order. study/judged.py says why the order is fair."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np

from rcm_rules.core.document import Record
from rcm_rules.core.errors import RcmError
from rcm_rules.core.progress import Progress, silent
from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.engine import Engine, HasEngine
from rcm_rules.study.cache import Cache
from rcm_rules.study.corpus import engine_of, gather, listed
from rcm_rules.study.judged import JudgedStudy
from rcm_rules.study.judgments import Judgments
from rcm_rules.study.passages import Passage
from rcm_rules.study.reliability import Reliability
from rcm_rules.study.selection import select
from rcm_rules.study.templates import instance

PER_RULE = 20


class Review:
    """The rules take turns in `questions`, so a review can stop anywhere.

    A question names no rule, since its verdict would sway the answer.
    """

    def __init__(self, study: JudgedStudy, rules: Sequence[Rule], per_rule: int) -> None:
        self._study, self._firings = study, study.fire(rules)
        random_keys = study.random_keys
        queues = [
            rows[np.argsort(random_keys[rows])[:per_rule]].tolist() for rows in self._firings.rows
        ]
        turns = [row for row in chain(*zip_longest(*queues)) if row is not None]
        # Rules share pairs, and copies of a document share their random_keys.
        waiting = {int(random_keys[row]): row for row in turns if not study.answered[row]}
        self.questions = [Passage.of(study, row) for row in waiting.values()]

    def answer(self, question: Passage, answer: str) -> None:
        """Save "yes", "no" or "skip": whether the two mentions corefer."""
        spans = question.spans["antecedent"], question.spans["anaphor"]
        self._study.judgments.record(question.document, *spans, answer)

    def reliabilities(self) -> dict[str, Reliability]:
        """For each rule that fires, by all the answers so far."""
        study = JudgedStudy(self._study.engine, self._study.batches, self._study.judgments)
        study.pairs = self._study.pairs
        return {
            rule.name: study.reliability(rule, rows)._replace(base_rate=None)
            for rule, rows in self._firings
            if len(rows)
        }


def review(
    records: Iterable[Record],
    judgments: Judgments,
    resolver: HasEngine | None = None,
    *,
    only: Sequence[str | Path] = (),
    per_rule: int = PER_RULE,
    responses: Iterable[Record] | None = None,
    cache: Cache | None = None,
    progress: Progress = silent,
) -> Review:
    """The unanswered among `per_rule` firings of each rule.

    Without `only`, the rules are those laid over the model's, or if there are none, the model's.
    """
    if per_rule < 1:
        raise RcmError("a review takes at least one firing of each rule")
    engine = engine_of(resolver, responses)
    rules = _subjects(engine, only)
    batches = gather(listed(records), engine, responses, progress, cache)
    return Review(JudgedStudy(engine, batches, judgments), rules, per_rule)


def _subjects(engine: Engine, only: Sequence[str | Path]) -> list[Rule]:
    """Templates are reviewed too: their firings are the evidence that `mine` needs."""
    closed = [template for template in engine.ruleset.templates.values() if not template.open]
    rules = [*(replace(instance(t, t.name, t.when), place=t.place) for t in closed), *engine.rules]
    shipped = {path.resolve() for path in engine.model.rule_files}
    own = [rule for rule in rules if rule.place and Path(rule.place.path).resolve() not in shipped]
    return select(rules, only) if only else own or rules
