"""The states that a pretrained transformer gives the words of a text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from rcm_rules.analysis.pretrained.download import encoder_folder, fetch
from rcm_rules.core.extras import require

_LIBRARIES = ("torch", "transformers")
_LONGEST_WORD = 40  # characters that are read
_SAMPLE = range(4, 132)  # the pieces on which the rounding is set up
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")
_DOUBLED_QUOTES = {"``": '"', "''": '"'}


@dataclass
class Transformer:
    """The fields are the settings that a model stores. Weights load when first needed."""

    name: str  # on the model hub
    revision: str
    digests: dict[str, str]  # SHA-256, by file
    bands: list[list[int]]  # layers whose states are averaged; none above the highest is run
    window: int = 510  # pieces that are read at a time
    before: int = 64  # those at a window's start and end that are only context
    after: int = 16

    def download(self) -> None:
        """Get the files now: before workers start, and before other bars hide the hub's."""
        if all(map(find_spec, _LIBRARIES)):
            fetch(self.name, self.revision)

    def states(self, words: Sequence[str], spaced: Sequence[bool]) -> np.ndarray:
        """Words by bands by dimensions: the mean of each word's first and last piece.

        `spaced` tells whether white space stands before each word. All of it reads as one space,
        so the way that lines are wrapped changes nothing.
        """
        shown = [
            " " * bool(space or not i) + _DOUBLED_QUOTES.get(word, word[:_LONGEST_WORD])
            for i, (word, space) in enumerate(zip(words, spaced, strict=True))
        ]
        text = "".join(shown).translate(_PLAIN_QUOTES).encode(errors="replace").decode()
        # A tokeniser may drop every character of a text, but not this stop.
        pieces = self._tokeniser.encode(text, add_special_tokens=False)
        pieces = pieces if pieces.ids else self._tokeniser.encode(".", add_special_tokens=False)
        starts, ends = np.array(pieces.offsets).T
        word_ends = np.cumsum([len(word) for word in shown])
        word_starts = word_ends - [len(word.lstrip(" ")) for word in shown]
        first = np.searchsorted(ends, word_starts, "right").clip(max=len(ends) - 1)
        last = np.maximum(np.searchsorted(starts, word_ends) - 1, first)
        states = self.piece_states(pieces.ids)
        result: np.ndarray = np.add(states[first], states[last], dtype=np.float32)
        result /= 2
        return result

    def piece_states(self, ids: Sequence[int]) -> np.ndarray:
        """Pieces by bands by dimensions, as float16."""
        return np.concatenate(
            [
                self._read(ids[low:high])[start - low : end - low]
                for low, start, end, high in self._windows(len(ids))
            ]
        )

    def _windows(self, length: int) -> Iterator[tuple[int, int, int, int]]:
        """Even windows. Each is read between its outer bounds, and kept between the inner."""
        context = self.before + self.after
        count = max(-(-(length - context) // (self.window - context)), 1)
        cuts = [self.before + (length - context) * i // count for i in range(1, count)]
        for start, end in pairwise([0, *cuts, length]):
            yield max(start - self.before, 0), start, end, min(end + self.after, length)

    def _read(self, ids: Sequence[int]) -> np.ndarray:
        import torch

        network = self._network
        with torch.no_grad():
            inputs = torch.tensor([self._framed(ids)], device=network.device)
            layers = network(inputs, output_hidden_states=True).hidden_states
            bands = [torch.cat([layers[i] for i in band]).mean(0) for band in self.bands]
            return torch.stack(bands, 1)[1:-1].half().cpu().numpy()

    def _framed(self, ids: Sequence[int]) -> list[int]:
        opening, closing = self._tokeniser.encode("").ids
        return [opening, *ids, closing]

    @cached_property
    def _folder(self) -> Path:
        for module in _LIBRARIES:
            require(module, "large", "the large model")
        return encoder_folder(self.name, self.revision, self.digests)

    @cached_property
    def _tokeniser(self) -> Tokenizer:
        tokeniser = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
        tokeniser.no_truncation()
        tokeniser.encode_special_tokens = True  # "<s>" in a text is text
        return tokeniser

    @cached_property
    def _network(self) -> Any:
        import torch
        from transformers import AutoModel

        from rcm_rules.analysis.pretrained.quantisation import can_quantise, quantise

        depth = max(map(max, self.bands))
        with _quiet():
            network = AutoModel.from_pretrained(
                self._folder, num_hidden_layers=depth, add_pooling_layer=False, use_safetensors=True
            ).requires_grad_(False)
        if device := torch.accelerator.current_accelerator(check_available=True):
            return network.to(device)
        if can_quantise():
            quantise(network, torch.tensor([self._framed(_SAMPLE)]))
        return network


@contextmanager
def _quiet() -> Iterator[None]:
    """Or transformers reports the layers that are left out, and shows a bar for a local file."""
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
