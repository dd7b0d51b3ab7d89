"""The single tests from which the miner builds rules: those of the registry that read well."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rcm_rules.attributes import ATTRIBUTES, Attribute, Type, omission
from rcm_rules.attributes.across import SUBJECT, works_across
from rcm_rules.collection.engine import CollectionEngine
from rcm_rules.core.columns import among
from rcm_rules.dsl.parser import parse_condition
from rcm_rules.dsl.syntax import (
    And,
    Compare,
    Condition,
    Constant,
    Name,
    Not,
    RelationIs,
    children,
    names,
)
from rcm_rules.firing.leaves import Leaf, evaluate, names_in
from rcm_rules.study.study import Study
from rcm_rules.study.templates import relation_kinds
from rcm_rules.tables.mentions import MentionTable

_WORDS = 10  # of each open attribute, the values that the most documents use
_DOCUMENTS = 5  # that must use a word, so that no rule is about one text
_LABELS = 30
# Of the attributes that hold any word, those whose value says something by itself.
_OPEN = ("lemma", "pronoun", "marker", "ending", "frame")
# Of the numbers, those that a reader can picture.
_NUMBERS = {"model_score", "sentence_distance", "new_words", "dropped_words", "length", "size"}
_NUMBERS |= {"names", "head_similarity", "srl_order", "subject_belief", "salience"}
_OBSCURE_GROUPS = ("Centering",)
_STRUCTURES = (
    "same_relation and partners_corefer",
    "same_relation and not partners_corefer",
    "same_relation and partners_incompatible",
    "not same_relation and partners_corefer",
)
_OPPOSITE = {"==": "!=", ">=": "<"}
# What is left of a conjunction's gain for each test in it, so that the simpler of two wins.
_PLAIN, _NUMBER, _SCORE, _NEGATED = 0.9, 0.8, 0.7, 0.95


@dataclass
class Atoms:
    """Tests, and whether each holds on each pair or mention of a sample.

    Numbers beyond the last test stand for the negations, in the same order.
    """

    conditions: list[Condition]
    holds: np.ndarray  # tests by pairs

    @classmethod
    def of(cls, conditions: Sequence[Condition], holds: np.ndarray) -> "Atoms":
        """Of tests that hold on the very same rows, the first will do."""
        first = {np.packbits(row).tobytes(): i for i, row in reversed(list(enumerate(holds)))}
        kept = sorted(i for i in first.values() if 0 < holds[i].sum() < holds.shape[1])
        return cls([conditions[i] for i in kept], holds[kept])

    @cached_property
    def matrix(self) -> np.ndarray:
        return np.ascontiguousarray(self.holds.T).astype(np.float32)

    @cached_property
    def worth(self) -> np.ndarray:
        """By test. It is 0 for a negation that says next to nothing, or cannot be written."""
        plain = np.array([_worth(condition) for condition in self.conditions])
        negatable = [not (_reads_relations(c) or _is_a_word(c)) for c in self.conditions]
        return np.concatenate([plain, plain * _NEGATED * negatable])

    @cached_property
    def lengths(self) -> np.ndarray:
        """By test, how many a reader sees in it."""
        return np.tile([len(children(c)) if isinstance(c, And) else 1 for c in self.conditions], 2)

    @cached_property
    def families(self) -> np.ndarray:
        """Sets of tests of which a rule takes only one: those on relations, and on scores.

        A rule is tried on one choice of relations at a time, which two tests would have to share.
        """
        sets = [list(map(is_in, self.conditions)) for is_in in (_reads_relations, reads_a_score)]
        return np.tile(np.array(sets, bool), 2)

    def holds_of(self, test: int) -> np.ndarray:
        size = len(self.conditions)
        return self.holds[test] if test < size else ~self.holds[test - size]

    def condition(self, test: int) -> Condition:
        if test < len(self.conditions):
            return self.conditions[test]
        plain = self.conditions[test - len(self.conditions)]
        if isinstance(plain, Compare):
            return replace(plain, operator=_OPPOSITE[plain.operator])
        return Not(plain)


def pair_atoms(
    study: Study, rows: np.ndarray, extra: list[Condition], without: Sequence[str]
) -> Atoms:
    """The tests on some of a study's pairs, whose `rows` ascend."""
    usable = [a for a in _readable(study, without) if a.learned and not a.joins]
    if isinstance(study.engine, CollectionEngine):
        own = (a for a in ATTRIBUTES.values() if a.subject == SUBJECT and a.name not in without)
        usable = [a for a in usable if works_across(a.name)]
        usable += [a for a in own if a.type is not Type.STRING and not a.joins]
    leaves = [leaf for attribute in usable for leaf in _leaves(attribute, study.tables)]
    composed = [*_relational(study), *extra]
    holds = np.empty((len(leaves) + len(composed), len(rows)), bool)
    read = sorted({name for leaf in leaves for name in names_in(leaf)})
    cuts = np.searchsorted(rows, study.offsets)
    for pairs, low, high, offset in zip(study.pairs, cuts, cuts[1:], study.offsets, strict=False):
        pairs, own = replace(pairs), rows[low:high] - offset  # with a memo that goes with it
        columns = {name: pairs.column(name)[own] for name in read}
        for i, leaf in enumerate(leaves):
            holds[i, low:high] = evaluate(leaf, columns.__getitem__, pairs.mentions)
        for i, condition in enumerate(composed, len(leaves)):
            holds[i, low:high] = among(own, study.engine.compiler(condition).pairs(pairs))
    return Atoms.of([*leaves, *composed], holds)


