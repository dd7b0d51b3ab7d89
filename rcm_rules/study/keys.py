"""A key, laid over the rows of a mention table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rcm_rules.analysis.counterparts import counterparts, head_offsets
from rcm_rules.document import Document, Record
from rcm_rules.pairs.mentions import MentionTable
from rcm_rules.pairs.table import PairTable
from rcm_rules.scoring.alignment import align
from rcm_rules.scoring.metrics import Counts, count
from rcm_rules.scoring.scores import ROWS

UNKNOWN = -1


@dataclass
class Key:
    # By mention: a number within its document, or UNKNOWN. One beyond `sizes` is not in the key.
    entity: np.ndarray
    sizes: list[list[int]]  # by document: each entity's mentions, whether we have them or not

    @classmethod
    def of(cls, table: MentionTable, records: Sequence[Record], same_mentions: bool) -> "Key":
        """Unless the mentions are the key's own, they are matched by span and then by head."""
        entity, sizes = [], []
        for record, document, rows in zip(records, table.documents, table.rows(), strict=True):
            chains = record.chains.entity
            counts = Counter(chains.values())
            number = {name: i for i, name in enumerate(counts)}
            theirs = chains if same_mentions else _matched(record, document)
            # Where the key is complete, a mention that it lacks corefers with nothing.
            listed = record.document.mentions or ()
            complete = not same_mentions and len(chains) == len(listed) > 0
            for place, row in enumerate(rows, len(number)):
                mention = table.mentions[row]
                lone = place if complete and not mention.stands_for else UNKNOWN
                entity.append(number[theirs[mention.id]] if mention.id in theirs else lone)
            sizes.append(list(counts.values()))
        return cls(np.array(entity, np.int32), sizes)

    def truth(self, pairs: PairTable) -> np.ndarray:
        """By pair: 1 if it corefers, 0 if not, and UNKNOWN if the key does not say."""
        left, right = self.entity[pairs.antecedent], self.entity[pairs.anaphor]
        return np.where((left < 0) | (right < 0), UNKNOWN, left == right).astype(np.int8)

    def counts(self, table: MentionTable, response: np.ndarray) -> list[list[Counts]]:
        """The scorer's counts for each document, without singletons."""
        cells = list(zip(self.entity.tolist(), response.tolist(), strict=True))
        return [
            _count(sizes, [cell for cell in cells[rows.start : rows.stop] if cell[0] != UNKNOWN])
            for sizes, rows in zip(self.sizes, table.rows(), strict=True)
        ]


def _count(sizes: list[int], cells: list[tuple[int, int]]) -> list[Counts]:
    key = {number: size for number, size in enumerate(sizes) if size > 1}
    response = {name: size for name, size in Counter(r for _, r in cells).items() if size > 1}
    left, right = ({name: i for i, name in enumerate(side)} for side in (key, response))
    shared = Counter((left[k], right[r]) for k, r in cells if k in left and r in right)
    found = count(list(key.values()), list(response.values()), shared)
    return [found.get(row, (0, 0, 0, 0)) for row in ROWS]


def _matched(key: Record, document: Document) -> dict[str, str]:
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
    found: dict[str, str] = {}
    for theirs, ours in zip(moved, counterparts(moved, heads, document), strict=True):
        if ours and (ours.id not in found or (ours.start, ours.end) == (theirs.start, theirs.end)):
            found[ours.id] = key.chains.entity[theirs.id]
    return found
