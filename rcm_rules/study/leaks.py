"""Relations that give the chains away, because each was copied to all mentions of an entity."""

import warnings
from collections import Counter
from collections.abc import Sequence

from rcm_rules.core.document import Record

_LEAST = 10  # repeats, below which they may be chance
_SHARE = 0.1  # of the relations; written text seldom states one fact twice of one mention


def repeats(record: Record) -> int:
    """How many relations join a mention to a second mention of one entity, by the same label."""
    entity = record.chains.entity
    relations = {(r.label, r.arg1, r.arg2) for r in record.document.relations or ()}
    forwards = Counter((label, a, entity[b]) for label, a, b in relations if b in entity)
    backwards = Counter((label, entity[a], b) for label, a, b in relations if a in entity)
    return max(counts.total() - len(counts) for counts in (forwards, backwards))


def reveal_chains(records: Sequence[Record]) -> bool:
    """Whether the given relations must be set aside, of which it then warns."""
    repeated = sum(map(repeats, records))
    total = sum(len(record.document.relations or ()) for record in records)
    if revealing := repeated >= max(_LEAST, _SHARE * total):
        warnings.warn(
            f"{repeated:,} of the {total:,} given relations repeat another for a coreferent"
            " mention, which gives the chains away; no rule was learned from them",
            stacklevel=2,
        )
    return revealing
