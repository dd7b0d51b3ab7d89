"""The English analyser as it would behave had it never seen a text.

It finds 97% of the mentions in its own training documents, and 92% elsewhere. A resolver that
learned from that output would trust it too much. Noise in its weights brings the errors back.
"""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from rcm_rules.analysis.language import Language
from rcm_rules.analysis.protocols import Analyser
from rcm_rules.core.document import Document
from rcm_rules.core.storage import load_part, save_part
from rcm_rules.languages import load_language
from rcm_rules.languages.en.analyser import EMBEDDED, EnglishAnalyser

_NOISY = ("encoder.layers", "encoder.pretrained", "encoder.states")


@dataclass
class NoisyAnalyser:
    sound: Analyser
    noisy: Mapping[str, Analyser]  # by document id

    def analyse(self, documents: Sequence[Document]) -> list[Document]:
        chosen = [
            self.noisy.get(d.id, self.sound) if d.mentions is None else self.sound
            for d in documents
        ]
        done = {
            analyser: iter(
                analyser.analyse(
                    [d for d, a in zip(documents, chosen, strict=True) if a is analyser]
                )
            )
            for analyser in dict.fromkeys(chosen)
        }
        return [next(done[analyser]) for analyser in chosen]

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        return self.sound.vectors(words)


def noisy_copy(source: Path, folder: Path, noise: float) -> Path:
    """An analyser's folder, with noise in standard deviations of each of the encoder's matrices."""
    shutil.copytree(source, folder)
    settings, arrays = load_part(folder, "parser")
    random = np.random.default_rng(round(100 * noise))
    for name, array in arrays.items():
        if "weight" in name and name.startswith(_NOISY):
            spread = noise * array.astype(np.float32).std()
            arrays[name] = (array + random.normal(0, spread, array.shape)).astype(array.dtype)
    save_part(folder, "parser", settings, arrays)
    return folder


@contextmanager
def noisy_english(noises: Mapping[str, float]) -> Iterator[Language]:
    """English, in which the documents with these ids have their mentions found under noise."""
    english = load_language("en")
    with TemporaryDirectory() as scratch:
        made = {
            n: EnglishAnalyser(noisy_copy(EMBEDDED, Path(scratch) / str(n), n))
            for n in set(noises.values())
        }
        by_id = {name: made[noise] for name, noise in noises.items()}
        yield replace(english, analyser=NoisyAnalyser(english.analyser, by_id))
