"""Mining where the first pass is wrong: boosting, with short conjunctions as the learners.

Each round searches most of the documents for the conjunctions that best explain the remaining
errors, and keeps those that the other documents confirm.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import count
from typing import NamedTuple

import numpy as np

from rcm_rules.attributes.entity import SCORES
from rcm_rules.dsl.printing import show
from rcm_rules.dsl.syntax import Compare, Condition, Constant, Name, Template, names
from rcm_rules.mining.atoms import Atoms
from rcm_rules.mining.instances import slug
from rcm_rules.mining.standards import Candidate, Judge, instance
from rcm_rules.pairs.columns import among
from rcm_rules.progress import Progress
from rcm_rules.rescoring.fitting import Choices

MOST_TESTS = 4
FOLDS = 3
CONFIRMATION = 2.0  # standard errors by which held-out documents must agree
_SAMPLE = 60_000  # pairs on which the search runs
_BEAM = 10
_TRIED = 8  # conjunctions a round, for each template
_DAMPING = 10.0  # added to the curvature, which keeps rare conjunctions from winning by luck
_TEST_COST = 1.5  # the gain that one more test must bring
_STEP = 0.8


class Conjunction(NamedTuple):
    gain: float
    tests: tuple[int, ...]
    holds: np.ndarray


class Corrector:
    def __init__(self, judge: Judge, choices: Choices, log_odds: np.ndarray) -> None:
        """`log_odds` are those of the choices, under the rules so far."""
        self.judge, self.study, self.choices = judge, judge.study, choices
        self.log_odds = log_odds.copy()
        _, self.slope, self.curvature = choices.loss(log_odds)
        self.document = self.study.document[choices.rows]
        # Most pairs are settled. Those are drawn seldom, and then stand for many.
        doubt = np.abs(self.slope) + self.curvature
        chance = np.minimum(doubt / max(doubt.sum() / _SAMPLE, 0.02), 1)
        drawn = np.flatnonzero(np.random.default_rng(0).random(len(chance)) < chance)
        self.sample = drawn[np.argsort(choices.rows[drawn])]
        self.stands_for = 1 / chance[self.sample]

    def find(self, templates: Sequence[Template], progress: Progress) -> Iterator[Candidate]:
        rows, most = self.choices.rows[self.sample], self.judge.recipe.corrections
        atoms = Atoms.of(self.study, rows, [test for t in templates for test in t.refinements])
        bare = self.study.fire(instance(t, t.name, t.when) for t in templates)
        roots = [among(rows, fired) for fired in bare.rows]
        matrix = np.ascontiguousarray(atoms.holds, np.float32)
        found: set[str] = set()
        idle = 0
        for turn in count():
            if idle == FOLDS or len(found) >= most or not atoms.conditions:
                return
            idle += 1
            held = self.document % FOLDS == turn % FOLDS
            for template, root in zip(templates, roots, strict=True):
                sign = 1 if template.verdict == "more_likely" else -1
                for best in self._search(atoms, matrix, root & ~held[self.sample], sign):
                    tests = [atoms.condition(test) for test in best.tests]
                    holds = np.logical_and.reduce([root, *(_holds(atoms, t) for t in best.tests)])
                    if len(found) >= most or not self._confirms(holds, held, sign):
                        continue
                    candidate = self._reliable(template, tests)
                    if candidate and candidate.rule.name not in found:
                        found.add(candidate.rule.name)
                        self._add(candidate)
                        idle = 0
                        progress("searching for corrections", len(found), most)
                        yield candidate

    def _search(
        self, atoms: Atoms, matrix: np.ndarray, root: np.ndarray, sign: int
    ) -> list[Conjunction]:
        """A beam search for the conjunctions whose weight would lower the loss most."""
        columns = np.stack([-sign * self.slope[self.sample], self.curvature[self.sample]])
        columns = (columns * self.stands_for).astype(np.float32)
        beam, seen = [Conjunction(0, (), root)], []
        for _ in range(MOST_TESTS):
            covered = np.flatnonzero(np.logical_or.reduce([parent.holds for parent in beam]))
            rows = covered if 2 * len(covered) < len(root) else slice(None)
            masked = np.concatenate([columns[:, rows] * parent.holds[rows] for parent in beam])
            sums = masked @ matrix[rows]
            sums = np.concatenate([sums, masked.sum(1, keepdims=True) - sums], axis=1)
            gains = np.maximum(sums[::2], 0) ** 2 / (np.maximum(sums[1::2], 0) + _DAMPING) / 2
            gains[:, len(atoms.conditions) :][:, atoms.relational] = 0
            for row, parent in zip(gains, beam, strict=True):
                if any(atoms.relational[test % len(atoms.conditions)] for test in parent.tests):
                    row[: len(atoms.conditions)][atoms.relational] = 0
                row[row < parent.gain + _TEST_COST] = 0
            seen += (beam := _best(atoms, beam, gains))
            if not beam:
                break
        return sorted(seen, key=lambda c: _TEST_COST * len(c.tests) - c.gain)[:_TRIED]

    def _confirms(self, holds: np.ndarray, held: np.ndarray, sign: int) -> bool:
        """Whether it still explains errors, and also in the documents that were held out."""
        places = self.sample[holds]
        pull = -sign * self.slope[places] * self.stands_for[holds]
        for part, needed in ((held[places], CONFIRMATION), (slice(None), 2 * CONFIRMATION)):
            by_document = np.bincount(self.document[places][part], pull[part])
            if by_document.sum() <= needed * np.sqrt((by_document**2).sum()):
                return False
        return True

    def _reliable(self, template: Template, tests: list[Condition]) -> Candidate | None:
        """The rule, kept away from hopeless pairs as far as its reliability needs."""
        given = self.study.engine.options.first_pass == "given"
        score = Name("model_score" if given else "score")
        guards: list[list[Condition]] = [[]]
        if template.verdict == "more_likely":
            guards += [[Compare(score, ">=", Constant(step))] for step in SCORES[:3]]
        for guard in guards:
            rule = instance(template, "", template.when, *_in_reading_order([*tests, *guard]))
            rule = replace(rule, name=_name(template, tests[0], rule.when))
            if not self.judge.is_free(rule):
                return None
            [candidate] = self.judge.measure([rule])
            if not (reason := self.judge.shortfall(candidate.reliability, confirmed=True)):
                return candidate
        self.judge.reject(candidate.rule, reason or "")
        return None

    def _add(self, candidate: Candidate) -> None:
        places = self.choices.places(candidate.rows)
        step = self.slope[places].sum() / (self.curvature[places].sum() + _DAMPING)
        self.log_odds[places] -= _STEP * np.clip(step, -2, 2)
        _, self.slope, self.curvature = self.choices.loss(self.log_odds)


def _holds(atoms: Atoms, test: int) -> np.ndarray:
    size = len(atoms.conditions)
    return atoms.holds[:, test] if test < size else ~atoms.holds[:, test - size]


def _best(atoms: Atoms, beam: list[Conjunction], gains: np.ndarray) -> list[Conjunction]:
    """The best extensions of the beam, leaving out any that is nearly the same as a better one."""
    chosen: list[Conjunction] = []
    order = np.argsort(-gains.round(2), axis=None, kind="stable")[: 8 * _BEAM]
    for parent, test in zip(*np.unravel_index(order, gains.shape), strict=True):
        if len(chosen) == _BEAM or gains[parent, test] <= 0:
            break
        holds = beam[parent].holds & _holds(atoms, test)
        size = np.count_nonzero(holds)
        if all(np.count_nonzero(holds ^ other.holds) > 0.25 * size for other in chosen):
            tests = (*beam[parent].tests, int(test))
            chosen.append(Conjunction(float(gains[parent, test]), tests, holds))
    return chosen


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
        first = next(names(test)).name
        return {"anaphor": 0, "antecedent": 1}.get(first.partition(".")[0], 2), show(test)

    return sorted((t for t in tests if not any(implied(t, other) for other in tests)), key=place)


def _name(template: Template, first: Condition, when: Condition) -> str:
    """The test that counts most, and a few digits that stay the same whenever it is mined."""
    digits = sha256(show(when).encode()).hexdigest()[:4]
    return f"{template.name}_{slug(next(names(first)).name)}_{digits}"
