"""The English analyser as it would behave had it never seen a text.

It finds 97% of the mentions in its own training documents, and 92% elsewhere. A resolver that
learned from that output would trust it too much. Noise in its weights brings the errors back.
"""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from rcm_rules.analysis.en.analyser import EMBEDDED, EnglishAnalyser
from rcm_rules.analysis.language import load_language
from rcm_rules.analysis.protocols import Analyser
from rcm_rules.document import Document
from rcm_rules.storage import load_part, save_part


@dataclass
class Forgetful:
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


def _with_noise(folder: Path, noise: float) -> Analyser:
    """`noise` is in standard deviations of each of the encoder's matrices."""
    shutil.copytree(EMBEDDED, folder)
    settings, arrays = load_part(folder, "parser")
    random = np.random.default_rng(round(100 * noise))
    for name, array in arrays.items():
        if "weight" in name and name.startswith(("encoder.layers", "encoder.pretrained")):
            spread = noise * array.astype(np.float32).std()
            arrays[name] = (array + random.normal(0, spread, array.shape)).astype(array.dtype)
    save_part(folder, "parser", settings, arrays)
    return EnglishAnalyser(folder)


@contextmanager
def forgetting(noises: Mapping[str, float]) -> Iterator[None]:
    """Within the block, the documents with these ids have their mentions found under noise."""
    english = load_language("en")
    sound = english.analyser
    with TemporaryDirectory() as scratch:
        made = {n: _with_noise(Path(scratch) / str(n), n) for n in set(noises.values())}
        english.analyser = Forgetful(sound, {name: made[n] for name, n in noises.items()})
        try:
            yield
        finally:
            english.analyser = sound
