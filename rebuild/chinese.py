"""Rebuild the Chinese coreference model and the paper's taggers: python -m rebuild.chinese CORPORA

The default name tagger and the word vectors have their own commands, in training/zh/.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rcm_rules import load
from rcm_rules.analysis.nymble import FrontEnd, embedded_folder
from rcm_rules.core.document import Document
from rcm_rules.core.files import writing_folder
from rcm_rules.engine.recipe import load_recipe
from rcm_rules.engine.stages.staging import mention_table
from rcm_rules.languages import load_model
from rcm_rules.languages.zh.names import ace_type
from rcm_rules.languages.zh.paper import plain
from rcm_rules.languages.zh.relations import EMBEDDED_KNN
from rcm_rules.languages.zh.vocabulary import is_transliterated
from rcm_rules.languages.zh.words import fold, segment
from rcm_rules.relations.knn import NearestNeighbourTagger
from rcm_rules.training import train
from rebuild.embedding import embed
from rebuild.zh.corpora import chains, names, uner, weibo

_KNN_SENTENCES = 1000
# The texts mark only the mentions that are in chains, so the first pass learns from found ones.
# They are too few to search for corrections, or to show that a rule beats a base rate of 95%.
RECIPE = replace(
    load_recipe(),
    train_on=["found"],
    epochs=8,
    support=25,
    beat_base_rate=False,
    least_weight=0,
    corrections=0,
)


def variant(name: str, label: str | None) -> str | None:
    """Transliterated names of people have HMM states of their own."""
    return "foreign" if label == "PER" and is_transliterated(name.replace(" ", "")) else None


def front_end(corpora: Path) -> FrontEnd:
    messages = _segmented(weibo(corpora, "train"))
    named = _segmented([*uner(corpora, "train"), *names("training")])
    return FrontEnd.train([*named, *messages], variant=variant, chunker_documents=messages)


def _segmented(documents: list[Document]) -> list[Document]:
    """With the words that the front end meets at run time, which no label has shaped."""
    segmented = []
    for document in documents:
        text = document.text
        mentions = [
            replace(m, type=ace_type(text[m.start : m.end], m.type or ""))
            for m in document.mentions or ()
        ]
        tokens = segment(text, fold(text))
        segmented.append(plain(replace(document, tokens=tokens, mentions=mentions)))
    return segmented


def knn(corpora: Path) -> NearestNeighbourTagger:
    """Taught by the default tagger's patterns."""
    texts = [*names("training"), *uner(corpora, "train")[:_KNN_SENTENCES]]
    engine = load(lang="zh").engine
    documents = engine.prepare([Document(d.id, d.text) for d in texts])
    relations = mention_table(documents, engine.model, engine.compiler).tagged
    tagged = [replace(d, relations=its) for d, its in zip(documents, relations, strict=True)]
    return NearestNeighbourTagger.train(tagged)


def rebuild(corpora: Path) -> None:
    with writing_folder(embedded_folder("zh")) as folder:
        front_end(corpora).save(folder)
    with writing_folder(EMBEDDED_KNN) as folder:
        knn(corpora).save(folder)
    rebuild_model()


def rebuild_model() -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch) / "zh"
        print(train(chains("training"), folder, recipe=RECIPE, lang="zh", start=load_model()))
        embed(folder, "zh")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds zh/uner and zh/weibo")
    rebuild(parser.parse_args().corpora)
