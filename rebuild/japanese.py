"""Rebuild the Japanese analyser and model from the Wikipedia Annotated Corpus.

python -m rebuild.japanese CORPORA
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import numpy as np

from rcm_rules.core.document import Record, Span
from rcm_rules.formats import read
from rcm_rules.languages import load_language
from rcm_rules.languages.ja.analyser import JapaneseAnalyser
from rcm_rules.languages.ja.parsing import parse
from rcm_rules.languages.ja.selection import Selection
from rcm_rules.training.trainer import train
from rebuild.embedding import embed
from rebuild.subjects import Lessons

RECIPE = Path(__file__).with_suffix(".yaml")
UNMINED = Path(__file__).with_suffix(".rcm")
FOLDS = 4


def as_ginza_parses(records: Sequence[Record]) -> list[Record]:
    parsed = parse([record.document.text for record in records])
    return [
        Record(replace(record.document, tokens=tokens), record.chains)
        for record, (tokens, _) in zip(records, parsed, strict=True)
    ]


def _with_false_alarms(record: Record, found: list[Span]) -> Record:
    """The first pass also meets what the detector finds wrongly, and learns to leave it."""
    zeros = dict(record.chains.zeros)
    taken = {at for span in zeros for at in range(*span)}
    zeros |= {span: None for span in found if taken.isdisjoint(range(*span))}
    return Record(replace(record.document, zeros=list(zeros)), replace(record.chains, zeros=zeros))


def build(records: Sequence[Record], folder: Path, recipe: Path = RECIPE) -> JapaneseAnalyser:
    """Train a model into the folder, and the language's analyser in memory."""
    analyser = load_language("ja").analyser
    assert isinstance(analyser, JapaneseAnalyser)
    lessons = Lessons(records, analyser.vectors)
    analyser.selection = Selection.train(lessons.phrases, analyser.vectors)
    folds = np.array([crc32(record.document.text.encode()) % FOLDS for record in records])
    analyser.detector = held_out = lessons.held_out(folds)
    taught = [
        _with_false_alarms(record, held_out.read(phrases, analyser.vectors).omitted(phrases))
        for record, phrases in zip(records, lessons.phrases, strict=True)
    ]
    print(train(taught, folder, recipe=recipe, lang="ja", rules=[UNMINED]), file=sys.stderr)
    analyser.detector = lessons.train(folds >= 0)
    return analyser


def rebuild(corpora: Path) -> None:
    records = list(read(corpora / "ja/wac/train"))
    with TemporaryDirectory() as scratch:
        build([*records, *as_ginza_parses(records)], Path(scratch, "ja")).save()
        embed(Path(scratch, "ja"), "ja")


if __name__ == "__main__":
    rebuild(Path(sys.argv[1]))
