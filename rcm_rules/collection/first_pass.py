"""The first pass across documents: logistic regression over evidence that a reader can follow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from rcm_rules.core.odds import CERTAIN, IMPOSSIBLE
from rcm_rules.core.resources import MODELS
from rcm_rules.core.storage import load_part, save_part
from rcm_rules.dsl.parser import parse_condition
from rcm_rules.firing.compiler import Compiler
from rcm_rules.tables.pairs import PairTable

FOLDER = MODELS / "link"
_BACKGROUND = 300  # the documents that the model's word frequencies count for, beside the user's


def _both(test: str) -> str:
    return f"(antecedent.{test} and anaphor.{test})"


def _either(test: str) -> str:
    return f"(antecedent.{test} or anaphor.{test})"


_NAMED, _PERSON = 'kind == "name"', 'category == "person"'
_PEOPLE = _both(_PERSON)
_SURNAME = f"{_PEOPLE} and same_lemma and {_either('name_length == 1')}"
NAMES = _both(_NAMED)
_UNRELATED = (
    f"{NAMES} and not (same_name or short_name or shared_alias or name_acronym or nickname"
    " or spelling_variant or same_name_core or same_given_name)"
)
_AT_BEST = -3.0  # log-odds

# By the words for it, each piece of evidence: a condition, or an attribute that is a number.
_CIRCUMSTANCES = {
    "similar documents": "document_similarity",
    "similar surroundings": "context_similarity",
    "different genders": "gender_clash",
}
OF_NAMES = _CIRCUMSTANCES | {
    "the same full name": "same_name and anaphor.name_length > 1",
    "the same name": f"same_name and anaphor.name_length == 1 and not {_PEOPLE}",
    "the same surname": _SURNAME,
    "a surname of several people": f"{_SURNAME} and anaphor.surname_bearers > 1",
    "nearly the same name": "same_name_core or same_given_name and short_name",
    "a nickname or an initial": "nickname",
    "an acronym": "name_acronym",
    "a shared alias": "shared_alias",
    "a shortened name": f"short_name and not ({_SURNAME} or same_name_core or same_given_name)",
    "similar spelling": "spelling_variant",
    "both names used for one entity": "documents_together >= 1",
    "the same description": "shared_description",
    "different types": "category_clash",
}
OF_DESCRIPTIONS = _CIRCUMSTANCES | {
    "a name and its description": f"{_either(_NAMED)} and shared_description",
    "similar words": "wording_similarity",
    "similar descriptions": "description_similarity",
    "the same type": "same_type",
    "different numerals": "numerals_differ",
    "both places": _both('category == "place"'),
    "both people": _PEOPLE,
    "the same words": "same_text",
    "only pronouns": _either('kind == "pronoun"'),
    "one and several": "plural_clash",
    "both prominent": _both("earlier_entities < 4"),
    "one in passing": _either("earlier_entities >= 10"),
}
EVIDENCE = {"names": OF_NAMES, "descriptions": OF_DESCRIPTIONS}
_compiled = Compiler()


@cache
def ordinary_words() -> frozenset[str]:
    """English words that news often writes in lower case."""
    return frozenset(load_part(FOLDER, "words")[0]["ordinary"].split())


@dataclass
class LinkModel:
    weights: dict[str, dict[str, float]]  # as in EVIDENCE, and "" for each intercept
    frequencies: dict[str, float]  # the share of ordinary documents that use a word

    @classmethod
    def load(cls, lang: str, folder: Path = FOLDER) -> "LinkModel":
        settings = load_part(folder, "link")[0]
        return cls(settings["weights"], settings["frequencies"].get(lang, {}))

    def save(self, lang: str, folder: Path = FOLDER) -> None:
        settings = {"weights": self.weights, "frequencies": {lang: self.frequencies}}
        save_part(folder, "link", settings)

    @property
    def knows_words(self) -> bool:
        """Without that, it cannot tell that two documents report one event."""
        return bool(self.frequencies)

    def word_weights(self, words: Sequence[str], counts: Any) -> np.ndarray:
        """Inverse document frequencies, which a small collection alone could not give."""
        number = {word: code for code, word in enumerate(words)}
        bare = [word.lstrip("<>") for word in words]
        used = np.bincount(counts.indices, minlength=len(words))[[number.get(w, 0) for w in bare]]
        usual = np.array([self.frequencies.get(word, 0) for word in bare])
        share = (used + _BACKGROUND * usual) / (counts.shape[0] + _BACKGROUND + 1)
        return -np.log(np.maximum(share, 1 / _BACKGROUND)).astype(np.float32)

    def score(self, pairs: PairTable) -> np.ndarray:
        """The log-odds of each pair."""
        log_odds = np.zeros(len(pairs), np.float32)
        for sort, rows, evidence in evidence_of(pairs):
            log_odds[rows] = self.weights[sort][""] + evidence @ self._vector(sort)
        # However alike two reports are, that alone does not make Ina Voss of Olle Berg.
        log_odds[_condition(_UNRELATED).holds(pairs) & (log_odds > _AT_BEST)] = _AT_BEST
        return log_odds.clip(IMPOSSIBLE, CERTAIN - 0.5)

    def grounds(self, pairs: PairTable, least: float = 0.5) -> list[tuple[str, ...]]:
        """For each pair, the evidence that added more than `least`, the weightiest first."""
        found: list[tuple[str, ...]] = [()] * len(pairs)
        for sort, rows, evidence in evidence_of(pairs):
            added, words = evidence * self._vector(sort), list(EVIDENCE[sort])
            order = np.argsort(-added, axis=1, kind="stable")[:, :3]
            order[np.take_along_axis(added, order, 1) <= least] = -1
            kinds, places = np.unique(order, axis=0, return_inverse=True)
            worded = [tuple(words[i] for i in kind if i >= 0) for kind in kinds.tolist()]
            for row, place in zip(rows.tolist(), places.ravel().tolist(), strict=True):
                found[row] = worded[place]
        return found

    def _vector(self, sort: str) -> np.ndarray:
        return np.array([self.weights[sort][words] for words in EVIDENCE[sort]], np.float32)


def evidence_of(pairs: PairTable) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """For pairs of names and for the others: their rows, and a column for each of EVIDENCE."""
    named = _condition(NAMES).holds(pairs)
    for sort, rows in zip(EVIDENCE, map(np.flatnonzero, (named, ~named)), strict=True):
        part = pairs.take(rows)
        yield sort, rows, np.column_stack([_column(part, test) for test in EVIDENCE[sort].values()])


@cache
def _condition(text: str) -> Any:
    return _compiled(parse_condition(text))


def _column(pairs: PairTable, test: str) -> np.ndarray:
    if test == "document_similarity":  # beyond one story, more likeness says no more
        return np.sqrt(pairs.column(test).clip(0, 0.5)) + pairs.column("shared_neighbours") / 2
    if test.endswith("_similarity"):
        return pairs.column(test)
    return _condition(test).holds(pairs).astype(np.float32)
