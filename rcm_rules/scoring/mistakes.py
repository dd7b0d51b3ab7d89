"""A response's errors, one for each mention at fault, by cause and by kind of mention."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from rcm_rules.core.document import Record, Span
from rcm_rules.core.heads import head_token, kind_of
from rcm_rules.core.zeros import ZERO
from rcm_rules.scoring.matching import Comparison, align_corpus, compare
from rcm_rules.scoring.twins import ScoredMention

CAUSES = ("missed mention", "spurious mention", "missed link", "wrong link", "false anaphor")
_CONTEXT = 30  # characters on each side of a mention


class Mistake(NamedTuple):
    cause: str  # one of CAUSES
    kind: str  # of the mention; "unknown" without tags or a given kind
    document: str
    span: Span  # in the key's text
    context: str  # the mention in square brackets, among its neighbours
    chosen: str | None = None  # the response's antecedent
    expected: str | None = None  # the nearest antecedent in the key
    rules: tuple[str, ...] = ()  # that fired on the response's link, or turned one down


def find_mistakes(
    key: Iterable[Record],
    response: Iterable[Record],
    *,
    match: str = "exact",
    singletons: bool = True,
    common_mentions: bool = False,
    lang: str | None = None,
) -> list[Mistake]:
    """The errors in text order, document by document.

    Links are judged among the mentions that both sides have, so a mention that is missed or
    spurious is not counted again through its neighbours.
    """
    found: list[Mistake] = []
    for aligned in align_corpus(key, response, [], match, lang):
        # Singletons stay in the matching: a mention found but left alone is a missed link.
        comparison = compare(aligned, match)
        mistakes = list(_link_mistakes(comparison))
        if not common_mentions:
            mistakes += _mention_mistakes(comparison, singletons)
        found += sorted(mistakes, key=lambda mistake: mistake.span)
    return found


def _mention_mistakes(comparison: Comparison, singletons: bool) -> Iterator[Mistake]:
    matched = {*comparison.twins, *comparison.twins.values()}
    sides = {"missed mention": comparison.key, "spurious mention": comparison.response}
    for cause, items in sides.items():
        size = Counter(item.entity for item in items)
        for item in items:
            if item not in matched and (singletons or size[item.entity] > 1):
                yield _mistake(comparison, cause, item, item.mention.kind)


def _link_mistakes(comparison: Comparison) -> Iterator[Mistake]:
    twins, chains = comparison.twins, comparison.response_record.chains
    text = comparison.key_record.document.text
    last_in_key: dict[Hashable, ScoredMention] = {}
    last_in_response: dict[Hashable, ScoredMention] = {}
    earlier: dict[str, ScoredMention] = {}
    for item, twin in twins.items():
        expected, chosen = last_in_key.get(twin.entity), last_in_response.get(item.entity)
        link = chains.links.get(item.mention.id)
        if chosen and link:
            chosen = earlier.get(link.antecedent, chosen)
        last_in_key[twin.entity], last_in_response[item.entity] = twin, item
        earlier[item.mention.id] = item
        if chosen and twins[chosen].entity != twin.entity:
            cause = "wrong link" if expected else "false anaphor"
        elif expected and not chosen:
            cause = "missed link"
        else:
            continue
        link = link or chains.rejected.get(item.mention.id)
        yield _mistake(comparison, cause, twin, twin.mention.kind or item.mention.kind)._replace(
            chosen=_words(text, chosen),
            expected=_words(text, expected),
            rules=tuple(reason.rule for reason in link.rules) if link else (),
        )


def _mistake(comparison: Comparison, cause: str, item: ScoredMention, kind: str | None) -> Mistake:
    document = comparison.key_record.document
    text, tokens, (start, end) = document.text, document.tokens, item.span
    if item.node:
        kind = ZERO
    elif tokens and tokens.upos:  # the key's tags sort every response's errors alike
        kind = kind_of(tokens, head_token(tokens, *(item.head or item.span)))
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    if start > _CONTEXT:
        before = before.split(" ", 1)[-1]  # whole words only
    if end + _CONTEXT < len(text):
        after = after.rsplit(" ", 1)[0]
    context = f"{before}[{text[start:end]}]{after}"
    return Mistake(cause, kind or "unknown", document.id, item.span, " ".join(context.split()))


def _words(text: str, item: ScoredMention | None) -> str | None:
    return " ".join(text[slice(*item.span)].split()) if item else None
