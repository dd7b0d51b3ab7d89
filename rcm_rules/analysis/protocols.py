"""What the engine asks of a language. No method changes the documents that it is given."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from rcm_rules.core.document import Document, Mention


class Analyser(Protocol):
    def analyse(self, documents: Sequence[Document]) -> list[Document]:
        """Fill in what each document lacks and keep what it has.

        Afterwards there are tokens with lemma, upos, xpos, parent and deprel, and mentions with
        head, kind and type. Mentions are found only where `mentions` is None.
        """

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        """A float32 row of unit length for each word, near those of its synonyms."""


class MentionFinder(Protocol):
    def find(self, documents: Sequence[Document]) -> list[list[Mention]]:
        """The mentions of documents that have tokens and tags."""
