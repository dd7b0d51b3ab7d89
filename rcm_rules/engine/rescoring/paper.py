"""The paper's second maxent model (section 5.2)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rcm_rules.core.columns import among, distinct, joined, pack
from rcm_rules.core.storage import load_part, save_part
from rcm_rules.dsl.syntax import And, RelationIs, Rule
from rcm_rules.engine.rescoring.fitting import PENALTY, Choices, fit
from rcm_rules.firing.firings import Firings
from rcm_rules.tables.pairs import PairTable

Feature = tuple[str, np.ndarray, float]  # its name, which of a rule's firings have it, its value
MIN_FIRINGS = 20
_WORD_PENALTY = 20.0  # there are thousands of words, and most say nothing
_SIDES = ("antecedent", "anaphor")


@dataclass
class PaperRescorer:
    """Weighs mined rules by their features. A rule with a weight of its own keeps that."""

    weights: dict[str, float]

    @classmethod
    def train(
        cls, batches: Sequence[PairTable], firings: Sequence[Firings], choices: Choices
    ) -> "PaperRescorer":
        """`choices` numbers the pairs of all batches in a row."""
        found: dict[str, list[tuple[np.ndarray, float]]] = {}
        offset = 0
        for pairs, fired in zip(batches, firings, strict=True):
            for rule, rows in fired.only(_learned):
                for name, places, value in _features(rule, pairs, rows):
                    found.setdefault(name, []).append((rows[places] + offset, value))
            offset += len(pairs)
        names = [
            name for name in sorted(found) if sum(len(r) for r, _ in found[name]) >= MIN_FIRINGS
        ]
        rows_of = [joined([rows for rows, _ in found[name]]) for name in names]
        values = [joined([np.full(len(r), value) for r, value in found[name]]) for name in names]
        penalty = np.array(
            [_WORD_PENALTY if n.partition(" ")[2].startswith(_SIDES) else PENALTY for n in names]
        )
        weights = fit(choices, choices.matrix(rows_of, values), [0] * len(names), penalty)
        return cls({name: round(w, 3) for name, w in zip(names, weights.tolist(), strict=True)})

    def effects(self, pairs: PairTable, firings: Firings) -> list[np.ndarray]:
        effects = []
        for rule, rows in firings:
            effects.append(np.full(len(rows), 0.0 if _learned(rule) else rule.effect))
            for name, places, value in _features(rule, pairs, rows) if _learned(rule) else ():
                effects[-1][places] += self.weights.get(name, 0) * value
        return effects

    def save(self, folder: Path) -> None:
        save_part(folder, "rescorer", {"weights": self.weights})

    @classmethod
    def load(cls, folder: Path) -> "PaperRescorer":
        return cls(load_part(folder, "rescorer")[0]["weights"])


def _learned(rule: Rule) -> bool:
    return bool(rule.origin and rule.evidence and rule.weight is None and rule.effect)


def _features(rule: Rule, pairs: PairTable, rows: np.ndarray) -> Iterator[Feature]:
    """The rule's kind and reliability, the relation's type, subtype and direction, the tokens."""
    every, kind = np.arange(len(rows)), rule.origin
    yield f"{kind}", every, 1
    if rule.evidence and rule.evidence.applicable:
        yield f"{kind} reliability", every, rule.evidence.correct / rule.evidence.applicable
    for label, role, places in _relations(rule, pairs, rows):
        yield f"{kind} type {label.partition('/')[0]}", places, 1
        yield f"{kind} subtype {label}", places, 1
        yield f"{kind} direction {role}", places, 1
    for side in _SIDES:
        heads = pairs.mentions["lemma"][pairs.owners(side)[rows]]
        words, places = pairs.mentions.vocabulary.distinct(heads)
        groups = np.split(np.argsort(places, kind="stable"), np.cumsum(np.bincount(places)))
        for word, group in zip(words, groups, strict=False):
            yield f"{kind} {side} {word}", group, 1


def _relations(
    rule: Rule, pairs: PairTable, rows: np.ndarray
) -> Iterator[tuple[str, str | None, np.ndarray]]:
    """The labels and directions on which a rule fired, each with the firings that have it."""
    for test in rule.when.operands if isinstance(rule.when, And) else ():
        if isinstance(test, RelationIs):
            yield test.label, test.role, np.arange(len(rows))
    if rule.origin == "rule2":  # it names no relation, and fires on two different ones
        join, strings = pairs.join(frozenset(_SIDES)), pairs.mentions.vocabulary.strings
        fired = join.column("partners_corefer") & ~join.column("same_relation")
        fired &= among(join.pair, rows)
        places = np.tile(np.searchsorted(rows, join.pair[fired]), 2)
        keys = pack(*(joined([c[fired] for c in join.both(name)]) for name in ("label", "role")))
        for key in distinct(keys).tolist():
            yield strings[key >> 32], strings[key & 0xFFFFFFFF], distinct(places[keys == key])
