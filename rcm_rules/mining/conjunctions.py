"""A beam search for the conjunctions of tests whose weight would lower a loss most."""

from typing import NamedTuple

import numpy as np

from rcm_rules.mining.atoms import Atoms

MOST_TESTS = 4
DAMPING = 30.0  # added to the curvature, which keeps rare conjunctions from winning by luck
_BEAM = 8
_TEST_COST = 1.0  # the gain that one more test must bring
_OVERLAP = 0.25  # two conjunctions that differ on a smaller share of their pairs count as one


class Conjunction(NamedTuple):
    gain: float
    tests: tuple[int, ...]
    holds: np.ndarray


def search(
    atoms: Atoms, root: np.ndarray, pull: np.ndarray, curvature: np.ndarray, surplus: np.ndarray
) -> list[Conjunction]:
    """The best conjunctions among the `root` pairs, of those whose `surplus` sums to at least 0.

    `pull` is how fast the loss falls as each pair's weight grows.
    """
    columns = np.stack([pull, curvature, surplus]).astype(np.float32)
    size = len(atoms.conditions)
    beam, found = [Conjunction(0, (), root)], []
    while beam and len(beam[0].tests) < MOST_TESTS:
        covered = np.flatnonzero(np.logical_or.reduce([parent.holds for parent in beam]))
        rows = covered if 3 * len(covered) < len(root) else slice(None)
        masked = np.concatenate([columns[:, rows] * parent.holds[rows] for parent in beam])
        sums = masked @ atoms.matrix[rows]
        sums = np.concatenate([sums, masked.sum(1, keepdims=True) - sums], axis=1)
        gains = np.maximum(sums[::3], 0) ** 2 / (np.maximum(sums[1::3], 0) + DAMPING) / 2
        gains[:, size:][:, atoms.relational] = 0
        for row, parent in zip(gains, beam, strict=True):
            if any(atoms.relational[test % size] for test in parent.tests):
                row[:size][atoms.relational] = 0
        floor = np.array([[parent.gain + _TEST_COST] for parent in beam])
        # A test may cost some gain, if it is what makes the conjunction reliable.
        found += _best(atoms, beam, gains * (sums[2::3] >= 0))
        beam = _best(atoms, beam, gains * (gains > floor))
    return sorted(found, key=lambda c: _TEST_COST * len(c.tests) - c.gain)


def _best(atoms: Atoms, beam: list[Conjunction], gains: np.ndarray) -> list[Conjunction]:
    """The best extensions of the beam, leaving out any that is nearly the same as a better one."""
    chosen: list[Conjunction] = []
    order = np.argsort(-gains.round(2), axis=None, kind="stable")[: 12 * _BEAM]
    for parent, test in zip(*np.unravel_index(order, gains.shape), strict=True):
        if len(chosen) == _BEAM or gains[parent, test] < _TEST_COST:
            break
        holds = beam[parent].holds & atoms.holds_of(int(test))
        least = _OVERLAP * np.count_nonzero(holds)
        if all(np.count_nonzero(holds ^ other.holds) > least for other in chosen):
            tests = (*beam[parent].tests, int(test))
            chosen.append(Conjunction(float(gains[parent, test]), tests, holds))
    return chosen
