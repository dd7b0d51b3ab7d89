"""Giving an analysed document's words the speakers of its turns."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace

from rcm_rules.core.document import Document, Mention, Span
from rcm_rules.core.entity_types import category

_WITH_LETTERS = re.compile(r"(.+ \S*[a-z])(?:,? [A-Z]{2,3})+")  # "Ina Voss MP"


def with_speakers(document: Document) -> Document:
    tokens = document.tokens
    if not tokens or not document.turns:
        return document
    speaker, addressee = (list(c or [""] * len(tokens)) for c in (tokens.speaker, tokens.addressee))
    for turn in document.turns:
        first, stop = bisect_right(tokens.end, turn.start), bisect_left(tokens.start, turn.end)
        speaker[first:stop] = [turn.speaker] * (stop - first)
        addressee[first:stop] = [turn.addressee] * (stop - first)
    return replace(document, tokens=replace(tokens, speaker=speaker, addressee=addressee))


def with_labels(document: Document) -> Document:
    """Each speaker's label is one name of a person, whatever the analyser found in it."""
    labels = sorted({label for turn in document.turns or () for label in turn.labels})
    if not labels:
        return document
    mentions = []
    for mention in document.mentions or ():
        label = labels[max(bisect_left(labels, (mention.end,)) - 1, 0)]
        if label[0] >= mention.end or mention.start >= label[1]:
            mentions.append(mention)
    people = (m.type for m in document.mentions or () if category(m.type) == "person")
    person = next(people, "PER")  # in the analyser's own spelling
    mentions += (
        Mention("", *label, _name(document.text, *label), "name", person) for label in labels
    )
    mentions.sort(key=lambda mention: (mention.start, -mention.end))
    return replace(document, mentions=[replace(m, id=f"m{n}") for n, m in enumerate(mentions)])


def _name(text: str, start: int, end: int) -> Span:
    found = _WITH_LETTERS.fullmatch(text, start, end)
    return found.span(1) if found else (start, end)
