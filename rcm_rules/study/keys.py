"""A key, laid over the rows of a mention table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rcm_rules.core.counterparts import counterparts, head_offsets
from rcm_rules.core.document import Document, Mention, Record
from rcm_rules.core.zeros import ZERO
from rcm_rules.scoring.alignment import align
from rcm_rules.scoring.metrics import Counts, count
from rcm_rules.scoring.scores import in_rows
from rcm_rules.tables.mentions import MentionTable
from rcm_rules.tables.pairs import PairTable

UNKNOWN = -1


@dataclass
class Key:
    # By mention: a number within its document, or UNKNOWN. One beyond `sizes` is not in the key.
    entity: np.ndarray
    sizes: list[list[int]]  # by document: each entity's mentions and zeros, found by us or not
    records: Sequence[Record] = ()

    @classmethod
    def of(cls, table: MentionTable, records: Sequence[Record], same_mentions: bool) -> "Key":
        """Unless the mentions are the key's own, they are matched by span and then by head."""
        entity, sizes = [], []
        for record, document, rows in zip(records, table.documents, table.rows(), strict=True):
            chains = record.chains.entity
            omitted = [m for m in document.mentions or () if m.kind == ZERO]
            answers = record.chains.zeros.values() if omitted else ()
            counts = Counter([*chains.values(), *(chains[a] for a in answers if a in chains)])
            number = {name: i for i, name in enumerate(counts)}
            theirs = chains if same_mentions else matched(record, document)
            # Where the key is complete, a mention that it lacks corefers with nothing.
            listed = record.document.mentions or ()
            complete = (
                not (same_mentions or record.chains.partial) and len(chains) == len(listed) > 0
            )
            subjects = _subjects(record, document, omitted) if omitted else {}
            for place, row in enumerate(rows, len(number)):
                mention = table.mentions[row]
                if mention.kind == ZERO:
                    name, judged = subjects.get(mention.id), mention.id in subjects
                else:
                    name, judged = theirs.get(mention.id), complete and not mention.stands_for
                entity.append(number[name] if name is not None else place if judged else UNKNOWN)
            sizes.append(list(counts.values()))
        return cls(np.array(entity, np.int32), sizes, records)

    def truth(self, pairs: PairTable) -> np.ndarray:
        """By pair: 1 if it corefers, 0 if not, and UNKNOWN if the key does not say."""
        left, right = self.entity[pairs.antecedent], self.entity[pairs.anaphor]
        return np.where((left < 0) | (right < 0), UNKNOWN, left == right).astype(np.int8)

    def lacks(self, table: MentionTable) -> np.ndarray:
        """By mention, whether the key is complete and does not have it."""
        return self.entity >= np.array(list(map(len, self.sizes)), int)[table["document"]]

    def counts(self, table: MentionTable, response: np.ndarray) -> list[list[Counts]]:
        """The scorer's counts for each document, without singletons."""
        return [self.count(place, rows, response) for place, rows in enumerate(table.rows())]

    def recounted(
        self, table: MentionTable, response: np.ndarray, before: np.ndarray
    ) -> dict[int, list[Counts]]:
        """The counts of the documents in which two responses differ."""
        documents = set(table["document"][response != before].tolist())
        rows = table.rows() if documents else []
        return {place: self.count(place, rows[place], response) for place in documents}

    def count(self, document: int, rows: range, response: np.ndarray) -> list[Counts]:
        ours, theirs = (column[rows.start : rows.stop] for column in (self.entity, response))
        cells = zip(ours[ours != UNKNOWN].tolist(), theirs[ours != UNKNOWN].tolist(), strict=True)
        return _count(self.sizes[document], list(cells))


def _count(sizes: list[int], cells: list[tuple[int, int]]) -> list[Counts]:
    key = {number: size for number, size in enumerate(sizes) if size > 1}
    response = {name: size for name, size in Counter(r for _, r in cells).items() if size > 1}
    left, right = ({name: i for i, name in enumerate(side)} for side in (key, response))
    shared = Counter((left[k], right[r]) for k, r in cells if k in left and r in right)
    return in_rows(count(list(key.values()), list(response.values()), shared))


def _subjects(key: Record, document: Document, zeros: list[Mention]) -> dict[str, str | None]:
    """The entity of each of our zeros that the key judges; None if it has no antecedent."""
    answers, entities = key.chains.zeros, key.chains.entity
    if key.document.zeros is None and not answers:
        return {}
    shift = align(document, key.document, [])
    predicates = [*(key.document.zeros or ()), *answers]
    covering = {at: span for span in predicates for at in range(*shift(span))}
    subjects: dict[str, str | None] = {}
    for zero in zeros:
        span = next(filter(None, map(covering.get, range(zero.start, zero.end))), None)
        if span is None or answers.get(span, "") is None:
            subjects[zero.id] = None
        elif (antecedent := answers.get(span)) in entities:
            subjects[zero.id] = entities[antecedent]
    return subjects


def matched(key: Record, document: Document) -> dict[str, str]:
    """The key's entity for each of our mentions that it has."""
    shift = align(document, key.document, [])
    known = [m for m in key.document.mentions or () if m.id in key.chains.entity]
    moved = []
    for mention in known:
        start, end = shift((mention.start, mention.end))
        moved.append(
            replace(mention, start=start, end=end, head=mention.head and shift(mention.head))
        )
    if key.document.tokens and key.document.tokens.parent:
        heads = [shift((at, at + 1))[0] for at in head_offsets(known, key.document)]
    else:
        heads = head_offsets(moved, document)
    overt = [mention for mention in document.mentions or () if mention.kind != ZERO]
    paired = counterparts(moved, heads, replace(document, mentions=overt))
    found: dict[str, str] = {}
    for theirs, ours in zip(moved, paired, strict=True):
        if ours and (ours.id not in found or (ours.start, ours.end) == (theirs.start, theirs.end)):
            found[ours.id] = key.chains.entity[theirs.id]
    return found
