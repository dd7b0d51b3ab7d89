"""One run of `rcm mine`: from a corpus, through cross-validation, to a rule file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rcm_rules.collection.engine import CollectionEngine
from rcm_rules.core import files
from rcm_rules.core.document import Record
from rcm_rules.core.pieces import pieces
from rcm_rules.core.progress import Progress, silent
from rcm_rules.dsl.merging import Change, with_threshold
from rcm_rules.dsl.syntax import MentionRule, Rule
from rcm_rules.engine.engine import Engine, HasEngine
from rcm_rules.engine.model import fingerprint
from rcm_rules.engine.recipe import Recipe, load_recipe
from rcm_rules.mining.advice import advise
from rcm_rules.mining.conventions import mine_conventions
from rcm_rules.mining.miner import mine_rules
from rcm_rules.mining.notes import NOTED, mention_notes, pair_notes
from rcm_rules.mining.rule_file import HEADER, beneath, without_mined, write_rules, write_weights
from rcm_rules.mining.stages import Proposal, Stages, with_best_threshold, with_pair_rules
from rcm_rules.mining.standards import Rejection
from rcm_rules.mining.validation import Split, Validation, splits_of, validate
from rcm_rules.study.across import study_across
from rcm_rules.study.cache import Cache
from rcm_rules.study.corpus import engine_of, gather_parts, listed, require_labels
from rcm_rules.study.judged import study_of
from rcm_rules.study.judgments import Judgments
from rcm_rules.study.leaks import reveal_chains
from rcm_rules.study.provenance import stamped
from rcm_rules.study.study import Study

_LARGE = 150_000  # words; the folds of a larger corpus would cost more than they tell


@dataclass
class Report:
    documents: int
    rules: list[Rule]
    rejected: list[Rejection]
    changes: list[Change]
    mention_rules: list[MentionRule]
    threshold: float | None  # a score, if one was fitted
    validation: Validation | None  # None where no score on held-out documents can be had
    advice: list[str]  # why little was found, and what to try


def mine(
    records: Iterable[Record],
    path: str | Path,
    resolver: HasEngine | None = None,
    *,
    recipe: str | Path | Recipe | None = None,
    responses: Iterable[Record] | None = None,
    judgments: Judgments | None = None,
    fit_weights: bool = False,
    quote: bool = False,
    cache: Cache | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Report:
    """Mine a labelled corpus for rules to lay over a resolver's, and write them to `path`.

    `judgments` take the place of the corpus's own key. `fit_weights` also rewrites the weights of
    the user's own rules, in their files. With `quote`, the comments hold words of the corpus.
    """
    path = Path(path)
    base = beneath(engine_of(resolver, responses), path)
    standards = load_recipe(recipe or "default")
    engine = without_mined(base, files.read_text(path) if path.exists() else HEADER, path)
    corpus = listed(records)
    if isinstance(engine, CollectionEngine):
        whole = study_across(corpus, engine, progress, cache, jobs=jobs, scheduler=scheduler)
        return _mine_across(whole, standards, base, path, fit_weights, progress)
    if judgments is None:
        require_labels(corpus)
        engine = _without_leaks(corpus, engine)
    else:
        # Judged pairs are mostly a rule's own firings: they tell no base rate, and no score.
        standards = replace(standards, beat_base_rate=False, cross_validate=False)
    folds, held = _folds(corpus, standards)
    options: dict[str, Any] = {"jobs": jobs, "scheduler": scheduler}
    batches = gather_parts(folds, engine, responses, progress, cache, **options)
    own = _weighted(engine) if fit_weights else []
    studies = [Study(engine, its) for its in batches]
    study = Study.joined(studies) if held else study_of(engine, batches[0], judgments)
    found, validation = _find(study, splits_of(studies, held), standards, own, progress)
    notes = mention_notes(study, found.mention_rules, quote)
    rules = [rule for rule in found.rules if rule.origin]
    sample = found.study(engine, study.batches[:NOTED]) if rules else study
    notes |= pair_notes(sample, rules, quote)

    def amend(text: str) -> str:
        return with_threshold(stamped(text, study.documents), path, found.threshold)

    changes = write_rules(path, [*found.mention_rules, *rules], base, amend, notes)
    changes += write_weights([rule for rule in found.rules if not rule.origin])
    advice = list(advise(study, found, validation))
    mined = found.mention_rules, found.threshold
    return Report(len(corpus), rules, found.rejected, changes, *mined, validation, advice)


def _mine_across(
    study: Study, recipe: Recipe, base: Engine, path: Path, fit_weights: bool, progress: Progress
) -> Report:
    """A collection is one table, so no part of it can be held out."""
    own = _weighted(study.engine) if fit_weights else []
    mined = mine_rules(study, recipe, progress, own=own)
    rules = [rule for rule in mined.rules if rule.origin]
    changes = write_rules(path, rules, base, lambda text: stamped(text, study.documents), {})
    changes += write_weights([rule for rule in mined.rules if not rule.origin])
    advice = ["No documents were held out: check these rules on others with `rcm audit --across`."]
    return Report(len(study.documents), rules, mined.rejected, changes, [], None, None, advice)


def _find(
    study: Study, splits: Sequence[Split], recipe: Recipe, own: Sequence[Rule], progress: Progress
) -> tuple[Proposal, Validation | None]:
    """What is worth writing. A large corpus has one split, whose findings stand."""
    engine = study.engine
    if not splits:
        mined = mine_rules(study, recipe, progress, own=own)
        return Proposal(rules=mined.rules, rejected=mined.rejected), None
    ours = engine.options.first_pass == "model"
    wanted = Stages(ours, ours and engine.ruleset.threshold is None, True)
    validation = validate(splits, recipe, wanted, own, progress)
    if len(splits) == 1:
        return validation.findings[0], validation
    stages = validation.stages
    found = Proposal(mine_conventions(study, recipe) if stages.mentions else [])
    study = found.study(engine, study.batches) if found.mention_rules else study
    found = with_best_threshold(found, study) if stages.threshold else found
    if stages.pairs or "pair rules" not in validation.losses:
        ruled = with_pair_rules(found, engine, study, recipe, wanted, own, progress)
        found = ruled if stages.pairs else replace(found, rejected=_unproven(ruled))
    return found, validation


def _unproven(found: Proposal) -> list[Rejection]:
    why = "no fold found it, so it could not be tried on held-out documents"
    return [*found.rejected, *(Rejection(rule, why) for rule in found.rules)]


def _folds(corpus: list[Record], recipe: Recipe) -> tuple[list[list[Record]], int]:
    """The corpus in parts, and how many of them are held out in turn. Copies share a part."""
    prints = [fingerprint(record.document) for record in corpus]
    place = {text: number for number, text in enumerate(dict.fromkeys(prints))}
    if not recipe.cross_validate or len(place) < 2:
        return [corpus], 0
    size = sum(len(pieces(record.document.text)) for record in corpus)
    count = min(recipe.folds if size <= _LARGE else max(5 * size // _LARGE, 5), len(place))
    numbers = [place[text] % count for text in prints]
    if size > _LARGE:
        numbers, count = [min(number, 1) for number in numbers], 2
    parts = [[r for r, n in zip(corpus, numbers, strict=True) if n == i] for i in range(count)]
    return parts, count if size <= _LARGE else 1


def _without_leaks(corpus: list[Record], engine: Engine) -> Engine:
    if engine.options.relations in ("auto", "given") and reveal_chains(corpus):
        options = replace(engine.options, relations="tagged")
        return Engine(engine.model, engine.layers, options, engine.known)
    return engine


def _weighted(engine: Engine) -> list[Rule]:
    """The user's own rules that have a weight to fit."""
    written = (rule for rule in engine.rules if engine.ruleset.layer[rule.name] and not rule.origin)
    return [rule for rule in written if rule.verdict in ("more_likely", "less_likely")]