def mention_atoms(study: Study, without: Sequence[str]) -> Atoms:
    """The tests on all of a study's mentions."""
    usable = [a for a in _readable(study, without) if a.owner == "anaphor" and a.learned]
    own = [ATTRIBUTES.get(a.name.replace("anaphor", "mention", 1)) for a in usable]
    leaves = [leaf for a in own if a for leaf in _leaves(a, study.tables)]
    compiled = list(map(study.engine.compiler, leaves))
    return Atoms.of(leaves, np.hstack([[c.mentions(t) for c in compiled] for t in study.tables]))


def _readable(study: Study, without: Sequence[str]) -> Iterator[Attribute]:
    foreign = () if study.engine.model.language.omits_subjects else omission.NAMES
    for name, attribute in ATTRIBUTES.items():
        own, last = name.removeprefix(f"{attribute.owner}."), name.rpartition(".")[2]
        if own in without or own in foreign or attribute.group in _OBSCURE_GROUPS:
            continue
        if attribute.type is Type.NUMBER:
            readable = last in _NUMBERS
        elif attribute.type is Type.STRING:
            readable = last in _OPEN or (bool(attribute.values) and "transition" not in last)
        else:
            readable = attribute.type is Type.BOOLEAN and last != "is_cb"
            readable &= attribute.group != "First pass"
        if readable:
            yield attribute


def _leaves(attribute: Attribute, tables: Sequence[MentionTable]) -> Iterator[Leaf]:
    name = Name(attribute.name)
    if attribute.type is Type.BOOLEAN:
        yield name
    elif attribute.type is Type.NUMBER:
        yield from (Compare(name, ">=", Constant(step)) for step in attribute.steps)
    else:
        values = attribute.values or _common(attribute, tables)
        yield from (Compare(name, "==", Constant(v)) for v in values if v not in ("", "other"))


def _common(attribute: Attribute, tables: Sequence[MentionTable]) -> list[str]:
    documents: Counter[str] = Counter()
    for table in tables:
        used = zip(
            table["document"].tolist(), table.derive(attribute.compute).tolist(), strict=True
        )
        documents.update(table.vocabulary.strings[code] for _, code in set(used))
    ranked = sorted(documents, key=lambda word: (-documents[word], word))
    return [word for word in ranked[:_WORDS] if documents[word] >= _DOCUMENTS]


def _relational(study: Study) -> Iterator[Condition]:
    kinds = relation_kinds(study)
    if not kinds:
        return
    structures = [parse_condition(text) for text in _STRUCTURES]
    yield from structures
    for label, role in sorted(kinds, key=lambda kind: (-kinds[kind], str(kind)))[:_LABELS]:
        for side in ("antecedent", "anaphor"):
            yield RelationIs(Name(f"{side}.relation"), label, role)
        for test in "partners_corefer", "not partners_corefer", "partners_incompatible":
            yield And((RelationIs(Name("relation"), label, role), parse_condition(test)))


def _attributes(condition: Condition) -> list[Attribute]:
    return [ATTRIBUTES[name.name] for name in names(condition) if name.name in ATTRIBUTES]


def _reads_relations(condition: Condition) -> bool:
    return any(attribute.joins for attribute in _attributes(condition))


def reads_a_score(condition: Condition) -> bool:
    return any(attribute.group == "First pass" for attribute in _attributes(condition))


def _is_a_word(condition: Condition) -> bool:
    return any(a.type is Type.STRING and not a.values for a in _attributes(condition))


def _worth(condition: Condition) -> float:
    if reads_a_score(condition):
        return _SCORE
    if any(a.type is Type.NUMBER for a in _attributes(condition)) or _is_a_word(condition):
        return _NUMBER
    return _PLAIN ** max(len(children(condition)), 1)
