"""Which pairs to ask about, and in what order. study/judged.py says why the order is fair."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import blake2b
from itertools import chain, groupby, zip_longest
from pathlib import Path

import numpy as np

from rcm_rules.core.document import Record
from rcm_rules.core.errors import RcmError
from rcm_rules.core.progress import Progress, silent
from rcm_rules.dsl.syntax import Rule
from rcm_rules.engine.engine import Engine, HasEngine
from rcm_rules.study.cache import Cache
from rcm_rules.study.corpus import engine_of, gather, listed
from rcm_rules.study.decisions import RESULTS, Decision, decisions, judge
from rcm_rules.study.judged import JudgedStudy
from rcm_rules.study.judgments import JudgedPair, Judgments
from rcm_rules.study.passages import Passage
from rcm_rules.study.reliability import Reliability
from rcm_rules.study.selection import select
from rcm_rules.study.templates import instance

PER_RULE = 20


class Review:
    """`questions` holds first the links that the rules make or cut, and then random firings.

    In both parts the rules take turns, so a review can stop anywhere. A question names no rule,
    since its verdict would sway the answer.
    """

    def __init__(self, study: JudgedStudy, rules: Sequence[Rule], per_rule: int) -> None:
        self._study, self._firings = study, study.fire(rules)
        in_force = [rule for rule in rules if rule in study.engine.rules]
        outcomes = study.decide() if in_force else []
        self._changes = {rule.name: decisions(study, rule, outcomes) for rule in in_force}
        changed = _in_turns(self._links(its, per_rule) for its in self._changes.values())
        drawn = _in_turns(self._drawn(rows, per_rule) for rows in self._firings.rows)
        # Rules share pairs, and so do copies of a document.
        waiting: dict[JudgedPair, Passage] = {}
        for part in (changed, drawn):
            self.on_decisions = len(waiting)  # how many questions the first part has
            for passage in part:
                if (pair := _pair(passage)) not in study.judgments.answers:
                    waiting.setdefault(pair, passage)
        self.questions = list(waiting.values())

    def answer(self, question: Passage, answer: str) -> None:
        """Save "yes", "no" or "skip": whether the two mentions corefer."""
        spans = question.spans["antecedent"], question.spans["anaphor"]
        self._study.judgments.record(question.document, *spans, answer)

    def reliabilities(self) -> dict[str, Reliability]:
        """For each rule that fires, by all the answers so far."""
        study = self._afresh()
        return {
            rule.name: study.reliability(rule, rows)._replace(base_rate=None)
            for rule, rows in self._firings
            if len(rows)
        }

    def results(self) -> dict[str, Counter[str]]:
        """For each rule that changes decisions, how many are fixed, broken, neutral or unknown."""
        study, results = self._afresh(), defaultdict[str, Counter[str]](Counter)
        for name, changes in self._changes.items():
            for batch, group in groupby(changes, lambda decision: decision.batch):
                judged = judge(study, batch, np.array([decision[1:4] for decision in group]))
                results[name].update(RESULTS[result] for result in judged[:, 0])
        return dict(results)

    def _afresh(self) -> JudgedStudy:
        study = JudgedStudy(self._study.engine, self._study.batches, self._study.judgments)
        study.pairs = self._study.pairs
        return study

    def _links(self, changes: list[Decision], count: int) -> list[list[Passage]]:
        """The old and the new link of some decisions, each drawn by its anaphor alone."""
        links = [
            [self._passage(found.batch, found.anaphor, to) for to in sorted(found[2:4]) if to >= 0]
            for found in changes
        ]
        return sorted(links, key=_draw)[:count]

    def _drawn(self, rows: np.ndarray, count: int) -> list[list[Passage]]:
        study, drawn = self._study, []
        for row in rows[np.argsort(study.random_keys[rows])[:count]].tolist():
            batch = int(np.searchsorted(study.offsets, row, "right")) - 1
            pairs, row = study.pairs[batch], row - study.offsets[batch]
            drawn.append([self._passage(batch, pairs.anaphor[row], pairs.antecedent[row])])
        return drawn

    def _passage(self, batch: int, anaphor: int, antecedent: int) -> Passage:
        rows = {"antecedent": antecedent, "anaphor": anaphor}
        return Passage.between(self._study.tables[batch], rows)


def _in_turns(queues: Iterable[list[list[Passage]]]) -> list[Passage]:
    return [passage for turn in chain(*zip_longest(*queues, fillvalue=[])) for passage in turn]


def _pair(passage: Passage) -> JudgedPair:
    spans = passage.spans
    return JudgedPair.of(passage.document, spans["antecedent"], spans["anaphor"])


def _draw(links: list[Passage]) -> bytes:
    pair = _pair(links[0])
    return blake2b(f"{pair.digest}{pair.anaphor}".encode(), digest_size=8).digest()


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
    """The unanswered among `per_rule` changed decisions and as many firings of each rule.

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
