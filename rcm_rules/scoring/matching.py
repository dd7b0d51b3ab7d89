"""Which mentions are scored, and which response mention stands for which key mention."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rcm_rules.analysis.heads import head_token
from rcm_rules.document import Document, Mention, Record, Span, Tokens
from rcm_rules.errors import Diagnostic, RcmError
from rcm_rules.scoring.alignment import Shift, align, fault, pair_documents, warning
from rcm_rules.scoring.metrics import best_matching

MATCHES = ("exact", "head")


@dataclass(slots=True, eq=False)
class Scored:
    """A mention, with its offsets in the key's text."""

    mention: Mention
    span: Span
    head: Span | None
    entity: Hashable  # None in a key that does not know it


class Comparison(NamedTuple):
    """One document's mentions on both sides. `twins` takes a response mention to the key's."""

    key_record: Record
    response_record: Record
    key: list[Scored]
    response: list[Scored]
    twins: dict[Scored, Scored]


def compare(
    key: Iterable[Record],
    response: Iterable[Record],
    notes: list[Diagnostic],
    *,
    match: str,
    singletons: bool,
    common_mentions: bool,
) -> Iterator[Comparison]:
    """Each document's matched mentions. Faults in the texts are raised together at the end."""
    if match not in MATCHES:
        raise RcmError(f'match must be "exact" or "head", not "{match}"')
    pairs = pair_documents(key, response)
    if not any(gold.chains.entity for gold, _ in pairs):
        message = "the key has no coreference labels, so there is nothing to score against"
        raise RcmError(fault(pairs[0][0].document, message, "the key comes first"))
    if not any(system.chains.entity for _, system in pairs):
        notes.append(warning(pairs[0][1].document, "the response has no coreference labels"))
    if match == "head" and not any(_has_heads(gold.document) for gold, _ in pairs):
        message = "the key has no heads, tags or syntax, so its heads are not known"
        raise RcmError(fault(pairs[0][0].document, message, "match exact spans instead"))
    faults: list[Diagnostic] = []
    for gold, system in pairs:
        try:
            shift = align(gold.document, system.document, notes)
        except RcmError as error:
            faults += error.diagnostics
            continue
        ours = _mentions(gold, gold.document.text, lambda span: span, notes)
        theirs = _mentions(system, gold.document.text, shift, notes)
        for item in theirs:
            if item.entity is None:
                item.entity = item.span  # an entity of its own
        selected = _select(gold.document, ours, theirs, match, singletons, common_mentions)
        yield Comparison(gold, system, *selected)
    if faults:
        raise RcmError(*faults)


def _select(
    document: Document,
    key: list[Scored],
    response: list[Scored],
    match: str,
    singletons: bool,
    common_mentions: bool,
) -> tuple[list[Scored], list[Scored], dict[Scored, Scored]]:
    # The CorefUD scorer drops singletons before it matches. With common mentions that would
    # excuse every missed link, as the unlinked mention would leave the key too.
    if not singletons and not common_mentions:
        key, response = _linked(key), _linked(response)
    twins = _twins(document, key, response, match)
    key = [item for item in key if item.entity is not None]
    response = [item for item in response if item not in twins or twins[item].entity is not None]
    if common_mentions:
        response = [item for item in response if item in twins]
        key = sorted((twins[item] for item in response), key=_in_order)
    if not singletons:
        key, response = _linked(key), _linked(response)
    kept = set(key)
    return key, response, {item: twins[item] for item in response if twins.get(item) in kept}


def _in_order(item: Scored) -> Span:
    return item.span[0], -item.span[1]


def _linked(items: list[Scored]) -> list[Scored]:
    size = Counter(item.entity for item in items)
    return [item for item in items if item.entity is None or size[item.entity] > 1]


def _mentions(record: Record, text: str, shift: Shift, notes: list[Diagnostic]) -> list[Scored]:
    """In text order, one for each span: the copy in the entity that appears first."""
    entity = record.chains.entity
    items = [
        Scored(m, _trim(text, shift((m.start, m.end))), m.head and shift(m.head), entity.get(m.id))
        for m in record.document.mentions or ()
        if m.stands_for is None
    ]
    items.sort(key=_in_order)
    if len({item.span for item in items}) == len(items):
        return items
    rank: dict[Hashable, int] = {None: len(items)}
    for item in items:
        rank.setdefault(item.entity, len(rank))
    kept: dict[Span, Scored] = {}
    for item in sorted(items, key=lambda item: rank[item.entity]):
        if (first := kept.setdefault(item.span, item)) is not item:
            notes.append(_repeated(record.document, item.mention, first.entity))
    return sorted(kept.values(), key=_in_order)


def _trim(text: str, span: Span) -> Span:
    start, end = span
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return start, end


def _repeated(document: Document, mention: Mention, entity: Hashable) -> Diagnostic:
    words = " ".join(document.text[mention.start : mention.end].split())
    message = (
        f'in document "{document.id}", "{words}" at {mention.start}-{mention.end} is marked '
        f"more than once; only the copy in entity {entity} is scored"
    )
    return warning(document, message)


def _twins(
    document: Document, key: list[Scored], response: list[Scored], match: str
) -> dict[Scored, Scored]:
    """Equal spans match first. Of the rest, equal heads match, by greatest overlap."""
    free = {item.span: item for item in key}
    twins = {item: free.pop(item.span) for item in response if item.span in free}
    if match == "exact" or not free or len(twins) == len(response):
        return twins
    groups: dict[int, tuple[list[Scored], list[Scored]]] = defaultdict(lambda: ([], []))
    for item in free.values():
        groups[_head(document.tokens, item)][0].append(item)
    for item in response:
        if item not in twins:
            groups[_head(document.tokens, item)][1].append(item)
    for ours, theirs in groups.values():
        if cells := [(k, r) for k in range(len(ours)) for r in range(len(theirs))]:
            overlaps = [_overlap(ours[k].span, theirs[r].span) for k, r in cells]
            chosen = (cells[i] for i in best_matching(cells, overlaps))
            twins.update((theirs[r], ours[k]) for k, r in chosen)
    return twins


def _overlap(key: Span, response: Span) -> float:
    """The share of the key mention that is covered; of equal shares, the tighter span wins."""
    both = max(min(key[1], response[1]) - max(key[0], response[0]), 0) + 1
    return both / (key[1] - key[0] + 1) + 1e-3 * both / (response[1] - response[0] + 1)


def _head(tokens: Tokens | None, item: Scored) -> int:
    """Where the mention's head word ends, by the key's tree or tags if it has them."""
    span = item.head or item.span
    if span[0] == span[1]:
        return -1 - span[0]  # an empty node is not the word beside it
    if tokens and (tokens.parent or tokens.upos):
        return tokens.end[head_token(tokens, *span)]
    return span[1]


def _has_heads(document: Document) -> bool:
    tokens = document.tokens
    if tokens and (tokens.parent or tokens.upos):
        return True
    return any(mention.head for mention in document.mentions or ())
