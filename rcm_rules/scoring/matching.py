"""Which mentions of a key and a response are scored."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from rcm_rules.core.document import Document, Mention, Record, Span
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.pieces import unspaced_language
from rcm_rules.core.zeros import ZERO
from rcm_rules.formats.words import parts
from rcm_rules.languages import DEFAULT, load_language
from rcm_rules.scoring.alignment import Shift, align, fault, pair_documents, warning
from rcm_rules.scoring.twins import ScoredMention, Twins, match_mentions

MATCHES = ("exact", "head")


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
    twins: Twins


def align_corpus(
    key: Iterable[Record],
    response: Iterable[Record],
    notes: list[Diagnostic],
    match: str,
    lang: str | None = None,
) -> Iterator[Aligned]:
    """Each document in the key's order. Faults in the texts are raised together at the end."""
    if match not in MATCHES:
        raise RcmError(f'match must be "exact" or "head", not "{match}"')
    pairs = pair_documents(key, response)
    if not any(
        gold.chains.entity or gold.chains.zeros or gold.chains.empty_nodes for gold, _ in pairs
    ):
        message = "the key has no coreference labels, so there is nothing to score against"
        raise RcmError(fault(pairs[0][0].document, message, "the key comes first"))
    if not any(system.chains.entity for _, system in pairs):
        notes.append(warning(pairs[0][1].document, "the response has no coreference labels"))
    if match == "head" and not any(_has_heads(gold.document) for gold, _ in pairs):
        pairs = list(
            zip(_parsed([gold for gold, _ in pairs], lang), (s for _, s in pairs), strict=True)
        )
        message = "the key has no heads, tags or syntax, so rcm's own parser finds its heads"
        notes.append(warning(pairs[0][0].document, message))
    faults: list[Diagnostic] = []
    for gold, system in pairs:
        try:
            shift = align(gold.document, system.document, notes)
        except RcmError as error:
            faults += error.diagnostics
            continue
        ours = _mentions(gold, gold.document.text, lambda span: span, match, notes)
        theirs = _mentions(system, gold.document.text, shift, match, notes)
        for item in theirs:
            if item.entity is None:
                item.entity = item  # an entity of its own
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
    key, response = _without_optional(key, response, twins)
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


def _without_optional(
    key: list[ScoredMention], response: list[ScoredMention], twins: Twins
) -> tuple[list[ScoredMention], list[ScoredMention]]:
    """MUC's optional mentions count only if the response links them."""
    optional = {item for item in key if item.mention.extra.get("optional") is True}
    if not optional:
        return key, response
    linked = {twins.get(item) for item in _linked(response)}
    excused = optional - linked
    # So does a mention that is in the key only as their antecedent.
    rest = [item for item in key if item not in excused]
    excused |= set(_linked(key)) - set(_linked(rest)) - linked
    return (
        [item for item in key if item not in excused],
        [item for item in response if twins.get(item) not in excused],
    )


def _mentions(
    record: Record, text: str, shift: Shift, match: str, notes: list[Diagnostic]
) -> list[ScoredMention]:
    """In text order, each once: of repeats, the copy in the entity that appears first."""
    items = sorted(_placed(record, text, shift), key=_in_order)

    def identity(item: ScoredMention) -> Hashable:
        return item.extent, item.node and item.node.id, item.head if match == "head" else None

    if len(set(map(identity, items))) == len(items):
        return items
    rank: dict[Hashable, int] = {None: len(items)}
    for item in items:
        rank.setdefault(item.entity, len(rank))
    first: dict[Hashable, ScoredMention] = {}
    for item in sorted(items, key=lambda item: rank[item.entity]):
        first.setdefault(identity(item), item)
    kept = set(first.values())
    notes.append(_repeated(record.document, [item.mention for item in items if item not in kept]))
    return [item for item in items if item in kept]


def _placed(record: Record, text: str, shift: Shift) -> Iterator[ScoredMention]:
    nodes = {node.mention: node for node in record.chains.empty_nodes}
    for mention in record.document.mentions or ():
        if mention.stands_for is None:
            span = _trim(text, shift((mention.start, mention.end)))
            pieces = _joined(text, map(shift, parts(mention))) if mention.extra else (span,)
            head, entity = (
                mention.head and shift(mention.head),
                record.chains.entity.get(mention.id),
            )
            yield ScoredMention(mention, span, pieces, head, entity, nodes.pop(mention.id, None))
    for node in nodes.values():
        mention = Mention(node.mention, node.offset, node.offset, kind=ZERO)
        yield ScoredMention(mention, shift((node.offset, node.offset)), (), None, node.entity, node)


def _joined(text: str, pieces: Iterable[Span]) -> tuple[Span, ...]:
    """Parts with no word between them are one."""
    joined: list[Span] = []
    for start, end in (_trim(text, piece) for piece in pieces):
        adjoins = joined and not text[joined[-1][1] : start].strip()
        joined.append((joined.pop()[0] if adjoins else start, end))
    return tuple(joined)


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


def _parsed(key: list[Record], lang: str | None) -> Iterator[Record]:
    """With the syntax by which `rcm audit` finds such a key's heads too."""
    code = lang or unspaced_language(key[0].document.text) or DEFAULT
    analyser = load_language(code).analyser
    for record in key:
        [parsed] = analyser.analyse([record.document])
        tokens = parsed.tokens and replace(parsed.tokens, states=None)
        yield replace(record, document=replace(record.document, tokens=tokens))


def _has_heads(document: Document) -> bool:
    tokens = document.tokens
    if tokens and (tokens.parent or tokens.upos):
        return True
    return any(mention.head for mention in document.mentions or ())
