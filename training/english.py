"""The embedded English model, and the rule pack that is mined with it."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rcm_rules import load
from rcm_rules.document import Record
from rcm_rules.formats import read
from rcm_rules.mining import mine
from rcm_rules.recipe import load_recipe
from rcm_rules.resources import RULES
from rcm_rules.training import train
from rcm_rules.training.folder import CORRECTIONS, MINED
from training.embedding import embed
from training.gum import commercial_gum

RECIPE = replace(load_recipe(), train_on=["given", "found"], epochs=2, folds=3)
_RELATION_TEMPLATES = ["rule1", "rule2", "rule3", "incompatible"]
_OPEN_TEMPLATES = ["missed_link", "wrong_link"]


def _partial(path: Path) -> list[Record]:
    """A corpus that marks only some of the mentions that GUM would."""
    return [Record(r.document, replace(r.chains, partial=True)) for r in read([path])]


def _raw(records: list[Record]) -> list[Record]:
    return [Record(replace(r.document, tokens=None), r.chains) for r in records]


def rebuild_model(corpora: Path, folder: Path) -> None:
    gap = _partial(corpora / "en/gap/development.tsv")
    further = [
        *_partial(corpora / "en/tne/train.jsonl"),
        *_partial(corpora / "en/litbank/train.jsonl"),
        *gap * 2,  # a passage teaches only one pronoun
    ]
    recipe = replace(RECIPE, templates=_RELATION_TEMPLATES)
    print(train(commercial_gum(corpora), folder, recipe=recipe, further=further))


def rebuild_rules(corpora: Path) -> None:
    """Relation rules from GUM and TNE; then corrections from GUM, whose conventions we follow."""
    gum, news = _raw(commercial_gum(corpora)), _partial(corpora / "en/tne/train.jsonl")
    (RULES / "en" / CORRECTIONS).unlink(missing_ok=True)
    for name, corpus, templates in (
        (MINED, gum + news, _RELATION_TEMPLATES),
        (CORRECTIONS, gum, _OPEN_TEMPLATES),
    ):
        # The file is set aside, or the miner would take its rules for standing ones.
        path = RULES / "en" / name
        draft = (
            path.rename(path.with_suffix(".draft")) if path.exists() else path.with_suffix(".draft")
        )
        resolver = load(mentions="found", relations="tagged")
        report = mine(corpus, draft, resolver, recipe=replace(RECIPE, templates=templates))
        draft.rename(path)
        print(f"{name}: {len(report.rules)} rules from {report.documents} documents")


def rebuild(corpora: Path) -> None:
    with TemporaryDirectory() as scratch:
        rebuild_model(corpora, Path(scratch) / "en")
        embed(Path(scratch) / "en", "en")
    rebuild_rules(corpora)
