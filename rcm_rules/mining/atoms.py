"""The single tests from which the miner builds corrections: all that the registry offers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rcm_rules.attributes import ATTRIBUTES, Attribute, Type
from rcm_rules.core.columns import among
from rcm_rules.dsl.parser import parse_condition
from rcm_rules.dsl.syntax import And, Compare, Condition, Constant, Name, Not, RelationIs, children
from rcm_rules.firing.leaves import Leaf, evaluate, names_in
from rcm_rules.study.study import Study
from rcm_rules.study.templates import relation_kinds
from rcm_rules.tables.pairs import PairTable

_WORDS = 10  # of each open attribute, the values that the most documents use
_DOCUMENTS = 5  # that must use a word, so that no rule is about one text
_LABELS = 30
_SPELLED_OUT = ("text", "core", "last_word", "speaker")  # the head or lemma says it better
_STRUCTURES = (
    "same_relation and partners_corefer",
    "same_relation and not partners_corefer",
    "same_relation and partners_incompatible",
    "same_relation and same_partner",
    "not same_relation and partners_corefer",
    "same_relation and partners_same_lemma",
    "same_relation and partners_score >= 0.02",
    "same_relation and partners_score >= 0.9",
    "same_relation and partners_score < 0.02",
    "same_relation and not partners_corefer and not antecedent.relation.inherited",
    "same_relation and partners_corefer and not antecedent.relation.inherited",
    'same_relation and partners_corefer and anaphor.relation.role == "arg1"',
    'same_relation and partners_corefer and anaphor.relation.role == "arg2"',
    'same_relation and partners_score < 0.02 and anaphor.relation.role == "arg1"',
)
_BY_LABEL = 4  # the first few structures are also offered for each label
_OPPOSITE = {"==": "!=", ">=": "<"}


@dataclass
class Atoms:
    """Tests, and whether each holds on each pair of a sample."""

    conditions: list[Condition]
    # A rule is tried on one choice of relations at a time, so it takes one such test, unnegated.
    relational: np.ndarray
    holds: np.ndarray  # tests by pairs

    @classmethod
    def of(
        cls, study: Study, rows: np.ndarray, extra: list[Condition], without: Sequence[str]
    ) -> "Atoms":
        """`rows` ascend."""
        cuts = np.searchsorted(rows, study.offsets)
        parts = [
            (pairs, rows[low:high] - offset)
            for pairs, low, high, offset in zip(
                study.pairs, cuts, cuts[1:], study.offsets, strict=False
            )
        ]
        left_out = {f"{side}{name}" for name in without for side in ("", "anaphor.", "antecedent.")}
        usable = [a for name, a in ATTRIBUTES.items() if a.learned and name not in left_out]
        leaves = [leaf for attribute in usable for leaf in _leaves(attribute, parts)]
        composed = [*_relational(study), *extra]
        holds = np.empty((len(leaves) + len(composed), len(rows)), bool)
        for (pairs, own), low, high in zip(parts, cuts, cuts[1:], strict=False):
            pairs = replace(pairs)  # with a memo of its own, which goes with it
            names = {name for leaf in leaves for name in names_in(leaf)}
            columns = {name: pairs.column(name)[own] for name in sorted(names)}
            for i, leaf in enumerate(leaves):
                holds[i, low:high] = evaluate(leaf, columns.__getitem__, pairs.mentions)
            for i, condition in enumerate(composed, len(leaves)):
                holds[i, low:high] = among(own, study.engine.compiler(condition).pairs(pairs))
        conditions: list[Condition] = [*leaves, *composed]
        # Of tests that hold on the very same pairs, the first will do.
        first = {np.packbits(row).tobytes(): i for i, row in reversed(list(enumerate(holds)))}
        kept = sorted(i for i in first.values() if 0 < holds[i].sum() < len(rows))
        relational = np.array(
            [bool(study.engine.compiler(conditions[i]).joins) for i in kept], bool
        )
        return cls([conditions[i] for i in kept], relational, holds[kept])

    @cached_property
    def matrix(self) -> np.ndarray:
        return np.ascontiguousarray(self.holds.T).astype(np.float32)

    def holds_of(self, test: int) -> np.ndarray:
        size = len(self.conditions)
        return self.holds[test] if test < size else ~self.holds[test - size]

    def condition(self, test: int) -> Condition:
        """Numbers beyond the last test stand for the negations, in the same order."""
        if test < len(self.conditions):
            return self.conditions[test]
        plain = self.conditions[test - len(self.conditions)]
        if isinstance(plain, Compare):
            return replace(plain, operator=_OPPOSITE[plain.operator])
        return Not(plain)


def _leaves(attribute: Attribute, parts: list[tuple[PairTable, np.ndarray]]) -> Iterator[Leaf]:
    name = Name(attribute.name)
    if attribute.joins or attribute.name.endswith(tuple(f".{word}" for word in _SPELLED_OUT)):
        return
    if attribute.type is Type.BOOLEAN:
        yield name
    elif attribute.type is Type.NUMBER:
        yield from (Compare(name, ">=", Constant(step)) for step in attribute.steps)
    elif attribute.type is Type.STRING:
        values = attribute.values or _common(attribute.name, parts)
        yield from (Compare(name, "==", Constant(value)) for value in values)


def _common(name: str, parts: list[tuple[PairTable, np.ndarray]]) -> list[str]:
    documents: Counter[str] = Counter()
    for pairs, rows in parts:
        document = pairs.mentions["document"][pairs.anaphor[rows]]
        used = set(zip(document.tolist(), pairs.column(name)[rows].tolist(), strict=True))
        strings = pairs.mentions.vocabulary.strings
        documents.update(strings[code] for _, code in used)
    ranked = sorted(documents, key=lambda word: (-documents[word], word))
    return [word for word in ranked[:_WORDS] if documents[word] >= _DOCUMENTS]


def _relational(study: Study) -> Iterator[Condition]:
    kinds = relation_kinds(study)
    if not kinds:
        return
    structures = [parse_condition(text) for text in _STRUCTURES]
    yield from structures
    for attribute in ATTRIBUTES.values():
        if attribute.joins and not attribute.owner and attribute.type is Type.BOOLEAN:
            yield Name(attribute.name)
    for label, role in sorted(kinds, key=lambda kind: (-kinds[kind], str(kind)))[:_LABELS]:
        for side in ("antecedent", "anaphor"):
            yield RelationIs(Name(f"{side}.relation"), label, role)
        yield from (
            And((RelationIs(Name("relation"), label, role), *children(s)))
            for s in structures[:_BY_LABEL]
        )
