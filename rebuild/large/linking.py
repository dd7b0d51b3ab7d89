"""The large model's first pass: an ensemble of bilinear rankers, and the model's folder."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from rcm_rules.analysis.pretrained.transformer import Transformer
from rcm_rules.attributes import ATTRIBUTES
from rcm_rules.core.files import writing_folder
from rcm_rules.core.storage import load_part, save_part
from rcm_rules.engine.first_pass.bilinear import BilinearRanker, ensemble
from rcm_rules.engine.first_pass.bilinear_descent import descend
from rcm_rules.engine.first_pass.examples import Examples
from rcm_rules.engine.first_pass.features import Features
from rcm_rules.engine.first_pass.models import save_first_pass
from rcm_rules.engine.first_pass.ranker import Weights
from rcm_rules.engine.model import Model
from rcm_rules.engine.recipe import load_recipe
from rcm_rules.formats import read
from rcm_rules.languages import load_model
from rcm_rules.languages.en.large import LargeEnglishAnalyser
from rebuild.gum import commercial_gum
from rebuild.large import lessons
from rebuild.large.lessons import Lesson
from rebuild.large.settings import FIRST_PASS, MEMBERS
from rebuild.large.swapping import with_other_names

log = logging.getLogger(__name__)


def untrained(work: Path, analyser: Path, transformer: Transformer) -> Model:
    """The large model with one of the analysers, before it has a first pass."""
    embedded = load_model()
    reader = LargeEnglishAnalyser(analyser, transformer)
    language = replace(embedded.language, folder=analyser, analyser=reader)
    recipe = replace(load_recipe(), first_pass="bilinear", train_on=["given", "found"])
    model = Model(work / "en-large", language, recipe, FIRST_PASS.threshold)
    return replace(
        model,
        cautious=True,
        correction_scale=FIRST_PASS.correction_scale,
        symmetric=embedded.symmetric,
    )


def all_lessons(
    corpora: Path, model: Model, halves: Sequence[Model]
) -> Iterator[tuple[str, Lesson]]:
    """Each with its kind.

    A parser knows its training texts by heart. So GUM's mentions are found by a parser that never
    saw them, and the first pass learns how far to trust one.
    """
    gum = commercial_gum(corpora)
    for half, blind in enumerate(halves):
        yield from (("found", lesson) for lesson in lessons.found_mentions(blind, gum[half::2]))
    yield from (("given", lesson) for lesson in lessons.given_mentions(model, gum))
    gap = list(read([corpora / "en/gap/development.tsv"]))
    yield from (("gap", lesson) for lesson in lessons.gap_passages(model, gap))
    for name, count in (("litbank", FIRST_PASS.litbank), ("tne", FIRST_PASS.tne)):
        records = list(read([corpora / "en" / name / "train.jsonl"]))[:count]
        yield from ((name, lesson) for lesson in lessons.other_conventions(model, records))
    renamed = list(with_other_names(gap))
    yield from (("renamed", lesson) for lesson in lessons.gap_passages(model, renamed))


def examples_of(taught: Sequence[tuple[str, Lesson]]) -> tuple[Examples, np.ndarray]:
    """The examples, and the kind of lesson that each mention is from."""
    tables = [lesson.pairs.mentions for _, lesson in taught]
    kinds = [kind for kind, _ in taught]
    embedded = load_model().first_pass.features
    read = {*dict(embedded.pair_features), *embedded.mention_features}
    unread = {name for name, a in ATTRIBUTES.items() if a.owner != "antecedent"} - read
    without = [*(name.removeprefix("anaphor.") for name in unread), *FIRST_PASS.without]
    features = Features.fit(
        [t for t, kind in zip(tables, kinds, strict=True) if kind != "renamed"], without
    )
    features.pair_features += [("paragraph_distance", n) for n in FIRST_PASS.paragraph_steps]
    examples = Examples.of(features, *zip(*(lesson for _, lesson in taught), strict=True))
    return examples, np.repeat(kinds, [len(table) for table in tables])


def train_member(examples: Examples, kinds: np.ndarray, seed: int) -> Weights:
    epochs, repeats, rate, dropout = MEMBERS[seed]
    anaphors = [np.flatnonzero(kinds == kind) for kind, n in repeats.items() for _ in range(n)]
    return descend(examples, np.concatenate(anaphors), epochs, None, seed, rate, dropout)


def _rounded(array: np.ndarray) -> np.ndarray:
    """Half floats with fewer significant bits, which compress better."""
    fraction, exponent = np.frexp(array.astype(np.float32))
    return np.ldexp(np.round(fraction * 2**FIRST_PASS.bits), exponent - FIRST_PASS.bits).astype(
        np.float16
    )


def build_model(
    corpora: Path, work: Path, transformer: Transformer, analyser: Path, halves: Sequence[Path]
) -> Path:
    model, *blind = (untrained(work, folder, transformer) for folder in (analyser, *halves))
    seeds = range(len(MEMBERS))
    if missing := [seed for seed in seeds if not (work / f"member-{seed}.json").is_file()]:
        examples, kinds = examples_of(list(all_lessons(corpora, model, blind)))
        features = examples.features
        settings = {"bits": features.pair_features, "slots": features.mention_features}
        for seed in missing:
            log.info("training member %d of %d", seed + 1, len(seeds))
            save_part(work, f"member-{seed}", settings, train_member(examples, kinds, seed))
    stored, members = zip(*(load_part(work, f"member-{seed}") for seed in seeds), strict=True)
    assert all(each == stored[0] for each in stored), "the members read different features"
    weights = {name: _rounded(array) for name, array in ensemble(list(members)).items()}
    weights["temperature"][:] = FIRST_PASS.temperature
    with writing_folder(model.folder) as draft:
        save_first_pass(
            draft, "bilinear", BilinearRanker(Features.stored(stored[0], work), weights)
        )
        replace(model, folder=draft).save()
    return model.folder
