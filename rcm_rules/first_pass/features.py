"""What the first-pass models see: attributes of the registry, as bits and as word ids."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from rcm_rules.attributes import ATTRIBUTES, Attribute, Type
from rcm_rules.errors import Diagnostic, RcmError
from rcm_rules.pairs.mentions import MentionTable
from rcm_rules.pairs.table import PairTable

# A word is learned only if this many documents use it, so that no model memorises one text.
MIN_DOCUMENTS = 4
MOST_WORDS = 800  # of one attribute; word vectors cover the rarer ones
_STATE_SCALE = np.float32(0.15)  # an encoder's states are far longer than word vectors


@dataclass
class Features:
    """A model stores these, so it reads the same attributes after the registry has grown."""

    # A pair's attribute, and the value that it must reach.
    bits: list[tuple[str, float]]
    # A mention's attribute: a string's known values, or the thresholds of a number.
    slots: dict[str, list[Any]]

    @classmethod
    def fit(cls, tables: Sequence[MentionTable], without: Sequence[str] = ()) -> "Features":
        usable = [
            attribute
            for name, attribute in ATTRIBUTES.items()
            if not attribute.after_first_pass and name.removeprefix("anaphor.") not in without
        ]
        bits = [(a.name, step) for a in usable if not a.owner for step in a.steps or (1,)]
        slots = {
            a.name: _values(a, tables) if a.type is Type.STRING else list(a.steps or (1,))
            for a in usable
            if a.owner == "anaphor" and a.type is not Type.MENTION
        }
        return cls(bits, slots)

    @classmethod
    def stored(cls, settings: Mapping[str, Any], folder: Path) -> "Features":
        """Those of a model's part. A later rcm may have trained it on attributes added since."""
        bits = [(name, step) for name, step in settings["bits"]]
        if unknown := {*dict(bits), *settings["slots"]} - ATTRIBUTES.keys():
            message = f'the model reads the attribute "{min(unknown)}", which this rcm lacks'
            raise RcmError(Diagnostic(message, str(folder), hint="upgrade rcm"))
        return cls(bits, settings["slots"])

    def with_words_of(self, other: "Features") -> "Features":
        """These features, also knowing the words that `other` knows."""
        slots = {
            name: sorted({*values, *other.slots.get(name, ())}) if _is_open(name) else values
            for name, values in self.slots.items()
        }
        return Features(self.bits, slots)

    @property
    def id_names(self) -> list[tuple[str, Any]]:
        """What each id stands for: an attribute and its value, None for any other."""
        return [(name, value) for name, values in self.slots.items() for value in (None, *values)]

    @property
    def size(self) -> int:
        """The number of different ids that `ids` gives."""
        return sum(len(values) + 1 for values in self.slots.values())

    def ids(self, table: MentionTable) -> np.ndarray:
        """Mentions by slots. An unknown word gets its slot's first id."""
        ids = np.empty((len(table), len(self.slots)), np.int32)
        offset = 0
        for slot, (name, values) in enumerate(self.slots.items()):
            column = table.derive(ATTRIBUTES[name].compute)
            if ATTRIBUTES[name].type is Type.STRING:
                strings, places = table.vocabulary.distinct(column)
                known = self._known[name]
                ids[:, slot] = np.array([known.get(s, 0) for s in strings], int)[places] + offset
            else:
                ids[:, slot] = np.searchsorted(values, column, "right") + offset
            offset += len(values) + 1
        return ids

    def matrix(self, pairs: PairTable) -> np.ndarray:
        """Bits by pairs."""
        matrix = np.empty((len(self.bits), len(pairs)), bool)
        for row, (name, step) in zip(matrix, self.bits, strict=True):
            column = pairs.column(name)
            row[:] = column if column.dtype == bool else column >= step
        return matrix

    @cached_property
    def _known(self) -> dict[str, dict[str, int]]:
        return {name: {v: i for i, v in enumerate(vs, 1)} for name, vs in self.slots.items()}


def meanings(table: MentionTable, rows: slice = slice(None)) -> np.ndarray:
    """By mention, its head's word vector and its state in context."""
    return np.hstack([table.vectors[rows], _STATE_SCALE * table.states[rows].astype(np.float32)])


def _is_open(name: str) -> bool:
    return ATTRIBUTES[name].type is Type.STRING and not ATTRIBUTES[name].values


def _values(attribute: Attribute, tables: Sequence[MentionTable]) -> list[str]:
    if attribute.values:
        return list(attribute.values)
    documents: Counter[str] = Counter()
    for table in tables:
        column = table.derive(attribute.compute).tolist()
        used = set(zip(table["document"].tolist(), column, strict=True))
        documents.update(table.vocabulary.strings[code] for _, code in used)
    ranked = sorted(documents, key=lambda word: (-documents[word], word))[:MOST_WORDS]
    return sorted(word for word in ranked if documents[word] >= MIN_DOCUMENTS)
