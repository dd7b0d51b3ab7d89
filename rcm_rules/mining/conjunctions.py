"""A beam search for the short conjunctions of tests that gain most."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rcm_rules.mining.atoms import Atoms

MOST_TESTS = 3
_BEAM = 8
_LEAST_GAIN = 1.0  # that a conjunction must bring, and one more test must add
_OVERLAP = 0.25  # two conjunctions that differ on a smaller share of their rows count as one
# From the sums of some columns over a conjunction's rows: its gain, and whether it may be a rule.
Measure = Callable[..., tuple[np.ndarray, np.ndarray]]


class Conjunction(NamedTuple):
    gain: float
    tests: tuple[int, ...]
    holds: np.ndarray


def search(
    atoms: Atoms,
    root: np.ndarray,
    columns: Sequence[np.ndarray],
    measure: Measure,
    most_tests: int = MOST_TESTS,
) -> list[Conjunction]:
    """The best conjunctions among the `root` rows, the best first."""
    stacked, count = np.stack(columns).astype(np.float32), len(columns)
    beam, found = [Conjunction(0, (), root)], []
    while beam and atoms.conditions:
        covered = np.flatnonzero(np.logical_or.reduce([parent.holds for parent in beam]))
        rows = covered if 3 * len(covered) < len(root) else slice(None)
        masked = np.concatenate([stacked[:, rows] * parent.holds[rows] for parent in beam])
        sums = masked @ atoms.matrix[rows]
        sums = np.concatenate([sums, masked.sum(1, keepdims=True) - sums], axis=1)
        gains, acceptable = measure(*(sums[i::count] for i in range(count)))
        gains *= [_worth(atoms, list(parent.tests), most_tests) for parent in beam]
        floor = np.array([[parent.gain + _LEAST_GAIN] for parent in beam])
        # A test may cost some gain, if it is what makes the conjunction acceptable.
        found += _best(atoms, beam, gains * acceptable)
        wanting = np.array([[len(parent.tests) < 2] for parent in beam]) & ~acceptable
        beam = _best(atoms, beam, gains * ((gains > floor) | wanting))
    return sorted(found, key=lambda conjunction: -conjunction.gain)


def _worth(atoms: Atoms, tests: list[int], most_tests: int) -> np.ndarray:
    """By test, what is left of the gain when it joins these. It is 0 if it may not."""
    allowed = atoms.lengths <= most_tests - atoms.lengths[tests].sum()
    allowed &= ~atoms.families[atoms.families[:, tests].any(1)].any(0)
    worth: np.ndarray = atoms.worth * atoms.worth[tests].prod() * allowed
    return worth


def _best(atoms: Atoms, beam: list[Conjunction], gains: np.ndarray) -> list[Conjunction]:
    """The best extensions of the beam, leaving out any that is nearly the same as a better one."""
    chosen: list[Conjunction] = []
    order = np.argsort(-gains.round(2), axis=None, kind="stable")[: 12 * _BEAM]
    for parent, test in zip(*np.unravel_index(order, gains.shape), strict=True):
        if len(chosen) == _BEAM or gains[parent, test] < _LEAST_GAIN:
            break
        holds = beam[parent].holds & atoms.holds_of(int(test))
        least = _OVERLAP * np.count_nonzero(holds)
        if all(np.count_nonzero(holds ^ other.holds) > least for other in chosen):
            tests = (*beam[parent].tests, int(test))
            chosen.append(Conjunction(float(gains[parent, test]), tests, holds))
    return chosen


def agreement(pull: np.ndarray, document: np.ndarray, documents: int) -> float:
    """By how many standard errors the documents agree that some rows' `pull` is above 0.

    A few documents can agree by chance, so the error is never less than the rows' own.
    """
    totals = np.bincount(document, pull, documents)
    between = np.square(totals - totals.sum() / documents).sum() * documents / max(documents - 1, 1)
    return float(totals.sum() / np.sqrt(max(between, pull @ pull) + 1e-9))
