"""The head and kind of a span of text, read off Universal Dependencies in any language."""

from bisect import bisect_left, bisect_right
from dataclasses import replace

from rcm_rules.core.document import Document, Mention, Span, Tokens

_NOMINAL = frozenset({"NOUN", "PROPN", "PRON"})
# What a name may hold before its syntactic head ("New York") and after it ("Bank of England").
_BEFORE_IN_NAME = frozenset({"compound", "amod", "flat", "flat:name", "nummod", "nmod:poss"})
_AFTER_IN_NAME = frozenset({"flat", "flat:name", "flat:foreign", "goeswith", "nummod", "compound"})
_PREPOSITIONS_IN_NAME = frozenset({"of", "for", "de", "upon"})
_JOINERS = frozenset("-–&")
_DEEPEST_NAME = 6  # arcs


def token_range(tokens: Tokens, start: int, end: int) -> tuple[int, int]:
    """The tokens that a span overlaps, end exclusive. If it overlaps none, the next or last one."""
    first, last = bisect_right(tokens.end, start), bisect_left(tokens.start, end)
    if first < last:
        return first, last
    first = max(min(first, len(tokens) - 1), 0)
    return first, min(first + 1, len(tokens))


def head_token(tokens: Tokens, start: int, end: int) -> int:
    return head_among(tokens, *token_range(tokens, start, end))


def head_among(tokens: Tokens, first: int, last: int) -> int:
    """The range's token that is nearest the root, the first of equals, punctuation last.

    Without syntax it is the last noun before any preposition or comma, or else the last word.
    """
    if last - first <= 1:
        return first
    parent, upos = tokens.parent, tokens.upos
    if parent is None:
        return _last_noun(tokens, first, last)
    tops = [i for i in range(first, last) if not first <= parent[i] < last] or [first]
    if len(tops) == 1:
        return tops[0]
    return min(tops, key=lambda i: (upos is not None and upos[i] == "PUNCT", _depth(parent, i)))


def with_heads(document: Document) -> Document:
    """The document with a head and kind on every mention. Those that are given stay."""
    tokens, mentions = document.tokens, document.mentions
    if tokens is None or not mentions or all(m.head and m.kind for m in mentions):
        return document
    return replace(document, mentions=[_with_head(tokens, mention) for mention in mentions])


def kind_of(tokens: Tokens, head: int) -> str:
    """The kind of a mention with this syntactic head. A determiner used alone is a pronoun."""
    upos = tokens.upos[head] if tokens.upos else ""
    if upos == "PROPN":
        return "name"
    return "pronoun" if upos in ("PRON", "DET") else "nominal"


def head_span(tokens: Tokens, head: int, kind: str, start: int, end: int) -> Span:
    """The head word, or for a name the whole name, cut to the mention from `start` to `end`."""
    left = right = head
    if kind == "name":
        left, right = _name(tokens, head, *token_range(tokens, start, end))
    span = max(tokens.start[left], start), min(tokens.end[right], end)
    return span if span[0] < span[1] else (start, end)


def _with_head(tokens: Tokens, mention: Mention) -> Mention:
    if mention.head and mention.kind:
        return mention
    span = mention.start, mention.end
    if not len(tokens):
        return replace(mention, head=mention.head or span, kind=mention.kind or "nominal")
    head = head_token(tokens, *(mention.head or span))
    kind = mention.kind or kind_of(tokens, head)
    return replace(mention, head=mention.head or head_span(tokens, head, kind, *span), kind=kind)


def _depth(parent: list[int], token: int) -> int:
    depth = 0
    while parent[token] >= 0 and depth < len(parent):  # given syntax may hold a cycle
        token, depth = parent[token], depth + 1
    return depth


def _last_noun(tokens: Tokens, first: int, last: int) -> int:
    head = None
    for i, upos in enumerate(tokens.upos[first:last] if tokens.upos else (), first):
        if upos in _NOMINAL:
            head = i
        elif head is not None and (upos == "ADP" or tokens.word[i] in ",("):
            break
    return last - 1 if head is None else head


def _name(tokens: Tokens, head: int, first: int, last: int) -> tuple[int, int]:
    """The first and last token of the name around `head`."""
    word, upos, parent, deprel = tokens.word, tokens.upos, tokens.parent, tokens.deprel
    if upos is None:
        return first, last - 1
    left = right = head
    if parent is None or deprel is None:
        while left > first and upos[left - 1] == "PROPN":
            left -= 1
        while right + 1 < last and upos[right + 1] == "PROPN":
            right += 1
        return left, right

    right = _name_end(tokens, head, last)
    while right + 1 < last and upos[right + 1] == "PROPN":  # however the parser hung it
        right += 1
    # What stands before "Hosni Mubarak" describes him; what stands before "Times" is its name.
    personal = right > head and parent[head + 1] == head and deprel[head + 1].startswith("flat")
    for i in range(head - 1, first - 1, -1):
        if parent[i] == head:
            if word[i] in _JOINERS:
                continue
            if personal or deprel[i] not in _BEFORE_IN_NAME or not _is_proper(tokens, i):
                break
            if deprel[i] == "nmod:poss" and left == head and upos[i] == "PROPN":
                break  # "Egypt's Mubarak"
            left = i
        elif left <= parent[i] < head and _is_proper(tokens, i) and deprel[i] in _BEFORE_IN_NAME:
            left = i
    return left, right


def _name_end(tokens: Tokens, top: int, last: int, depth: int = 0) -> int:
    """The last token of the part of a name that `top` heads, `depth` arcs below the name's head."""
    assert tokens.parent and tokens.deprel
    end, personal = top, False
    for i in range(top + 1, last if depth < _DEEPEST_NAME else 0):
        if tokens.parent[i] != top or i <= end:
            continue
        deprel, link = tokens.deprel[i], tokens.word[end + 1].lower()
        if deprel in _AFTER_IN_NAME:
            belongs = link not in ",("
            personal |= deprel.startswith("flat")
        elif deprel == "conj":  # "Procter & Gamble", "Department of Trade and Industry"
            belongs = _is_proper(tokens, i) and (link == "&" or (link == "and" and depth > 0))
        else:  # "Bank of England", but not "Bo Li of Reuters"
            belongs = deprel == "nmod" and link in _PREPOSITIONS_IN_NAME and not personal
            belongs = belongs and _is_proper(tokens, i)
        if belongs:
            end = _name_end(tokens, i, last, depth + 1)
    return end


def _is_proper(tokens: Tokens, token: int) -> bool:
    upos = tokens.upos[token] if tokens.upos else ""
    return upos == "PROPN" or (tokens.word[token][:1].isupper() and upos not in ("DET", "PRON"))
