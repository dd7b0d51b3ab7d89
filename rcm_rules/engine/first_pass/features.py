"""What the first-pass models see: the registry's attributes, as binary features and as word ids."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from rcm_rules.attributes import ATTRIBUTES, Attribute, Type
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.tables.mentions import MentionTable
from rcm_rules.tables.pairs import PairTable

# A word is learned only if this many documents use it, so that no model memorises one text.
MIN_DOCUMENTS = 4
MOST_WORDS = 800  # of one attribute; word vectors cover the rarer ones
_STATE_SCALE = np.float32(0.15)  # an encoder's states are far longer than word vectors


@dataclass
class Features:
    """A model stores these, so it reads the same attributes after the registry has grown."""

    # A pair's attribute, and the value that it must reach.
    pair_features: list[tuple[str, float]]
    # A mention's attribute: a string's known values, or the thresholds of a number.
    mention_features: dict[str, list[Any]]

    @classmethod
    def fit(cls, tables: Sequence[MentionTable], without: Sequence[str] = ()) -> "Features":
        usable = [
            attribute
            for name, attribute in ATTRIBUTES.items()
            if attribute.learned
            and not attribute.after_first_pass
            and name.removeprefix("anaphor.") not in without
        ]
        pair_features = [(a.name, step) for a in usable if not a.owner for step in a.steps or (1,)]
        mention_features = {
            a.name: _values(a, tables) if a.type is Type.STRING else list(a.steps or (1,))
            for a in usable
            if a.owner == "anaphor" and a.type is not Type.MENTION
        }
        return cls(pair_features, mention_features)

    @classmethod
    def stored(cls, settings: Mapping[str, Any], folder: Path) -> "Features":
        """Those of a model's part. A later rcm may have trained it on attributes added since."""
        pair_features = [(name, step) for name, step in settings["bits"]]
        if unknown := {*dict(pair_features), *settings["slots"]} - ATTRIBUTES.keys():
            message = f'the model reads the attribute "{min(unknown)}", which this rcm lacks'
            raise RcmError(Diagnostic(message, str(folder), hint="upgrade rcm"))
        return cls(pair_features, settings["slots"])

    def with_words_of(self, other: "Features") -> "Features":
        """These features, also knowing the words and the steps that `other` knows."""
        mention_features = {
            name: sorted({*values, *other.mention_features.get(name, ())})
            if _is_open(name)
            else values
            for name, values in self.mention_features.items()
        }
        read = dict(self.pair_features)
        steps = [feature for feature in other.pair_features if feature[0] in read]
        return Features(list(dict.fromkeys([*self.pair_features, *steps])), mention_features)

    @property
    def id_names(self) -> list[tuple[str, Any]]:
        """What each id stands for: an attribute and its value, None for any other."""
        return [
            (name, value)
            for name, values in self.mention_features.items()
            for value in (None, *values)
        ]

    @property
    def size(self) -> int:
        """The number of different ids that `ids` gives."""
        return sum(len(values) + 1 for values in self.mention_features.values())

    def ids(self, table: MentionTable) -> np.ndarray:
        """A row for each mention. An unknown word gets its feature's first id."""
        ids = np.empty((len(table), len(self.mention_features)), np.int32)
        offset = 0
        for place, (name, values) in enumerate(self.mention_features.items()):
            column = table.derive(ATTRIBUTES[name].compute)
            if ATTRIBUTES[name].type is Type.STRING:
                strings, places = table.vocabulary.distinct(column)
                known = self._known[name]
                ids[:, place] = np.array([known.get(s, 0) for s in strings], int)[places] + offset
            else:
                ids[:, place] = np.searchsorted(values, column, "right") + offset
            offset += len(values) + 1
        return ids

    def matrix(self, pairs: PairTable) -> np.ndarray:
        """A row for each pair feature, and a column for each pair."""
        matrix = np.empty((len(self.pair_features), len(pairs)), bool)
        for row, (name, step) in zip(matrix, self.pair_features, strict=True):
            column = pairs.column(name)
            row[:] = column if column.dtype == bool else column >= step
        return matrix

    @cached_property
    def _known(self) -> dict[str, dict[str, int]]:
        return {
            name: {v: i for i, v in enumerate(vs, 1)} for name, vs in self.mention_features.items()
        }


def meanings(table: MentionTable, rows: slice | np.ndarray = slice(None)) -> np.ndarray:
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
