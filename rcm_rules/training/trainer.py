"""Training, stage by stage. Each stage learns from what the earlier ones gave out of fold."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rcm_rules.analysis.language import Language
from rcm_rules.attributes import ATTRIBUTES, omission
from rcm_rules.core import files
from rcm_rules.core.document import KINDS, Record
from rcm_rules.core.errors import RcmError
from rcm_rules.core.progress import Progress, silent
from rcm_rules.dsl.loading import load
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
from rcm_rules.languages import DEFAULT, load_language, load_model
from rcm_rules.mining.miner import choices_of, mine_rules
from rcm_rules.mining.notes import NOTED, pair_notes
from rcm_rules.mining.rule_file import HEADER, write_rules
from rcm_rules.mining.stages import Proposal
from rcm_rules.mining.standards import Judge
from rcm_rules.study.corpus import Batch, by_fold, listed, require_labels
from rcm_rules.study.keys import Key
from rcm_rules.study.study import Study
from rcm_rules.tables.pairs import PairTable
from rcm_rules.training import taggers
from rcm_rules.training.calibration import calibrate
from rcm_rules.training.comparison import HeldOut, compare, is_worse, restore, scored_by
from rcm_rules.training.folder import MINED, copy_rules, general_rules, model_folder
from rcm_rules.training.summary import Summary
from rcm_rules.training.tuning import best_threshold, disabling, harmful_heuristics


class TrainingBatch(NamedTuple):
    fold: int | None
    pairs: PairTable
    key: Key
    source: str  # "given" or "found" mentions of the corpus, or "further" documents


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
    One of the same language also lends its rules, and is kept if training does worse.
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
    adapted = start if start and start.language is language else None
    base = adapted.rule_files if adapted else general_rules(language.code, recipe)
    own = [Path(path) for path in rules]
    spared = {name for name, layer in load([base, own]).layer.items() if layer}
    corpus = listed(records)
    require_labels(corpus)
    others = listed(more) if (more := list(further)) else []
    with model_folder(Path(output)) as folder:
        copy_rules(folder, base, own)
        model = Model(folder, language, recipe, parts=["rules"], seen=_folds(corpus, recipe))
        model.cautious = True
        model.correction_scale = adapted.correction_scale if adapted else 1.0
        model.seen = {**(_folds(others, recipe) if others else {}), **model.seen}
        # An adapted model may meet either kind of mentions, whichever it learns from.
        sources = ["given", "found"] if adapted and language.folder else recipe.train_on
        training = list(_batches(model, corpus, sources, progress))
        training += _further_batches(model, others, progress)
        held_out = _train_first_pass(model, training, start, progress)
        summary = Summary.of(corpus, start)
        rival = adapted or _embedded(lang, corpus)
        _fit(model, held_out, summary, rival, adapted is not None, spared, progress)
        model.save()
    return summary


def _embedded(lang: str | Language, corpus: Sequence[Record]) -> Model | None:
    """The model that users have without training, if the corpus is a fair test of it."""
    with suppress(RcmError):
        if isinstance(lang, str):
            model = load_model(lang=lang)
            fair = not any(fingerprint(record.document) in model.seen for record in corpus)
            return model if fair and model.language is load_language(lang) else None
    return None


def _folds(corpus: Sequence[Record], recipe: Recipe) -> dict[str, int]:
    """Copies of one text share a fold."""
    texts = sorted({fingerprint(record.document) for record in corpus})
    if len(texts) < 2:
        raise RcmError("training needs at least two different documents, to hold one out")
    return {text: place % recipe.folds for place, text in enumerate(texts)}


def _batches(
    model: Model, corpus: Sequence[Record], sources: Sequence[str], progress: Progress
) -> Iterator[TrainingBatch]:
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
        for source in sources:
            found = source == "found"
            pairs = _found_pairs(engine, records) if found else engine.candidates(prepared)
            yield TrainingBatch(fold, pairs, Key.of(pairs.mentions, records, not found), source)
        progress("pairing mentions", done, len(groups))


def _further_batches(
    model: Model, corpus: Sequence[Record], progress: Progress
) -> Iterator[TrainingBatch]:
    engine, done = Engine(replace(model)), 0
    for fold, records in by_fold(corpus, model.seen):
        pairs = _found_pairs(engine, records)
        yield TrainingBatch(fold, pairs, Key.of(pairs.mentions, records, False), "further")
        progress("analysing further texts", done := done + len(records), len(corpus))


def _found_pairs(engine: Engine, records: Sequence[Record]) -> PairTable:
    raw = [replace(record.document, tokens=None) for record in records]
    return engine.candidates(prepare(raw, engine.model, Options("found", "tagged")))


def unseen_attributes(model: Model) -> list[str]:
    """Those that the recipe leaves out, and those for omitted subjects if the language has none."""
    recipe = model.recipe
    unseen = [*recipe.without, *(() if model.language.omits_subjects else omission.NAMES)]
    if recipe.first_pass == "maxent" and len(recipe.features) == len(KINDS):
        listed = set().union(*recipe.features.values())
        unseen += sorted({name.removeprefix("anaphor.") for name in ATTRIBUTES} - listed)
    return unseen


def _train_tournament(model: Model, batches: Sequence[Batch]) -> None:
    from rcm_rules.engine.search.tournament_training import TournamentBatch, train_tournament

    scored = [
        TournamentBatch(b.scored.pairs, b.key.truth(b.scored.pairs), b.scored.model_log_odds)
        for b in batches
    ]
    train_tournament(scored, unseen_attributes(model)).save(model.folder)
    model.parts.append("tournament")


def _train_first_pass(
    model: Model, batches: Sequence[TrainingBatch], start: Model | None, progress: Progress
) -> HeldOut:
    """Save a first pass without each fold and one with all. Returns the out-of-fold scores."""
    recipe = model.recipe
    training = [batch for batch in batches if batch.source in (*recipe.train_on, "further")]
    tables = [batch.pairs.mentions for batch in training]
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
    held_out: dict[str, list[Batch]] = {}
    for done, fold in enumerate([*folds, None]):
        progress("training the first pass", done, len(folds) + 1)
        rest = taught & (fold_of != fold)
        first_pass = learn(examples, np.flatnonzero(rest if rest.any() else taught), recipe)
        folder = model.folder if fold is None else model.without_fold(fold).folder
        folder.mkdir(parents=True, exist_ok=True)
        save_first_pass(folder, recipe.first_pass, first_pass)
        for batch in batches:
            if batch.fold == fold and batch.source != "further":
                scored = ScoredPairs(batch.pairs, first_pass.score(batch.pairs), None, fold)
                held_out.setdefault(batch.source, []).append(Batch(scored, batch.key))
    return held_out


def _fit(
    model: Model,
    held_out: HeldOut,
    summary: Summary,
    rival: Model | None,
    adapting: bool,
    spared: set[str],
    progress: Progress,
) -> None:
    """Tune the model, hold it against its rival, and mine its rules."""
    recipe, path = model.recipe, model.folder / "rules" / MINED
    # The rules are for what the model will meet: found mentions, if it learns from any.
    studied = "found" if "found" in recipe.train_on else "given"
    if recipe.search == "tournament":
        _train_tournament(model, held_out[studied])
    progress("tuning", 0, 1)
    tuned_on = [batch for kind in (held_out if adapting else [studied]) for batch in held_out[kind]]
    model.threshold = rival.threshold if rival and adapting else 0.0
    model.threshold = best_threshold(Engine(replace(model)), tuned_on, wary=adapting)
    if recipe.drop_harmful_heuristics:
        summary.disabled = harmful_heuristics(Engine(replace(model)), tuned_on, spared, adapting)
    if rival:
        tuned = Engine(replace(model), [[parse(disabling(summary.disabled), path)]])
        summary.rival = "starting" if adapting else "embedded"
        summary.comparisons = compare(tuned, held_out, rival)
        if adapting and is_worse(summary.comparisons):
            restore(model, rival)
            held_out, summary.disabled, summary.restored = scored_by(rival, held_out), [], True
    text = HEADER + disabling(summary.disabled)
    summary.rules, summary.first_pass = _mine(model, held_out[studied], path, text, progress)
    # Rules that suit one kind of mentions may harm the other. The paper's rescorer needs its own.
    droppable = adapting and summary.rules and recipe.rescorer == "weights"
    if rival and droppable and is_worse(compare(Engine(model), held_out, rival)):
        files.edit(path, lambda _: text)
        summary.rules = 0
    calibrate(model, held_out[studied])


def _mine(
    model: Model, batches: Sequence[Batch], path: Path, text: str, progress: Progress
) -> tuple[int, float]:
    """Write `text` and the mined rules. Returns their number, and the score without them."""
    recipe, base = model.recipe, Engine(model)
    study = Study(base.under([parse(text, path)]), batches)
    mined = mine_rules(study, recipe, progress, weigh=recipe.rescorer == "weights").rules
    if recipe.rescorer == "paper":
        choices = choices_of(study, list(Judge(study, recipe).measure(mined)))
        firings = [fire(mined, study.engine.compiler, pairs) for pairs in study.pairs]
        PaperRescorer.train(study.pairs, firings, choices).save(model.folder)
        model.parts.append("rescorer")
    ruled = Study(Proposal(rules=mined).laid_over(study.engine), batches[:NOTED])
    write_rules(path, mined, base, lambda _: text, pair_notes(ruled, mined))
    return len(mined), study.scores(pairs.first_pass.entity for pairs in study.pairs).conll
