"""The types of a document's mentions: the network's guesses, weighed with word lists and syntax."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from rcm_rules.core.document import Mention, Tokens
from rcm_rules.languages.en.relations.lexicon import lexicon

_PLACES = ("GPE", "LOC", "FAC")
_KINDS_OF_PLACE = {"polity": "GPE", "terrain": "LOC", "building": "FAC", "seat": "FAC"}
# What each clue adds to a type's probability.
_ORGANISATION_NOUN, _ORGANISATION_NAME, _HAS_A_CHIEF, _COUNTRY = 0.3, 0.7, 1.5, 0.9


def entity_types(
    text: str,
    tokens: Tokens,
    mentions: Sequence[Mention],
    heads: Sequence[int],
    likely: np.ndarray,
    labels: Sequence[str],
) -> list[str]:
    """`likely` holds each token's probability of each label, and `heads` each mention's token."""
    assert tokens.lemma and tokens.parent and tokens.deprel
    scores, known = likely[heads], lexicon()
    organisation, person = labels.index("ORG"), labels.index("PER")
    names = [text[slice(*m.head)] if m.kind == "name" and m.head else "" for m in mentions]
    nouns = [
        name.partition(" of ")[0].rpartition(" ")[2].lower() or tokens.lemma[head].lower()
        for name, head in zip(names, heads, strict=True)
    ]
    row_of = {head: row for row, head in enumerate(heads)}
    for row, (name, noun, head) in enumerate(zip(names, nouns, heads, strict=True)):
        if known.nouns.get(noun, ("",))[-1] == "organization":
            scores[row, organisation] += _ORGANISATION_NAME if name else _ORGANISATION_NOUN
        elif " " in name and noun in known.words["designator"]:
            scores[row, organisation] += _ORGANISATION_NAME
        if name in known.countries:
            scores[row, labels.index("GPE")] += _COUNTRY
        if name and _has_a_chief(tokens, name, head):
            scores[row, organisation] += _HAS_A_CHIEF
    for row, head in enumerate(heads):
        other = row_of.get(tokens.parent[head]) if tokens.deprel[head] == "appos" else None
        if other is not None and bool(names[row]) != bool(names[other]):
            named, describing = (row, other) if names[row] else (other, row)
            scores[named] += scores[describing] / 2
    _pool_names(names, scores, person)
    best = [labels[column] for column in scores.argmax(1).tolist()]
    return [
        _kind_of_place(noun, mention.kind, label) if label in _PLACES else label
        for mention, noun, label in zip(mentions, nouns, best, strict=True)
    ]


def _has_a_chief(tokens: Tokens, name: str, head: int) -> bool:
    """As Orrin has in "Orrin chief executive" and "the chairman of Orrin"."""
    assert tokens.lemma and tokens.parent and tokens.deprel
    known, deprel = lexicon(), tokens.deprel[head]
    if name in known.countries or name in known.demonyms:
        return False
    nouns = [tokens.parent[head]] if deprel in ("compound", "nmod:poss", "nmod") else []
    if deprel in ("compound", "nmod:desc", "amod"):
        nouns += range(head + 1, min(head + 3, len(tokens)))
    return any(n >= 0 and tokens.lemma[n].lower() in known.words["corporate"] for n in nouns)


def _pool_names(names: list[str], scores: np.ndarray, person: int) -> None:
    """The uses of one name weigh in on each other, and a full name on its surname."""
    uses = defaultdict(list)
    for row, name in enumerate(names):
        if name:
            uses[name].append(row)
    for rows in uses.values():
        if len(rows) > 1:
            scores[rows] += 2 * scores[rows].mean(0)
    for name, rows in uses.items():
        given, _, surname = name.rpartition(" ")
        if given and surname in uses and scores[rows[0]].argmax() == person:
            scores[uses[surname], person] += scores[uses[surname]].sum(1) / 2


def _kind_of_place(noun: str, kind: str | None, label: str) -> str:
    """The network calls nearly every place a GPE."""
    listed = _KINDS_OF_PLACE.get(lexicon().nouns.get(noun, ("",))[0])
    return listed or ("LOC" if kind == "nominal" and label == "GPE" else label)
