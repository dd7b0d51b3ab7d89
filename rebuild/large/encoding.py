"""The encoder, with its states kept on disk: reading the corpora is most of the work."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

import numpy as np

from rcm_rules.analysis.pretrained.transformer import Transformer

ROBERTA = Transformer(
    "FacebookAI/roberta-base",
    "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    {
        "config.json": "ef0185e2aae6e06c5f105a285006952c340e20c7dbf43c86ec82601b13fc45e9",
        "tokenizer.json": "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
        "model.safetensors": "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
    },
    bands=[[2, 3, 4], [5, 6, 7], [8, 9, 10]],
)


@dataclass
class RememberingTransformer(Transformer):
    store: Path = Path()

    def piece_states(self, ids: Sequence[int]) -> np.ndarray:
        settings = self.revision, self.bands, self.window, self.before, self.after
        key = blake2b(repr((settings, list(ids))).encode(), digest_size=12).hexdigest()
        if not (path := self.store / f"{key}.npy").exists():
            self.store.mkdir(parents=True, exist_ok=True)
            np.save(draft := path.with_suffix(".draft.npy"), super().piece_states(ids))
            draft.rename(path)
        states: np.ndarray = np.load(path, mmap_mode="r")
        return states
