"""Mining where the first pass is wrong: boosting, with short conjunctions as the learners.

Each round searches most of the documents for the conjunctions that best explain the remaining
errors, and keeps those that the other documents confirm.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256

import numpy as np

from rcm_rules.core.columns import among
from rcm_rules.core.progress import Progress
from rcm_rules.dsl.printing import show
from rcm_rules.dsl.syntax import Compare, Condition, Constant, Name, Template, names
from rcm_rules.engine.rescoring.fitting import Choices
from rcm_rules.mining.atoms import Atoms
from rcm_rules.mining.conjunctions import DAMPING, Conjunction, search
from rcm_rules.mining.instances import slug
from rcm_rules.mining.standards import Candidate, Judge
from rcm_rules.study.templates import instance

FOLDS = 3
CONFIRMATION = 1.5  # standard errors by which held-out documents must agree
_OVERALL = 3.0  # and by which all documents must
_SAMPLE = 40_000  # doubtful pairs on which the search runs, beside as many settled ones at most
_TRIED = 24  # conjunctions a round, for each template
_STEP = 0.6
# The shares of their pairs on which two conjunctions may differ and still count as one.
_NEEDLESS, _SAME = 0.05, 0.15
# The winner of a search looks better than it is. A narrow winner's weight gets this penalty.
_LUCK = 30.0
_PATIENCE = 2 * FOLDS  # rounds in a row that may find nothing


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
        self.found: dict[str, tuple[Candidate, np.ndarray]] = {}  # and where it holds in the sample

    def find(self, templates: Sequence[Template], progress: Progress) -> list[Candidate]:
        rows, most = self.choices.rows[self.sample], self.judge.recipe.corrections
        named: list[Condition] = [test for t in templates for test in t.refinements]
        atoms = Atoms.of(self.study, rows, named, self.judge.recipe.without)
        bare = self.study.fire(instance(t, t.name, t.when) for t in templates)
        roots = [among(rows, fired) for fired in bare.rows]
        idle = 0
        for held in self._held_out() if atoms.conditions else ():
            before = len(self.found)
            for template, root in zip(templates, roots, strict=True):
                sign = 1 if template.verdict == "more_likely" else -1
                for best in self._search(atoms, root & ~held, sign)[:_TRIED]:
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
        sign = 1 if template.verdict == "more_likely" else -1

        def holding(chosen: Sequence[int]) -> np.ndarray:
            return np.logical_and.reduce([root, *map(atoms.holds_of, chosen)])

        holds = holding(tests)
        overall = self._agreement(holds, sign)
        if overall < _OVERALL or self._agreement(holds & held, sign) <= CONFIRMATION:
            return
        for test in reversed(tests):  # a test that excludes next to nothing is chance
            rest = [other for other in tests if other != test]
            if rest and _alike(holds, holding(rest), _NEEDLESS):
                tests = rest
        for candidate, its in self.found.values():
            if candidate.rule.origin == template.name and _alike(holds, its, _SAME):
                self._add(candidate)  # it only needed more weight
                return
        if reliable := self._reliable(template, [*map(atoms.condition, tests)]):
            penalty = _LUCK * (_OVERALL / overall) ** 2
            self.found[reliable.rule.name] = reliable._replace(penalty=penalty), holding(tests)
            self._add(reliable)

    def _search(self, atoms: Atoms, root: np.ndarray, sign: int) -> list[Conjunction]:
        right = self.study.truth[self.choices.rows[self.sample]] == (sign > 0)
        surplus = right - self.judge.recipe.reliability
        columns = -sign * self.slope[self.sample], self.curvature[self.sample], surplus
        return search(atoms, root, *(column * self.stands_for for column in columns))

    def _agreement(self, holds: np.ndarray, sign: int) -> float:
        """By how many standard errors the documents agree that these pairs need the verdict."""
        places = self.sample[holds]
        pull = np.bincount(
            self.document[places], -sign * self.slope[places] * self.stands_for[holds]
        )
        return float(pull.sum() / (np.sqrt((pull**2).sum()) or 1))

    def _reliable(self, template: Template, tests: list[Condition]) -> Candidate | None:
        rule = instance(template, "", *_in_reading_order([template.when, *tests]))
        rule = replace(rule, name=_name(template, tests[0], rule.when))
        if not self.judge.is_free(rule):
            return None
        [candidate] = self.judge.measure([rule])
        if reason := self.judge.shortfall(candidate.reliability, confirmed=True):
            self.judge.reject(candidate.rule, reason)
        return None if reason else candidate

    def _add(self, candidate: Candidate) -> None:
        places = self.choices.places(candidate.rows)
        step = self.slope[places].sum() / (self.curvature[places].sum() + DAMPING)
        self.log_odds[places] -= _STEP * np.clip(step, -2, 2)
        _, self.slope, self.curvature = self.choices.loss(self.log_odds)


def _alike(one: np.ndarray, other: np.ndarray, share: float) -> bool:
    return bool(np.count_nonzero(one ^ other) <= share * np.count_nonzero(one))


def _in_reading_order(tests: list[Condition]) -> list[Condition]:
    """The anaphor, the antecedent, then the pair; and of two bounds on one side, the tighter."""

    def implied(test: Condition, other: Condition) -> bool:
        match test, other:
            case (
                Compare(a, (">=" | "<") as sign, Constant(float() | int() as x)),
                Compare(b, its_sign, Constant(float() | int() as y)),
            ) if (a, sign) == (b, its_sign):
                return y > x if sign == ">=" else y < x
        return False

    def place(test: Condition) -> tuple[int, str]:
        first = next(names(test), Name("")).name
        return {"anaphor": 0, "antecedent": 1}.get(first.partition(".")[0], 2), show(test)

    return sorted((t for t in tests if not any(implied(t, other) for other in tests)), key=place)


def _name(template: Template, first: Condition, when: Condition) -> str:
    """The test that counts most, and a few digits that stay the same whenever it is mined."""
    digits = sha256(show(when).encode()).hexdigest()[:4]
    return f"{template.name}_{slug(next(names(first)).name)}_{digits}"
