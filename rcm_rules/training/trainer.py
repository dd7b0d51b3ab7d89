"""Training, stage by stage. Each stage learns from what the earlier ones gave out of fold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rcm_rules.analysis.language import Language
from rcm_rules.attributes import omission
from rcm_rules.core.document import Record
from rcm_rules.core.errors import RcmError
from rcm_rules.core.plurals import counted
from rcm_rules.core.progress import Progress, silent
from rcm_rules.dsl.loading import load
from rcm_rules.dsl.loading import shipped as shipped_rules
from rcm_rules.dsl.parser import parse
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.first_pass.bilinear import BilinearRanker
from rcm_rules.engine.first_pass.examples import Examples
from rcm_rules.engine.first_pass.features import Features
from rcm_rules.engine.first_pass.models import MODELS, save_first_pass
from rcm_rules.engine.first_pass.ranker import Ranker
from rcm_rules.engine.model import Model, fingerprint
from rcm_rules.engine.outcome import ScoredPairs
from rcm_rules.engine.preparation import Options, prepare
from rcm_rules.engine.recipe import Recipe, load_recipe
from rcm_rules.engine.rescoring.paper import PaperRescorer
from rcm_rules.firing.firings import fire
from rcm_rules.languages import DEFAULT, load_language
from rcm_rules.mining.miner import choices_of, mine_rules
from rcm_rules.mining.rule_file import HEADER, write_rules
from rcm_rules.mining.standards import Judge
from rcm_rules.study.corpus import Batch, by_fold, listed, require_labels
from rcm_rules.study.keys import Key
from rcm_rules.study.study import Study
from rcm_rules.tables.pairs import PairTable
from rcm_rules.training import taggers
from rcm_rules.training.folder import MINED, copy_rules, model_folder
from rcm_rules.training.tuning import best_threshold, disabling, harmful_heuristics


@dataclass
class Summary:
    documents: int
    unlabelled: int  # of those, the documents with no chains, which teach nothing of coreference
    mentions: int
    rules: int
    disabled: list[str]
    first_pass: float  # CoNLL F1 out of fold, without singletons
    familiar: int  # documents that the starting model was trained on, which no fold can unlearn

    def __str__(self) -> str:
        text = f"trained on {self.documents:,} documents with {self.mentions:,} mentions"
        text += f" (no chains in {counted(self.unlabelled, 'document')})" if self.unlabelled else ""
        text += f"; {counted(self.rules, 'rule')} mined"
        text += f"; the first pass scores {100 * self.first_pass:.1f} CoNLL F1"
        text += " under cross-validation"
        if self.familiar:
            known = counted(self.familiar, "document")
            text += f", which is too good: the starting model knew {known}"
        return text + (f"; disabled {', '.join(self.disabled)}" if self.disabled else "")


class TrainingBatch(NamedTuple):
    fold: int | None
    pairs: PairTable
    key: Key
    studied: bool  # the threshold and the rules are fitted on it


def train(
    records: Iterable[Record],
    output: str | Path,
    *,
    recipe: str | Path | Recipe | None = None,
    lang: str | Language = DEFAULT,
    rules: Sequence[str | Path] = (),
    start: Model | None = None,
    further: Iterable[Record] = (),
    progress: Progress = silent,
) -> Summary:
    """Train a model into the folder `output`, which changes only if all goes well.

    With `start`, the first pass begins from that model's weights, even of another language.
    It also learns from the raw text of `further` documents. Their keys may follow other
    conventions, so nothing is tuned or mined on them.
    """
    recipe = load_recipe(recipe or "default")
    if start:
        if "maxent" in (start.recipe.first_pass, recipe.first_pass):
            raise RcmError("only a ranker can start from another model, which must be a ranker too")
        recipe = replace(recipe, first_pass=start.recipe.first_pass)
    language = lang if isinstance(lang, Language) else load_language(lang)
    if start and start.lang == lang:
        language = start.language  # its weights suit its own analyser
    own = [Path(path) for path in rules]
    layers = load([shipped_rules(language.code), own]).layer
    spared = {name for name, layer in layers.items() if layer}
    corpus = listed(records)
    require_labels(corpus)
    others = listed(more) if (more := list(further)) else []
    with model_folder(Path(output)) as folder:
        copy_rules(folder, language.code, own)
        model = Model(folder, language, recipe, parts=["rules"], seen=_folds(corpus, recipe))
        model.seen = {**(_folds(others, recipe) if others else {}), **model.seen}
        training = list(_batches(model, corpus, progress))
        training += _further_batches(model, others, progress)
        batches = _train_first_pass(model, training, start, progress)
        if recipe.search == "tournament":
            _train_tournament(model, batches)
        mentions = sum(len(record.document.mentions or ()) for record in corpus)
        unlabelled = sum(not record.chains.entity for record in corpus)
        familiar = sum(fingerprint(r.document) in start.seen for r in corpus) if start else 0
        fitted = fit_rules(model, batches, spared, progress)
        summary = Summary(len(corpus), unlabelled, mentions, *fitted, familiar)
        model.save()
    return summary


def _folds(corpus: Sequence[Record], recipe: Recipe) -> dict[str, int]:
    """Copies of one text share a fold."""
    texts = sorted({fingerprint(record.document) for record in corpus})
    if len(texts) < 2:
        raise RcmError("training needs at least two different documents, to hold one out")
    return {text: place % recipe.folds for place, text in enumerate(texts)}


def _batches(model: Model, corpus: Sequence[Record], progress: Progress) -> Iterator[TrainingBatch]:
    """The corpus as pairs. On the way it trains the parts that need only its analysis."""
    groups = list(by_fold(corpus, model.seen))
    analysed = []
    for done, (_, records) in enumerate(groups, 1):
        analysed.append(prepare([record.document for record in records], model, Options()))
        progress("analysing", done, len(groups))
    documents = [document for batch in analysed for document in batch]
    if model.recipe.mention_finder == "nymble":
        taggers.train_front_end(model, documents)
    if taggers.needs_own_tagger(model, taggers.adopt_labels(model, corpus)):
        taggers.train_taggers(model, documents, len(set(model.seen.values())))
    engine = Engine(replace(model))
    for done, ((fold, records), prepared) in enumerate(zip(groups, analysed, strict=True), 1):
        for source in model.recipe.train_on:
            found = source == "found"
            pairs = _found_pairs(engine, records) if found else engine.candidates(prepared)
            # The rules are for what the model will meet: found mentions, if it learns from any.
            studied = found == ("found" in model.recipe.train_on)
            yield TrainingBatch(fold, pairs, Key.of(pairs.mentions, records, not found), studied)
        progress("pairing mentions", done, len(groups))


def _further_batches(
    model: Model, corpus: Sequence[Record], progress: Progress
) -> Iterator[TrainingBatch]:
    engine, done = Engine(replace(model)), 0
    for fold, records in by_fold(corpus, model.seen):
        pairs = _found_pairs(engine, records)
        yield TrainingBatch(fold, pairs, Key.of(pairs.mentions, records, False), False)
        progress("analysing further texts", done := done + len(records), len(corpus))


def _found_pairs(engine: Engine, records: Sequence[Record]) -> PairTable:
    raw = [replace(record.document, tokens=None) for record in records]
    return engine.candidates(prepare(raw, engine.model, Options("found", "tagged")))


def unseen_attributes(model: Model) -> list[str]:
    """Those that the recipe leaves out, and those for omitted subjects if the language has none."""
    return [*model.recipe.without, *(() if model.language.omits_subjects else omission.NAMES)]


def _train_tournament(model: Model, batches: Sequence[Batch]) -> None:
    from rcm_rules.engine.search.tournament_training import TournamentBatch, train_tournament

    scored = [
        TournamentBatch(b.scored.pairs, b.key.truth(b.scored.pairs), b.scored.model_log_odds)
        for b in batches
    ]
    train_tournament(scored, unseen_attributes(model)).save(model.folder)
    model.parts.append("tournament")


def _train_first_pass(
    model: Model, training: Sequence[TrainingBatch], start: Model | None, progress: Progress
) -> list[Batch]:
    """Save a first pass without each fold and one with all. Returns the out-of-fold scores."""
    recipe, tables = model.recipe, [batch.pairs.mentions for batch in training]
    features = Features.fit(tables, unseen_attributes(model))
    learn = MODELS[recipe.first_pass].train
    if start and isinstance(earlier := start.first_pass, Ranker | BilinearRanker):
        if same_language := start.language.folder == model.language.folder:
            features = features.with_words_of(earlier.features)
        learn = partial(learn, start=earlier.carried_to(features, same_language))
    truths = [batch.key.truth(batch.pairs) for batch in training]
    examples = Examples.of(features, [batch.pairs for batch in training], truths)
    if len(set(examples.corefer.tolist())) < 2:
        raise RcmError("the corpus has only one class among the pairs that are near enough to link")
    fold_of = np.repeat([batch.fold or 0 for batch in training], [len(table) for table in tables])
    taught = np.diff(examples.edges) > 0
    folds = sorted(set(model.seen.values()))
    batches = []
    for done, fold in enumerate([*folds, None]):
        progress("training the first pass", done, len(folds) + 1)
        rest = taught & (fold_of != fold)
        first_pass = learn(examples, np.flatnonzero(rest if rest.any() else taught), recipe)
        folder = model.folder if fold is None else model.without_fold(fold).folder
        folder.mkdir(parents=True, exist_ok=True)
        save_first_pass(folder, recipe.first_pass, first_pass)
        batches += [
            Batch(ScoredPairs(batch.pairs, first_pass.score(batch.pairs), None, fold), batch.key)
            for batch in training
            if batch.fold == fold and batch.studied
        ]
    return batches


def fit_rules(
    model: Model, batches: Sequence[Batch], spared: set[str], progress: Progress = silent
) -> tuple[int, list[str], float]:
    """Tune the model and mine its rules: their number, the heuristics dropped, and the score."""
    recipe = model.recipe
    progress("tuning", 0, 1)
    model.threshold = best_threshold(Engine(model), batches)
    base = Engine(model)
    harmful = harmful_heuristics(base, batches, spared) if recipe.drop_harmful_heuristics else []
    path, text = model.folder / "rules" / MINED, HEADER + disabling(harmful)
    study = Study(base.under([parse(text, path)]), batches)
    mined = mine_rules(study, recipe, progress, weigh=recipe.rescorer == "weights").rules
    if recipe.rescorer == "paper":
        choices = choices_of(study, list(Judge(study, recipe).measure(mined)))
        firings = [fire(mined, study.engine.compiler, pairs) for pairs in study.pairs]
        PaperRescorer.train(study.pairs, firings, choices).save(model.folder)
        model.parts.append("rescorer")
    write_rules(path, mined, base, lambda _: text)
    return len(mined), harmful, study.scores(pairs.first_pass.entity for pairs in study.pairs).conll
