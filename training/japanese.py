"""Rebuild the Japanese analyser and model from the Wikipedia Annotated Corpus.

python -m training.japanese ../shared/corpora
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import numpy as np

from rcm_rules.analysis.ja.analyser import JapaneseAnalyser
from rcm_rules.analysis.ja.detection import Detector, Example
from rcm_rules.analysis.ja.parsing import parse
from rcm_rules.analysis.ja.phrases import Phrases
from rcm_rules.analysis.ja.selection import Selection
from rcm_rules.analysis.language import load_language
from rcm_rules.document import Record
from rcm_rules.formats import read
from rcm_rules.training.trainer import train
from training.embedding import embed

RECIPE = Path(__file__).with_suffix(".yaml")
RAW_EVERY = 4  # one document in this many is also learned as GiNZA parses it
FOLDS = 4


class HeldOut(Detector):
    """Judges each training text by a detector that never saw it, as any later text is judged."""

    def __init__(self, corpus: Sequence[Example]) -> None:
        self._folds = [
            Detector.train([example for example in corpus if _fold(example[0]) != fold])
            for fold in range(FOLDS)
        ]

    def probabilities(self, phrases: Phrases) -> np.ndarray:
        return self._folds[_fold(phrases)].probabilities(phrases)


def _fold(phrases: Phrases) -> int:
    return crc32("".join(phrases.tokens.word).encode()) % FOLDS


def as_ginza_parses(records: Sequence[Record]) -> list[Record]:
    parsed = parse([record.document.text for record in records])
    return [
        Record(replace(record.document, tokens=tokens), record.chains)
        for record, (tokens, _) in zip(records, parsed, strict=True)
    ]


def _with_false_alarms(record: Record, phrases: Phrases, detector: Detector) -> Record:
    """The first pass also meets what the detector finds wrongly, and learns to leave it."""
    zeros = dict(record.chains.zeros)
    taken = {at for span in zeros for at in range(*span)}
    zeros |= {span: None for span in detector.find(phrases) if taken.isdisjoint(range(*span))}
    return Record(replace(record.document, zeros=list(zeros)), replace(record.chains, zeros=zeros))


def build(records: Sequence[Record], folder: Path, recipe: Path = RECIPE) -> JapaneseAnalyser:
    """Train a model into the folder, and the language's analyser in memory."""
    analyser = load_language("ja").analyser
    assert isinstance(analyser, JapaneseAnalyser)
    corpus = [(Phrases(r.document.tokens), r.chains.zeros) for r in records if r.document.tokens]
    analyser.selection = Selection.train([phrases for phrases, _ in corpus], analyser.vectors)
    analyser.detector = HeldOut(corpus)
    taught = [
        _with_false_alarms(record, phrases, analyser.detector)
        for record, (phrases, _) in zip(records, corpus, strict=True)
    ]
    print(train(taught, folder, recipe=recipe, lang="ja"), file=sys.stderr)
    analyser.detector = Detector.train(corpus)
    return analyser


def rebuild(corpora: Path) -> None:
    records = list(read(corpora / "ja/wac/train"))
    with TemporaryDirectory() as scratch:
        build([*records, *as_ginza_parses(records[::RAW_EVERY])], Path(scratch, "ja")).save()
        embed(Path(scratch, "ja"), "ja")


if __name__ == "__main__":
    rebuild(Path(sys.argv[1]))
