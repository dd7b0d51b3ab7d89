"""The four-way table of Iida et al.: best-first and the tournament, without and with centering.

python -m benchmarks.tournament CORPORA ja    omitted subjects, five folds of WAC
python -m benchmarks.tournament CORPORA en    pronouns of GUM dev
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from rcm_rules.core.columns import run_starts
from rcm_rules.core.document import Record
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.first_pass.examples import Examples
from rcm_rules.engine.first_pass.features import Features
from rcm_rules.engine.first_pass.maxent import Maxent
from rcm_rules.engine.first_pass.ranker import Ranker
from rcm_rules.engine.model import Model
from rcm_rules.engine.preparation import Options, prepare
from rcm_rules.engine.recipe import load_recipe
from rcm_rules.engine.search.antecedents import Search, best_first, closest_first
from rcm_rules.engine.search.linking import Linker
from rcm_rules.engine.search.tournament_training import TournamentBatch, train_tournament
from rcm_rules.firing.firings import Firings
from rcm_rules.formats import read
from rcm_rules.formats.knp.phrases import NOMINAL
from rcm_rules.languages import load_language
from rcm_rules.languages.ja.analyser import JapaneseAnalyser
from rcm_rules.scoring.scores import Scores
from rcm_rules.scoring.significance import paired_bootstrap
from rcm_rules.study.keys import Key
from rcm_rules.training.trainer import unseen_attributes

CENTERING = [
    *(
        "cf_rank",
        "is_cb",
        "transition",
        "kameyama_transition",
        "clause_distance",
        "previous_cp",
        "previous_cb",
    ),
    *("salience", "earlier_in_slot", "topics_between", "srl_order", "srl_preferred"),
]
DETECTOR = ["subject_earlier", "subject_outside", "subject_share", "subject_belief"]
SHARES = (1 / 8, 1 / 4, 1 / 2, 1)  # of the training documents
BOTH, RANKER, STACKED = "tournament + centering", "ranker, best-first", "ranker, tournament"


class Corpus:
    """The pairs of a corpus, and among them those of the anaphors that are asked about."""

    def __init__(self, records: Sequence[Record], model: Model, kind: str) -> None:
        documents = prepare([r.document for r in records], model, Options(relations="none"))
        self.pairs = Engine(model).candidates(documents)
        self.table = table = self.pairs.mentions
        self.key = Key.of(table, records, same_mentions=True)
        self.truth = self.key.truth(self.pairs)
        chain = table["document"].astype(np.int64) << 32 | self.key.entity.clip(0)
        first = np.unique(np.where(self.key.entity < 0, -1, chain), return_index=True)[1]
        # Whether or not a true antecedent is among its candidates.
        self.asked = table.equals("kind", kind) & (self.key.entity >= 0)
        self.asked[first] = False
        offered = np.ones(len(table), bool)
        if kind == "zero":  # a KNP key's other mentions are there only because they are answers
            offered = np.any([table.equals("tag", tag) for tag in NOMINAL], 0)
        self.rows = np.flatnonzero(self.asked[self.pairs.anaphor] & offered[self.pairs.antecedent])
        self.own = self.pairs.take(self.rows)
        self.document = table["document"][self.asked]

    def right(self, chosen: np.ndarray) -> np.ndarray:
        """By asked anaphor, whether the chosen row of `own` is in its chain."""
        return self.by_anaphor(chosen, self.truth[self.rows[chosen]] == 1)

    def by_anaphor(self, chosen: np.ndarray, values: np.ndarray) -> np.ndarray:
        spread = np.zeros(len(self.table), values.dtype)
        spread[self.own.anaphor[chosen]] = values
        return spread[self.asked]

    def truth_within(self, documents: np.ndarray) -> np.ndarray:
        return np.where(documents[self.table["document"][self.pairs.anaphor]], self.truth, -1)


@dataclass
class Trial:
    """Models learn from the chosen documents of one corpus, and answer for another."""

    model: Model
    train: Corpus
    documents: np.ndarray
    test: Corpus

    def first_pass(
        self, learner: type[Ranker | Maxent], without: list[str], everything: bool
    ) -> Ranker | Maxent:
        """The ranker learns from every anaphor, as it does when shipped."""
        train, truth = self.train, self.train.truth_within(self.documents)
        pairs, truth = (train.pairs, truth) if everything else (train.own, truth[train.rows])
        known = np.flatnonzero(truth >= 0)
        features = Features.fit([train.table], [*unseen_attributes(self.model), *without])
        examples = Examples.of(features, [pairs.take(known)], [truth[known]])
        return learner.train(examples, np.flatnonzero(np.diff(examples.edges)), self.model.recipe)

    def slides(self) -> dict[str, np.ndarray]:
        """Each model's right answers, and under "confidence" the full tournament's margins."""
        train, test = self.train, self.test
        rows, found = np.arange(len(test.own)), {}
        truth = train.truth_within(self.documents)[train.rows]
        for suffix, without in (("", CENTERING + DETECTOR), (" + centering", DETECTOR)):
            log_odds = self.first_pass(Maxent, without, everything=False).score(test.own)
            best = best_first(test.own, log_odds, rows)
            if not suffix:
                passing = np.union1d(np.flatnonzero(log_odds > 0), best)
                found["closest-first"] = test.right(closest_first(test.own, log_odds, passing))
            found[f"best-first{suffix}"] = test.right(best)
            batch = TournamentBatch(train.own, truth, np.zeros(len(truth)))
            tournament = train_tournament([batch], [*unseen_attributes(self.model), *without])
            winners, margins = tournament.play(test.own, np.zeros(len(rows)), rows)
            found[f"tournament{suffix}"] = test.right(winners)
        return found | {"confidence": test.by_anaphor(winners, margins)}


def interval(values: np.ndarray, document: np.ndarray) -> str:
    """The mean in percent, and the middle 95% of it over documents drawn with replacement."""
    sums, sizes = np.bincount(document, values), np.bincount(document)
    sums, sizes = sums[sizes > 0], sizes[sizes > 0]
    draws = np.random.default_rng(0).integers(len(sums), size=(2000, len(sums)))
    low, high = np.percentile(100 * sums[draws].sum(1) / sizes[draws].sum(1), [2.5, 97.5])
    return f"{100 * values.mean():5.1f} ({low:.1f} to {high:.1f})"


def report(curves: dict[float, dict[str, np.ndarray]], test: Corpus, hard: np.ndarray) -> None:
    final = curves[1]
    confidence = final.pop("confidence")
    shares = "".join(f"{share:7.0%}" for share in SHARES[:-1])
    print(f"{len(hard)} anaphors, {hard.sum()} of them not in the first noun phrase's chain")
    print(f"{'':26}{shares}  {'all':21} not the first")
    for name, right in final.items():
        curve = [curves[share].get(name) for share in SHARES[:-1]]
        cells = "".join(" " * 7 if c is None else f"{100 * c.mean():7.1f}" for c in curve)
        print(
            f"{name:26}{cells}  {interval(right, test.document)}  {100 * right[hard].mean():5.1f}"
        )
    for one, other in (
        ("best-first + centering", "best-first"),
        ("tournament", "best-first"),
        (BOTH, "tournament"),
        (STACKED, RANKER),
    ):
        print(f"{one} minus {other}:", interval(1.0 * final[one] - final[other], test.document))
    ordered = final[BOTH][np.argsort(-confidence, kind="stable")]
    print(f"precision of {BOTH}, by coverage:")
    for tenth in range(1, 11):
        print(f"{tenth / 10:7.0%}{100 * ordered[: len(ordered) * tenth // 10].mean():7.1f}")


def baselines(test: Corpus) -> dict[str, np.ndarray]:
    table, entity = test.table, test.key.entity
    phrases = np.flatnonzero(table["referring"] & ~table.equals("dependency", "compound"))
    first = np.full(len(table.documents), -1)
    opening = phrases[run_starts(table["document"][phrases])]
    first[table["document"][opening]] = entity[opening]
    found = {"first noun phrase": first[test.document] == entity[test.asked]}
    if len(topics := np.flatnonzero(table["salience"][test.own.antecedent] == 0)):
        found["last wa"] = test.right(closest_first(test.own, np.zeros(0), topics))
    return found


def japanese(corpora: Path) -> None:
    from rebuild.japanese import RECIPE
    from rebuild.subjects import Lessons

    model, records = (
        Model(Path(), load_language("ja"), load_recipe(RECIPE)),
        list(read(corpora / "ja/wac/train")),
    )
    analyser, number = model.language.analyser, np.arange(len(records))
    assert isinstance(analyser, JapaneseAnalyser)
    # The embedded detector has seen every fold.
    analyser.detector = Lessons(records, analyser.vectors).held_out(number % 5)
    corpus = Corpus(records, model, "zero")
    rows = np.arange(len(corpus.own))
    fold_of_row = corpus.table["document"][corpus.own.anaphor] % 5
    curves: dict[float, dict[str, np.ndarray]] = {share: {} for share in SHARES}
    curves[1] = baselines(corpus)
    log_odds = np.zeros(len(rows), np.float32)

    def keep(share: float, fold: int, found: dict[str, np.ndarray]) -> None:
        for name, values in found.items():
            kept = curves[share].setdefault(name, np.zeros_like(values))
            kept[corpus.document % 5 == fold] = values[corpus.document % 5 == fold]

    for share in SHARES:
        for fold in range(5):
            trial = Trial(
                model, corpus, (number % 5 != fold) & (number // 5 % 8 < 8 * share), corpus
            )
            keep(share, fold, trial.slides())
    for fold in range(5):
        ranker = Trial(model, corpus, number % 5 != fold, corpus).first_pass(Ranker, [], True)
        log_odds[fold_of_row == fold] = ranker.score(corpus.own)[fold_of_row == fold]
    curves[1][RANKER] = corpus.right(best_first(corpus.own, log_odds, rows))
    for fold in range(5):
        truth = corpus.truth_within(number % 5 != fold)[corpus.rows]
        stacked = train_tournament(
            [TournamentBatch(corpus.own, truth, log_odds)], unseen_attributes(model)
        )
        keep(1, fold, {STACKED: corpus.right(stacked.play(corpus.own, log_odds, rows)[0])})
    report(curves, corpus, ~curves[1]["first noun phrase"])


def english(corpora: Path) -> None:
    model = Model(Path(), load_language("en"), replace(load_recipe(), epochs=3))
    train, dev = (
        Corpus(list(read(corpora / "en/gum" / split)), model, "pronoun")
        for split in ("train", "dev")
    )
    number = np.arange(len(train.table.documents))
    curves = {share: Trial(model, train, number % 8 < 8 * share, dev).slides() for share in SHARES}
    held_out = np.zeros(len(train.pairs), np.float32)
    for fold in range(2):
        ranker = Trial(model, train, number % 2 != fold, dev).first_pass(Ranker, [], True)
        rows = np.flatnonzero(train.table["document"][train.pairs.anaphor] % 2 == fold)
        held_out[rows] = ranker.score(train.pairs.take(rows))
    batch = TournamentBatch(train.pairs, train.truth, held_out)
    stacked = train_tournament([batch], unseen_attributes(model))
    log_odds = Trial(model, train, number >= 0, dev).first_pass(Ranker, [], True).score(dev.pairs)
    searches: dict[str, Search] = {RANKER: best_first, STACKED: stacked}
    for name, search in searches.items():
        curves[1][name] = dev.right(search(dev.own, log_odds[dev.rows], np.arange(len(dev.own))))
    report(curves, dev, ~baselines(dev)["first noun phrase"])
    whole_chains(dev, log_odds, searches | {"ranker, closest-first": closest_first})


def whole_chains(dev: Corpus, log_odds: np.ndarray, searches: dict[str, Search]) -> None:
    print("CoNLL F1 over all mentions, without singletons or rules, and minus best-first's:")
    scores = {}
    for name, search in searches.items():
        entity = Linker(search, 0).link(dev.pairs, log_odds, Firings([], [])).entity
        ids = (document.id for document in dev.table.documents)
        scores[name] = Scores.from_counts(ids, dev.key.counts(dev.table, entity))
        gain, low, high, _ = (100 * x for x in paired_bootstrap(scores[name], scores[RANKER]))
        print(f"{name:26}{100 * scores[name].conll:7.1f}{gain:+7.1f} ({low:.1f} to {high:.1f})")


if __name__ == "__main__":
    {"ja": japanese, "en": english}[sys.argv[2]](Path(sys.argv[1]))
