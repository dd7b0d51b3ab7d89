"""Copies of GAP's passages with other names, so that a model learns from the context instead."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rcm_rules.core.document import Document, Record

_WORD = re.compile(r"\b[A-Z][a-z]+\b")


def with_other_names(records: Sequence[Record]) -> Iterator[Record]:
    """A given name becomes another of the pronoun's sex, and a surname another surname."""
    draw = random.Random(0).choice
    given, surnames = defaultdict(list), []
    for document in (record.document for record in records):
        for words in _names(document):
            if len(words) == 2:
                given[_is_feminine(document)].append(words[0])
                surnames.append(words[1])
    known = {name for names in given.values() for name in names}
    for record in records:
        document, new = record.document, {}
        for words in sorted(filter(None, _names(document)), key=len, reverse=True):
            if len(words) > 1 or words[0] in known:
                new.setdefault(words[0], draw(given[_is_feminine(document)]))
            new.setdefault(words[-1], draw(surnames))
        yield Record(_renamed(document, new), record.chains)


def _is_feminine(document: Document) -> bool:
    [pronoun] = [m for m in document.mentions or () if m.id == "Pronoun"]
    return document.text[pronoun.start : pronoun.end].lower() in ("she", "her", "hers")


def _names(document: Document) -> list[list[str]]:
    names = (m for m in document.mentions or () if m.id != "Pronoun")
    return [_WORD.findall(document.text[m.start : m.end]) for m in names]


def _renamed(document: Document, new: Mapping[str, str]) -> Document:
    def renamed(text: str) -> str:
        return _WORD.sub(lambda word: new.get(word[0], word[0]), text)

    text = document.text
    mentions = [
        replace(m, start=len(renamed(text[: m.start])), end=len(renamed(text[: m.end])))
        for m in document.mentions or ()
    ]
    return Document(f"{document.id} renamed", renamed(text), mentions=mentions)
