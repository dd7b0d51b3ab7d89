"""The Japanese analyser. Text that comes with syntax, as KNP does, is not parsed again."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from rcm_rules.core.document import Document, Tokens
from rcm_rules.core.heads import head_token, with_heads
from rcm_rules.core.resources import MODELS
from rcm_rules.core.storage import load_part, save_part
from rcm_rules.formats.knp.mentions import Names, mention_at, noun_heads, type_of
from rcm_rules.formats.knp.phrases import Phrases
from rcm_rules.languages.ja import parsing
from rcm_rules.languages.ja.detection import Detector, Reading
from rcm_rules.languages.ja.selection import Selection

EMBEDDED = MODELS / "ja-analyser"


class JapaneseAnalyser:
    def __init__(self, folder: Path = EMBEDDED) -> None:
        self._folder = folder
        self._read: dict[int, tuple[Phrases, Reading]] = {}  # the last batch, by its tokens' id

    def analyse(self, documents: Sequence[Document]) -> list[Document]:
        self._read = {}
        raw = [d.text for d in documents if d.tokens is None]
        bare = [d.tokens for d in documents if d.tokens is not None and not _parsed(d.tokens)]
        from_text, from_tokens = iter(parsing.parse(raw)), iter(parsing.parse_tokens(bare))
        return [
            self._complete(d, d.tokens, {})
            if d.tokens is not None and _parsed(d.tokens)
            else self._complete(d, *next(from_text if d.tokens is None else from_tokens))
            for d in documents
        ]

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        """GiNZA's own. A word that it lacks gets zeros."""
        table = parsing.pipeline().vocab.vectors
        keys = [word.encode(errors="replace").decode() for word in words]
        rows = np.asarray(table.find(keys=keys), int)
        found = table.data[rows] * (rows >= 0)[:, None]
        unit: np.ndarray = found / np.linalg.norm(found, axis=1, keepdims=True).clip(1e-6)
        return unit

    def reading(self, tokens: Tokens) -> tuple[Phrases, Reading]:
        """What the detector makes of a text. It is not read again if it has just been analysed."""
        if known := self._read.get(id(tokens)):
            return known
        return (phrases := Phrases(tokens)), self.detector.read(phrases, self.vectors)

    @cached_property
    def detector(self) -> Detector:
        settings, arrays = load_part(self._folder, "detector")
        return Detector(settings["features"], arrays)

    @cached_property
    def selection(self) -> Selection:
        settings, arrays = load_part(self._folder, "selection")
        return Selection(settings["verbs"], **arrays)

    def save(self) -> None:
        self._folder.mkdir(exist_ok=True)
        arrays = self.detector.weights
        save_part(self._folder, "detector", {"features": self.detector.features}, arrays)
        arrays = {"centroids": self.selection.centroids, "ratios": self.selection.ratios}
        save_part(self._folder, "selection", {"verbs": self.selection.verbs}, arrays)

    def _complete(self, document: Document, tokens: Tokens, names: Names) -> Document:
        mentions, zeros = document.mentions, document.zeros
        if not len(tokens):
            return with_heads(replace(document, tokens=tokens, mentions=mentions or [], zeros=[]))
        if mentions is None:
            heads = enumerate(noun_heads(tokens, names))
            mentions = [mention_at(tokens, head, names, f"m{number}") for number, head in heads]
        if zeros is None:
            phrases, reading = self._read[id(tokens)] = self.reading(tokens)
            zeros = reading.omitted(phrases)
        typed = []
        for mention in mentions:
            head = head_token(tokens, *mention.head or (mention.start, mention.end))
            type = mention.type or (names[head].type if head in names else type_of(tokens, head))
            typed.append(mention if type == mention.type else replace(mention, type=type))
        return with_heads(replace(document, tokens=tokens, mentions=typed, zeros=zeros))


def _parsed(tokens: Tokens) -> bool:
    return None not in (tokens.lemma, tokens.upos, tokens.parent, tokens.deprel)
