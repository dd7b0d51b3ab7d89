"""Omitted subjects: any member of the key's chain is a right antecedent."""

from bisect import bisect_right
from collections.abc import Hashable

from rcm_rules.core.document import Record, Span
from rcm_rules.scoring.matching import Aligned
from rcm_rules.scoring.metrics import Counts
from rcm_rules.scoring.twins import match_mentions


def count_zeros(aligned: Aligned, match: str) -> Counts:
    """Only subjects with an antecedent in the text are counted, on either side."""
    key, response = aligned.key_record, aligned.response_record
    expected = {span: _entity(key, id) for span, id in key.chains.zeros.items() if id is not None}
    claimed = {aligned.shift(span): id for span, id in response.chains.zeros.items() if id}
    if not claimed:
        return 0, len(expected), 0, 0
    twins = match_mentions(key.document, aligned.key, aligned.response, match)
    chain = {ours.mention.id: _entity(key, twin.mention.id) for ours, twin in twins.items()}
    predicates = sorted({*(key.document.zeros or ()), *key.chains.zeros})
    right, judged = set(), 0
    for span, antecedent in claimed.items():
        predicate = _overlapping(predicates, span)
        # A predicate that the key lists without an answer counts neither way.
        judged += predicate is None or predicate in key.chains.zeros
        if predicate in expected and chain.get(antecedent) == expected[predicate]:
            right.add(predicate)
    return len(right), len(expected), len(right), judged


def _entity(key: Record, mention: str) -> Hashable:
    return key.chains.entity.get(mention, (mention,))


def _overlapping(predicates: list[Span], span: Span) -> Span | None:
    """Analysers disagree on where a predicate ends, so the one that overlaps most is taken."""
    after = bisect_right(predicates, span)
    overlap = {
        near: min(near[1], span[1]) - max(near[0], span[0])
        for near in predicates[max(after - 1, 0) : after + 1]
    }
    return max(
        (p for p in overlap if overlap[p] > 0 or p == span), key=overlap.__getitem__, default=None
    )
