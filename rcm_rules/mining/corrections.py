"""Mining where the first pass is wrong: boosting, with short conjunctions as the learners.

Each round searches most of the documents for the conjunctions that best explain the remaining
errors, and keeps those that the other documents confirm.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rcm_rules.core.columns import among
from rcm_rules.core.progress import Progress
from rcm_rules.dsl.syntax import And, Condition, Constant, Template
from rcm_rules.engine.rescoring.fitting import Choices
from rcm_rules.mining.atoms import Atoms, pair_atoms, reads_a_score
from rcm_rules.mining.conjunctions import MOST_TESTS, Conjunction, agreement, search
from rcm_rules.mining.naming import in_reading_order, name_of
from rcm_rules.mining.standards import Candidate, Judge
from rcm_rules.study.templates import instance

FOLDS = 3
CONFIRMATION = 1.5  # standard errors by which held-out documents must agree
_OVERALL = 3.0  # and by which all documents must
_SAMPLE = 15_000  # doubtful pairs on which the search runs, beside as many settled ones at most
_TRIED = 12  # conjunctions a round, for each template
_STEPS = 2  # of Newton's method, after which a near copy of a rule has nothing left to explain
_MOST_SCORES = 2  # rules that may read a score
DAMPING = 10.0  # added to the curvature, which keeps rare conjunctions from winning by luck
_WIDEST = 0.7  # a rule that covers more of the doubtful pairs only moves the threshold
# The shares of their pairs on which two conjunctions may differ and still count as one.
_NEEDLESS, _SAME = 0.1, 0.3
# The winner of a search looks better than it is. A narrow winner's weight gets this penalty.
_LUCK = 30.0
_PATIENCE = FOLDS  # rounds in a row that may find nothing


class Corrector:
    def __init__(self, judge: Judge, choices: Choices, log_odds: np.ndarray) -> None:
        """`log_odds` are those of the choices, under the rules so far."""
        self.judge, self.study, self.choices = judge, judge.study, choices
        self.log_odds = log_odds.copy()
        _, self.slope, self.curvature = choices.loss(log_odds)
        self.document = self.study.document[choices.rows]
        # Most pairs are settled. Those are drawn seldom, and then stand for many.
        doubt = np.abs(self.slope) + self.curvature
        least = min(_SAMPLE / len(doubt), 0.05)
        chance = np.clip(doubt / max(doubt.sum() / _SAMPLE, 0.03), least, 1)
        drawn = np.flatnonzero(np.random.default_rng(0).random(len(chance)) < chance)
        self.sample = drawn[np.argsort(choices.rows[drawn])]
        self.stands_for = 1 / chance[self.sample]
        self.doubt = doubt[self.sample] * self.stands_for
        self.found: dict[str, tuple[Candidate, np.ndarray]] = {}  # and where it holds in the sample

    def find(self, templates: Sequence[Template], progress: Progress) -> list[Candidate]:
        rows, most = self.choices.rows[self.sample], self.judge.recipe.corrections
        named: list[Condition] = [test for t in templates for test in t.refinements]
        atoms = pair_atoms(self.study, rows, named, self.judge.recipe.without)
        bare = self.study.fire(instance(t, t.name, t.when) for t in templates)
        roots = [among(rows, fired) for fired in bare.rows]
        idle = 0
        for held in self._held_out() if atoms.conditions else ():
            before = len(self.found)
            for template, root in zip(templates, roots, strict=True):
                for best in self._search(atoms, root & ~held, template)[:_TRIED]:
                    if len(self.found) < most:
                        self._consider(template, atoms, root, best.tests, held)
            progress("searching for corrections", len(self.found), most)
            idle = 0 if len(self.found) > before else idle + 1
            if idle == _PATIENCE or len(self.found) == most:
                break
        return [candidate for candidate, _ in self.found.values()]

    def _held_out(self) -> Iterator[np.ndarray]:
        """Each fold of the sample in turn, and then the folds of a new split."""
        random = np.random.default_rng(0)
        while True:
            fold = random.permutation(len(self.study.documents)) % FOLDS
            yield from (fold[self.document[self.sample]] == number for number in range(FOLDS))

    def _consider(
        self,
        template: Template,
        atoms: Atoms,
        root: np.ndarray,
        tests: Sequence[int],
        held: np.ndarray,
    ) -> None:
        if not atoms.worth[list(tests)].all():
            return
        sign = 1 if template.verdict == "more_likely" else -1

        def holding(chosen: Sequence[int]) -> np.ndarray:
            return np.logical_and.reduce([root, *map(atoms.holds_of, chosen)])

        holds = holding(tests)
        overall = self._agreement(holds, sign, np.ones_like(held))
        if overall < _OVERALL or self._agreement(holds, sign, held) <= CONFIRMATION:
            return
        for test in reversed(tests):  # a test that excludes next to nothing is chance
            rest = [other for other in tests if other != test]
            if rest and self._alike(holds, holding(rest), _NEEDLESS):
                tests = rest
        for candidate, its in self.found.values():
            within = self._alike(holds, holds & its, _NEEDLESS)
            if candidate.rule.origin == template.name and (
                within or self._alike(holds, its, _SAME)
            ):
                self._add(candidate)  # it only needed more weight
                return
        if reliable := self._reliable(template, [*map(atoms.condition, tests)]):
            penalty = _LUCK * (_OVERALL / overall) ** 2
            self.found[reliable.rule.name] = reliable._replace(penalty=penalty), holding(tests)
            self._add(reliable)
            if sum(reads_a_score(c.rule.when) for c, _ in self.found.values()) >= _MOST_SCORES:
                atoms.worth[atoms.families[-1]] = 0

    def _search(self, atoms: Atoms, root: np.ndarray, template: Template) -> list[Conjunction]:
        sign = 1 if template.verdict == "more_likely" else -1
        right = self.study.truth[self.choices.rows[self.sample]] == (sign > 0)
        columns = [
            column * self.stands_for
            for column in (
                -sign * self.slope[self.sample],  # how fast the loss falls as the weight grows
                self.curvature[self.sample],
                right - self.judge.recipe.reliability,
            )
        ]
        widest = _WIDEST * self.doubt[root].sum()

        def measure(
            pull: np.ndarray, curvature: np.ndarray, surplus: np.ndarray, doubt: np.ndarray
        ) -> tuple[np.ndarray, np.ndarray]:
            gains = np.maximum(pull, 0) ** 2 / (np.maximum(curvature, 0) + DAMPING) / 2
            return gains, (surplus >= 0) & (doubt <= widest)

        own = instance(template, "", template.when).when
        used = len(own.operands) if isinstance(own, And) else own != Constant(True)
        return search(atoms, root, [*columns, self.doubt], measure, max(MOST_TESTS - used, 1))

    def _agreement(self, holds: np.ndarray, sign: int, asked: np.ndarray) -> float:
        """How well the documents of the `asked` pairs agree that these need the verdict."""
        documents, numbers = np.unique(self.document[self.sample[asked]], return_inverse=True)
        pull = (-sign * self.slope[self.sample] * self.stands_for)[asked]
        return agreement(pull[holds[asked]], numbers[holds[asked]], max(len(documents), 1))

    def _reliable(self, template: Template, tests: list[Condition]) -> Candidate | None:
        rule = instance(template, "", *in_reading_order([template.when, *tests]))
        rule = replace(rule, name=name_of(template.name, rule.when))
        if not self.judge.is_free(rule):
            return None
        [candidate] = self.judge.measure([rule])
        if reason := self.judge.shortfall(candidate.reliability, confirmed=True):
            self.judge.reject(candidate.rule, reason)
        return None if reason else candidate

    def _add(self, candidate: Candidate) -> None:
        places = self.choices.places(candidate.rows)
        for _ in range(_STEPS):
            step = self.slope[places].sum() / (self.curvature[places].sum() + DAMPING)
            self.log_odds[places] -= np.clip(step, -2, 2)
            _, self.slope, self.curvature = self.choices.loss(self.log_odds)

    def _alike(self, one: np.ndarray, other: np.ndarray, share: float) -> bool:
        """Whether two conjunctions differ on at most a share of the doubtful pairs."""
        return bool(self.doubt @ (one ^ other) <= share * (self.doubt @ (one | other)))
