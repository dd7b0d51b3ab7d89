"""Which predicates have no subject in a direct dependency with them: a maxent classifier."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rcm_rules.analysis.ja.mentions import type_of
from rcm_rules.analysis.ja.phrases import Phrases, salience
from rcm_rules.document import Span

Example = tuple[Phrases, Sequence[Span]]  # a document, and its predicates that omit the subject
MIN_COUNT = 3


@dataclass
class Detector:
    weights: dict[str, float]  # by feature

    @classmethod
    def train(cls, corpus: Sequence[Example]) -> "Detector":
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.linear_model import LogisticRegression

        rows, omitted = [], []
        for phrases, zeros in corpus:
            for head in phrases.predicates:
                start, end = phrases.span(head)
                rows.append(set(features(phrases, head)))
                omitted.append(any(first < end and start < last for first, last in zeros))
        counts = Counter(name for row in rows for name in row)
        table = DictVectorizer()
        inputs = table.fit_transform({n: 1 for n in row if counts[n] >= MIN_COUNT} for row in rows)
        model = LogisticRegression(C=0.2, fit_intercept=False, max_iter=500).fit(inputs, omitted)
        return cls(dict(zip(table.feature_names_, model.coef_[0].round(3).tolist(), strict=True)))

    def log_odds(self, phrases: Phrases) -> np.ndarray:
        """For each predicate."""
        found = (dict.fromkeys(features(phrases, head)) for head in phrases.predicates)
        return np.array([sum(self.weights.get(name, 0) for name in names) for names in found])

    def find(self, phrases: Phrases) -> list[Span]:
        omitted = np.flatnonzero(self.log_odds(phrases) > 0).tolist()
        return [phrases.span(phrases.predicates[i]) for i in omitted]


def features(phrases: Phrases, head: int) -> Iterator[str]:
    """Each trait of the predicate, alone and with the shape of its clause."""
    governor = phrases.governor[head]
    particles = {phrases.particle[i] for i in phrases.dependents.get(head, ())}
    marked = "が" if "が" in particles else "は" if 0 in map(salience, particles) else "-"
    attachment = _attachment(phrases, head)
    shape = f"{marked} {attachment}"
    yield from ("bias", shape)
    for trait in _traits(phrases, head, governor):
        yield from (trait, f"{shape} {trait}")


def _attachment(phrases: Phrases, head: int) -> str:
    """A predicate that modifies a noun most often has that noun for its subject."""
    governor = phrases.governor[head]
    if governor < 0:
        return "root"
    attributive = phrases.ending[head][-1:] in "るたないうくすつむぶぐぬのだ"
    return "noun" if phrases.sort[governor] in ("noun", "copula") and attributive else "clause"


def _traits(phrases: Phrases, head: int, governor: int) -> Iterator[str]:
    lemma, sort, ending, tokens = phrases.lemma, phrases.sort[head], phrases.ending, phrases.tokens
    verb, frame = phrases.verb(head), phrases.frame(head)
    yield from (f"sort {sort}", f"verb {verb}", f"ending {ending[head]}")
    yield from (f"frame {sort} {frame}", f"verb {verb} frame {frame}")
    yield f"verb {verb} ending {ending[head]}"
    yield f"sentence {min(tokens.sentence[head], 2)} {sort}"
    yield f"after {tokens.word[head - 1] if head else ''} {verb}"
    for i in phrases.dependents.get(head, ()):
        yield f"under {ending[i]} {sort}"
        yield f"under {phrases.particle[i]} {lemma[i]}"
        yield f"under {phrases.particle[i]} {type_of(tokens, i)} {sort}"
        if phrases.sort[i] != "noun":
            yield f"under {phrases.sort[i]} with {phrases.frame(i)}"
    if governor < 0:
        return
    type = type_of(tokens, governor)
    yield from (f"over {lemma[governor]}", f"over {lemma[governor][-1:]} {sort}")
    yield from (f"over {phrases.xpos[governor]} {sort}", f"over {type} {sort} {frame}")
    yield from (f"over {type} {verb}", f"over {lemma[governor]} {sort} {frame}")
    yield f"over {phrases.sort[governor]} {ending[governor]}"
    yield f"over {phrases.sort[governor]} with {phrases.frame(governor)} {ending[head][-1:]}"
    yield f"next {_attachment(phrases, governor)} {phrases.sort[governor]} {ending[head][-1:]}"
    yield f"arc {phrases.deprel[head]} {phrases.sort[governor]}"
