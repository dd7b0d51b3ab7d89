"""Which mentions are scored, and which response mention stands for which key mention."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rcm_rules.core.document import Document, Mention, Record, Span, Tokens
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.heads import head_token
from rcm_rules.formats.words import parts
from rcm_rules.scoring.alignment import Shift, align, fault, pair_documents, warning
from rcm_rules.scoring.assignment import best_matching

MATCHES = ("exact", "head")


@dataclass(slots=True, eq=False)
class ScoredMention:
    """A mention, with its offsets in the key's text."""

    mention: Mention
    span: Span
    extent: Hashable  # the span, or the parts of a discontinuous mention
    head: Span | None
    entity: Hashable  # None in a key that does not know it


class Aligned(NamedTuple):
    """All of one document's mentions on both sides. `shift` takes a span to the key's text."""

    key_record: Record
    response_record: Record
    key: list[ScoredMention]
    response: list[ScoredMention]
    shift: Shift


class Comparison(NamedTuple):
    """The mentions that are scored. `twins` takes a response mention to the key's."""

    key_record: Record
    response_record: Record
    key: list[ScoredMention]
    response: list[ScoredMention]
    twins: dict[ScoredMention, ScoredMention]


def align_corpus(
    key: Iterable[Record], response: Iterable[Record], notes: list[Diagnostic], match: str
) -> Iterator[Aligned]:
    """Each document in the key's order. Faults in the texts are raised together at the end."""
    if match not in MATCHES:
        raise RcmError(f'match must be "exact" or "head", not "{match}"')
    pairs = pair_documents(key, response)
    if not any(gold.chains.entity or gold.chains.zeros for gold, _ in pairs):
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
                item.entity = item.extent  # an entity of its own
        yield Aligned(gold, system, ours, theirs, shift)
    if faults:
        raise RcmError(*faults)


def compare(
    aligned: Aligned, match: str, *, singletons: bool = True, common_mentions: bool = False
) -> Comparison:
    gold, system, key, response, _ = aligned
    # The CorefUD scorer drops singletons before it matches. With common mentions that would
    # excuse every missed link, as the unlinked mention would leave the key too.
    if not singletons and not common_mentions:
        key, response = _linked(key), _linked(response)
    twins = match_mentions(gold.document, key, response, match)
    key = [item for item in key if item.entity is not None]
    response = [item for item in response if item not in twins or twins[item].entity is not None]
    if common_mentions:
        response = [item for item in response if item in twins]
        key = sorted((twins[item] for item in response), key=_in_order)
    if not singletons:
        key, response = _linked(key), _linked(response)
    kept = set(key)
    twins = {item: twins[item] for item in response if twins.get(item) in kept}
    return Comparison(gold, system, key, response, twins)


def _in_order(item: ScoredMention) -> Span:
    return item.span[0], -item.span[1]


def _linked(items: list[ScoredMention]) -> list[ScoredMention]:
    size = Counter(item.entity for item in items)
    return [item for item in items if item.entity is None or size[item.entity] > 1]


def _mentions(
    record: Record, text: str, shift: Shift, notes: list[Diagnostic]
) -> list[ScoredMention]:
    """In text order, one for each span: the copy in the entity that appears first."""
    items = []
    for mention in record.document.mentions or ():
        if mention.stands_for is None:
            span = _trim(text, shift((mention.start, mention.end)))
            pieces = parts(mention) if mention.extra else ()
            extent = tuple(map(shift, pieces)) if len(pieces) > 1 else span
            head = mention.head and shift(mention.head)
            items.append(
                ScoredMention(mention, span, extent, head, record.chains.entity.get(mention.id))
            )
    items.sort(key=_in_order)
    if len({item.extent for item in items}) == len(items):
        return items
    rank: dict[Hashable, int] = {None: len(items)}
    for item in items:
        rank.setdefault(item.entity, len(rank))
    kept: dict[Hashable, ScoredMention] = {}
    for item in sorted(items, key=lambda item: rank[item.entity]):
        kept.setdefault(item.extent, item)
    notes.append(_repeated(record.document, [i.mention for i in items if kept[i.extent] is not i]))
    return [item for item in items if kept[item.extent] is item]


def _trim(text: str, span: Span) -> Span:
    start, end = span
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return start, end


def _repeated(document: Document, mentions: list[Mention]) -> Diagnostic:
    spans = ", ".join(dict.fromkeys(f"{mention.start}-{mention.end}" for mention in mentions))
    message = (
        f'document "{document.id}" repeats the mentions at characters {spans}; '
        "each is scored once, in the entity that appears first"
    )
    return warning(document, message)


def match_mentions(
    document: Document, key: list[ScoredMention], response: list[ScoredMention], match: str
) -> dict[ScoredMention, ScoredMention]:
    """Equal spans match first. Of the rest, equal heads match, by greatest overlap."""
    free = {item.extent: item for item in key}
    twins = {item: free.pop(item.extent) for item in response if item.extent in free}
    if match == "exact" or not free or len(twins) == len(response):
        return twins
    groups: dict[int, tuple[list[ScoredMention], list[ScoredMention]]] = defaultdict(
        lambda: ([], [])
    )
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


def _head(tokens: Tokens | None, item: ScoredMention) -> int:
    """Where the mention's head word ends, by the key's tree or tags if it has them."""
    span = item.head or item.span
    if tokens and (tokens.parent or tokens.upos):
        return tokens.end[head_token(tokens, *span)]
    return span[1]


def _has_heads(document: Document) -> bool:
    tokens = document.tokens
    if tokens and (tokens.parent or tokens.upos):
        return True
    return any(mention.head for mention in document.mentions or ())
