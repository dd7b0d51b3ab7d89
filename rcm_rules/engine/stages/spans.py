"""Making a mention of a span of text, and cutting one down."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

from rcm_rules.core.document import Document, Mention, Span
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.heads import head_among, head_span, head_token, kind_of, token_range
from rcm_rules.core.pieces import piece_spans
from rcm_rules.dsl.ruleset import RuleSet
from rcm_rules.dsl.syntax import Action
from rcm_rules.firing.leaves import MATCH_SECONDS


def fresh_ids(mentions: Iterable[Mention], letter: str = "m") -> Iterator[str]:
    taken = {mention.id for mention in mentions}
    return (name for number in count() if (name := f"{letter}{number}") not in taken)


def mention_at(document: Document, span: Span, id: str, kind: str | None = None) -> Mention:
    """Codes and capitalised terms are names, so that all their words tell them apart."""
    tokens = document.tokens
    assert tokens and tokens.upos
    first, stop = token_range(tokens, *span)
    head = head_among(tokens, first, stop)
    determined = first < head and tokens.upos[first] == "DET"
    start = tokens.start[first + 1] if determined else span[0]
    words = document.text[start : span[1]]
    if kind is None:
        common = (
            words.replace(" ", "").replace("-", "").isalpha() and words[1:] == words[1:].lower()
        )
        opens = first == 0 or tokens.sentence[first - 1] != tokens.sentence[first]
        plain = common and (opens or not words[:1].isupper())
        kind = kind_of(tokens, head) if plain or tokens.upos[head] == "PRON" else "name"
    core = (start, span[1]) if kind == "name" else head_span(tokens, head, kind, *span)
    return Mention(id, *span, core, kind)


def crosses(one: Mention, other: Mention) -> bool:
    first, second = sorted((one, other), key=lambda mention: mention.start)
    return first.start < second.start < first.end < second.end


def trimmed(document: Document, mention: Mention, action: Action, ruleset: RuleSet) -> Mention:
    """The mention itself if there is nothing to cut, or if nothing would be left."""
    text, head = document.text, mention.head or (mention.start, mention.end)
    start, end = head if action.value is None else _cut(text, mention, action, ruleset)
    words = text[start:end].strip()
    if not words or len(words) == mention.end - mention.start:
        return mention
    start = text.index(words, start)
    end = start + len(words)
    assert document.tokens
    kept = max(head[0], start), min(head[1], end)
    if kept[0] < kept[1]:
        return replace(mention, start=start, end=end, head=kept)
    token = head_token(document.tokens, start, end)
    kind = kind_of(document.tokens, token)
    head = head_span(document.tokens, token, kind, start, end)
    return replace(mention, start=start, end=end, head=head, kind=kind)


def _cut(text: str, mention: Mention, action: Action, ruleset: RuleSet) -> Span:
    """What is left without the matches that open or close the mention."""
    words = text[mention.start : mention.end]
    found = sorted(_matches(words, action, ruleset), key=lambda span: (span[0], -span[1]))
    start, end = 0, len(words)
    for opens, closes in found:
        if not words[start:opens].strip():
            start = max(start, closes)
    for opens, closes in sorted(found, key=lambda span: -span[1]):
        if not words[closes:end].strip():
            end = min(end, opens)
    return mention.start + start, mention.start + end


def _matches(words: str, action: Action, ruleset: RuleSet) -> list[Span]:
    import regex

    assert action.value is not None
    if not isinstance(action.value, str):
        spans = piece_spans(words)
        cut = [words[start:end].lower().replace("’", "'") for start, end in spans]
        return [
            (spans[i][0], spans[j - 1][1])
            for i, j in ruleset.word_list(action.value).phrases.find(cut)
        ]
    try:
        return [
            found.span() for found in regex.finditer(action.value, words, timeout=MATCH_SECONDS)
        ]
    except TimeoutError:
        message = f"this pattern took over {MATCH_SECONDS:g} s on one mention"
        raise RcmError(Diagnostic(message, *(action.place or ()))) from None
