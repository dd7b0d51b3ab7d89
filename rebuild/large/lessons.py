"""The pair tables that the first pass learns from, each with the truth of its pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rcm_rules.core.document import Record
from rcm_rules.engine.engine import Engine
from rcm_rules.engine.model import Model
from rcm_rules.engine.preparation import Options, batches, prepare
from rcm_rules.study.keys import UNKNOWN, Key
from rcm_rules.tables.pairs import PairTable


class Lesson(NamedTuple):
    pairs: PairTable
    truth: np.ndarray


def given_mentions(model: Model, records: Sequence[Record]) -> Iterator[Lesson]:
    """With the corpus's own mentions, syntax and speakers, as a user may give them."""
    engine = Engine(model)
    for batch in batches(records, lambda record: record.document):
        pairs = engine.candidates(prepare([r.document for r in batch], model, Options()))
        yield Lesson(pairs, Key.of(pairs.mentions, batch, True).truth(pairs))


def found_mentions(model: Model, records: Sequence[Record]) -> Iterator[Lesson]:
    return (Lesson(pairs, key.truth(pairs)) for pairs, key in _from_raw_text(model, records))


def other_conventions(model: Model, records: Sequence[Record]) -> Iterator[Lesson]:
    """A corpus that marks fewer mentions than GUM, and links no predicates or appositions."""
    partial = [Record(r.document, replace(r.chains, partial=True)) for r in records]
    for pairs, truth in found_mentions(model, partial):
        disputed = (pairs.column("apposition") | pairs.column("predication")) & (truth != 1)
        yield Lesson(pairs, _without_anaphors(pairs, truth, pairs.anaphor[disputed]))


def gap_passages(model: Model, records: Sequence[Record]) -> Iterator[Lesson]:
    """GAP labels a pronoun and two names. The passage's other names of people are told by those."""
    for pairs, key in _from_raw_text(model, records):
        table, labelled = pairs.mentions, key.entity != UNKNOWN
        words = [set(table.vocabulary.strings[code].split()) for code in table["name_words"]]
        person = table.equals("kind", "name") & table.equals("category", "person")
        for rows in table.rows():
            names = [row for row in rows if labelled[row] and words[row]]
            for row in (row for row in rows if person[row] and not labelled[row]):
                alike = [name for name in names if words[name] & words[row]]
                if not alike:
                    key.entity[row] = len(table) + row
                elif len(alike) == 1 and _nested(words[row], words[alike[0]]):
                    key.entity[row] = key.entity[alike[0]]
        truth, pronoun = key.truth(pairs), table.equals("kind", "pronoun")
        # A pronoun that means neither name may have an antecedent that GAP does not mark.
        answered = np.bincount(pairs.anaphor, truth == 1, len(table)) > 0
        taught = labelled & (answered | ~pronoun)
        yield Lesson(pairs, _without_anaphors(pairs, truth, np.flatnonzero(~taught)))


def _nested(one: set[str], other: set[str]) -> bool:
    return one <= other or other <= one


def _without_anaphors(pairs: PairTable, truth: np.ndarray, anaphors: np.ndarray) -> np.ndarray:
    return np.where(np.isin(pairs.anaphor, anaphors), UNKNOWN, truth)


def _from_raw_text(model: Model, records: Sequence[Record]) -> Iterator[tuple[PairTable, Key]]:
    engine = Engine(model)
    for batch in batches(records, lambda record: record.document):
        raw = [replace(record.document, tokens=None) for record in batch]
        pairs = engine.candidates(prepare(raw, model, Options("found", "tagged")))
        yield pairs, Key.of(pairs.mentions, batch, False)
