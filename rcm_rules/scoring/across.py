"""Scores across documents: the whole collection is scored as one text."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from rcm_rules.core.document import Record
from rcm_rules.core.errors import Diagnostic
from rcm_rules.scoring.matching import ScoredMention, align_corpus, compare
from rcm_rules.scoring.metrics import Counts, count
from rcm_rules.scoring.scores import ROWS, Scores, in_rows


class Occurrence(NamedTuple):
    """A mention, with its entity on each side that has it."""

    document: int
    key: Hashable
    response: Hashable


def global_entities(record: Record) -> dict[Hashable, Hashable]:
    """By entity id, what it stands for in the collection.

    That is its `global_id`. The other ids of listed `entities` hold only in their document. Where
    a document lists none, as in a key, its ids hold everywhere.
    """
    own = object()
    listed = {entity.id: entity.global_id or (own, entity.id) for entity in record.chains.entities}
    return {id: listed.get(id, id) for id in record.chains.entity.values()}


def score_across(
    key: Iterable[Record],
    response: Iterable[Record],
    *,
    match: str = "exact",
    singletons: bool = True,
    common_mentions: bool = False,
    lang: str | None = None,
) -> Scores:
    """Like `score`, with entities that span documents."""
    notes: list[Diagnostic] = []
    ids, found = occurrences(key, response, notes, match, lang, common_mentions=common_mentions)
    counts = count_across(found if singletons else _without_singletons(found), len(ids))
    return Scores.from_counts(ids, counts, notes)


def occurrences(
    key: Iterable[Record],
    response: Iterable[Record],
    notes: list[Diagnostic],
    match: str,
    lang: str | None = None,
    *,
    common_mentions: bool = False,
) -> tuple[list[str], list[Occurrence]]:
    """The documents' ids in the key's order, and the mentions that are scored."""
    ids, found = [], []
    for number, aligned in enumerate(align_corpus(key, response, notes, match, lang)):
        gold, system, ours, theirs, twins = compare(aligned, match, common_mentions=common_mentions)
        in_key, in_response = _entities(gold, ours), _entities(system, theirs)
        matched = {id(item): in_response.pop(id(twin)) for twin, item in twins.items()}
        found += [Occurrence(number, its, matched.get(item)) for item, its in in_key.items()]
        found += [Occurrence(number, None, its) for its in in_response.values()]
        ids.append(gold.document.id)
    return ids, found


def _entities(record: Record, items: Sequence[ScoredMention]) -> dict[int, Hashable]:
    known = global_entities(record)
    return {id(item): known.get(item.entity) or object() for item in items}


def _without_singletons(found: Sequence[Occurrence]) -> list[Occurrence]:
    keys, responses = Counter(o.key for o in found), Counter(o.response for o in found)
    return [
        Occurrence(document, key if keys[key] > 1 else None, its if responses[its] > 1 else None)
        for document, key, its in found
    ]


def count_across(found: Sequence[Occurrence], documents: int) -> list[list[Counts]]:
    """Counts that add up to the collection's, so that documents can be resampled.

    Entities that overlap are counted together, for the first document that mentions one.
    """
    parts = _overlapping([o for o in found if o.key is not None or o.response is not None])
    by_document: list[list[Occurrence]] = [[] for _ in range(documents)]
    for part in parts:
        by_document[min(o.document for o in part)] += part
    counts = [in_rows(_count(part)) for part in by_document]
    # Pairs that do not corefer lie between the parts too.
    whole, row = _count(found)["distinct"], ROWS.index("distinct")
    for rows in counts:
        rows[row] = (*(number / documents for number in whole),)  # type: ignore[assignment]
    return counts


def _overlapping(found: Sequence[Occurrence]) -> Iterable[list[Occurrence]]:
    from rcm_rules.engine.search.clusters import Clusters

    clusters = Clusters(len(found))
    first: dict[tuple[int, Hashable], int] = {}
    for place, occurrence in enumerate(found):
        for side in (1, 2):
            if occurrence[side] is not None:
                clusters.merge(place, first.setdefault((side, occurrence[side]), place))
    parts = defaultdict(list)
    for place, occurrence in enumerate(found):
        parts[clusters.find(place)].append(occurrence)
    return parts.values()


def _count(found: Sequence[Occurrence]) -> dict[str, Counts]:
    keys, responses = (Counter(o[side] for o in found if o[side] is not None) for side in (1, 2))
    left, right = ({entity: i for i, entity in enumerate(side)} for side in (keys, responses))
    both = (o for o in found if o.key is not None and o.response is not None)
    shared = Counter((left[o.key], right[o.response]) for o in both)
    return count(list(keys.values()), list(responses.values()), shared)
