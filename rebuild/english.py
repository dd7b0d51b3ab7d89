"""The embedded English model, and the rule pack that is mined with it.

python -m rebuild.english CORPORA
"""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rcm_rules import Resolver
from rcm_rules.core.document import Record
from rcm_rules.core.resources import RULES
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.preparation import Options
from rcm_rules.engine.recipe import load_recipe
from rcm_rules.formats import read
from rcm_rules.languages import load_model
from rcm_rules.mining import mine
from rcm_rules.training import train
from rcm_rules.training.folder import MINED
from rebuild.embedding import embed
from rebuild.gum import commercial_gum
from rebuild.noise import noisy_english

RECIPE = replace(load_recipe(), train_on=["given", "found"], epochs=2.5, folds=3)
_RELATIONS = replace(RECIPE, templates=["rule1", "rule2", "rule3", "incompatible"])
_LIKE_NEW_TEXT = 0.8  # the noise under which as many mentions are missed as in unseen text
_OTHER_NOISES = (0.5, 0.7, 1.0)


def _partial(path: Path) -> list[Record]:
    """A corpus that marks only some of the mentions that GUM would."""
    return [Record(r.document, replace(r.chains, partial=True)) for r in read([path])]


def _copies(records: list[Record], noises: dict[str, float], noise: float) -> list[Record]:
    """The documents as raw text under new ids, which `noises` learns of."""
    documents = [replace(r.document, id=f"{r.document.id} {noise}", tokens=None) for r in records]
    noises |= {document.id: noise for document in documents}
    return [Record(d, record.chains) for d, record in zip(documents, records, strict=True)]


def rebuild_model(corpora: Path) -> None:
    gum = commercial_gum(corpora)
    noises = {record.document.id: _LIKE_NEW_TEXT for record in gum}
    further = [
        *(copy for noise in _OTHER_NOISES for copy in _copies(gum, noises, noise)),
        *_partial(corpora / "en/tne/train.jsonl"),
        *_partial(corpora / "en/litbank/train.jsonl"),
        *_partial(corpora / "en/gap/development.tsv") * 3,  # a passage teaches only one pronoun
    ]
    with TemporaryDirectory() as scratch, noisy_english(noises) as english:
        recipe = replace(RECIPE, corrections=0)
        print(train(gum, Path(scratch) / "en", recipe=recipe, lang=english, further=further))
        embed(Path(scratch) / "en", "en")


def rebuild_relation_rules(corpora: Path) -> None:
    corpus = _copies(commercial_gum(corpora), {}, 0) + _partial(corpora / "en/tne/train.jsonl")
    path = RULES / "en" / MINED
    draft = path.with_suffix(".draft")  # or the miner would take its rules for standing ones
    if path.exists():
        path.rename(draft)
    resolver = Resolver(Engine(load_model(), (), Options("found", "tagged")))
    report = mine(corpus, draft, resolver, recipe=_RELATIONS)
    draft.rename(path)
    print(f"{MINED}: {len(report.rules)} rules from {report.documents} documents")


def rebuild(corpora: Path) -> None:
    rebuild_model(corpora)
    rebuild_relation_rules(corpora)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds en/gum and the rest")
    rebuild(parser.parse_args().corpora)
