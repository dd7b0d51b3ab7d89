"""Training the tournament: the true antecedent meets each other candidate, and an SVM learns."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, hstack, vstack
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from rcm_rules.core.zeros import ZERO
from rcm_rules.engine.first_pass.examples import kinds
from rcm_rules.engine.first_pass.features import Features
from rcm_rules.engine.search.antecedents import best_first
from rcm_rules.engine.search.tournament import Comparisons, Tournament
from rcm_rules.tables.pairs import PairTable

MATCHES = 100_000  # for each kind of anaphor; beyond that, the weakest rivals are left out
# Without open vocabularies the SVM memorises no text, so one serves for all folds.
MOST_VALUES = 100
LEAST_SCORE_WEIGHT = 0.05  # so that a rule's evidence never counts the wrong way


class TournamentBatch(NamedTuple):
    pairs: PairTable
    truth: np.ndarray  # by pair: 1, 0, or -1 if unknown
    log_odds: np.ndarray  # by pair, from a first pass that never saw it; all 0 to do without


def matches(batch: TournamentBatch) -> tuple[np.ndarray, np.ndarray]:
    """Rows of true antecedents and of their rivals. Of several true ones, the best plays.

    Between equal scores that is the nearest, but for an omitted subject the most salient: it
    takes up the topic, however many other mentions of it came since.
    """
    pairs, truth, log_odds = batch
    omitted = pairs.mentions.equals("kind", ZERO)[pairs.anaphor]
    log_odds = log_odds - 1e-4 * omitted * pairs.mentions["salience"][pairs.antecedent]
    true = np.full(len(pairs.mentions), -1)
    best = best_first(pairs, log_odds, np.flatnonzero(truth == 1))
    true[pairs.anaphor[best]] = best
    rivals = np.flatnonzero((truth == 0) & (true[pairs.anaphor] >= 0))
    return true[pairs.anaphor[rivals]], rivals


def train_tournament(batches: Sequence[TournamentBatch], without: Sequence[str] = ()) -> Tournament:
    everything = Features.fit([batch.pairs.mentions for batch in batches], without)
    mention_features = {
        name: vs for name, vs in everything.mention_features.items() if len(vs) <= MOST_VALUES
    }
    tournament = Tournament(Features(everything.pair_features, mention_features), list(without), {})
    played = [matches(batch) for batch in batches]
    kind, strength = (
        np.concatenate([column(c)[rivals] for c, (_, rivals) in zip(batches, played, strict=True)])
        for column in (lambda c: kinds(c.pairs)[c.pairs.anaphor], lambda c: c.log_odds)
    )
    order = np.lexsort((np.random.default_rng(0).random(len(kind)), -strength))
    kept = np.zeros(len(kind), bool)
    for each in range(3):
        kept[order[kind[order] == each][:MATCHES]] = True
    parts = np.split(kept, np.cumsum([len(rivals) for _, rivals in played])[:-1])
    played = [
        (true[part], rivals[part]) for (true, rivals), part in zip(played, parts, strict=True)
    ]
    inputs = vstack(
        [_inputs(tournament, c, *np.sort(m, 0)) for c, m in zip(batches, played, strict=True)]
    )
    left_wins = np.concatenate([true < rivals for true, rivals in played])
    fitted = np.array([_fit(inputs[kind[kept] == k], left_wins[kind[kept] == k]) for k in range(3)])
    pair_features, words = len(everything.pair_features), tournament.features.size
    sides, compared, score = np.split(
        fitted.astype(np.float32), [2 * (pair_features + words), -1], 1
    )
    by_side = sides.reshape(3, 2, -1).swapaxes(0, 1)
    tournament.weights = {
        "bits": by_side[:, :, :pair_features],
        "words": by_side[:, :, pair_features:],
        "compared": compared,
        "score": np.maximum(score[:, 0], LEAST_SCORE_WEIGHT),
    }
    return tournament


def _inputs(
    tournament: Tournament, batch: TournamentBatch, left: np.ndarray, right: np.ndarray
) -> csr_matrix:
    """Each match as the left candidate, the right one, their comparison and their scores."""
    pairs, features = batch.pairs, tournament.features
    pair_features, ids = features.matrix(pairs), features.ids(pairs.mentions)
    blocks = []
    for rows in (left, right):
        own = ids[pairs.antecedent[rows]]
        words = np.ones(own.size, np.float32), own.ravel(), np.arange(len(own) + 1) * own.shape[1]
        blocks += [pair_features[:, rows].T, csr_matrix(words, (len(own), features.size))]
    blocks.append(Comparisons(pairs, tournament.without)(left, right))
    blocks.append((batch.log_odds[left] - batch.log_odds[right])[:, None])
    return hstack([csr_matrix(block, dtype=np.float32) for block in blocks], "csr")


def _fit(inputs: csr_matrix, left_wins: np.ndarray) -> np.ndarray:
    """With one class or none, as in a tiny corpus, the first pass's score decides alone."""
    if len(np.unique(left_wins)) < 2:
        return np.zeros(inputs.shape[1])
    svm = LinearSVC(C=0.003, fit_intercept=False, dual=False, tol=1e-3)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        weights: np.ndarray = svm.fit(inputs, left_wins).coef_[0]
    return weights
