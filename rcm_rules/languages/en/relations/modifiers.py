"""Premodifiers that can be a relation's argument though they are not mentions."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import regex

from rcm_rules.core.document import Document, Mention
from rcm_rules.engine.stages.spans import fresh_ids
from rcm_rules.languages.en.relations.lexicon import is_role, lexicon

_MODIFYING = frozenset({"compound", "amod", "nmod:poss", "nmod:desc", "flat"})


class _Words(NamedTuple):
    word: list[str]
    lemma: list[str]
    upos: list[str]
    sentence: list[int]


def find_modifiers(document: Document) -> list[Mention]:
    """Demonyms, names and words for organisations that stand before a noun."""
    tokens, mentions = document.tokens, document.mentions or ()
    if not (tokens and tokens.deprel and tokens.upos):
        return []
    ids, found = fresh_ids(mentions, "x"), []
    ends = {mention.end for mention in mentions}
    types = {document.text[slice(*m.head)]: m.type for m in mentions if m.head and m.kind == "name"}
    # Each search reads the whole text, so it is made only once.
    in_use = cache(partial(_name_in_use, document.text))
    words = _Words(tokens.word, tokens.lemma or tokens.word, tokens.upos, tokens.sentence)
    for last in [i for i, deprel in enumerate(tokens.deprel[:-1]) if deprel in _MODIFYING]:
        if tokens.end[last] in ends or tokens.word[last + 1] == "&":
            continue
        if tokens.upos[last + 1] == "PART" and tokens.end[last + 1] in ends:
            continue
        if modifier := _modifier(in_use, words, last):
            first, stands_for, kind, label = modifier
            start, end = tokens.start[first], tokens.end[last]
            name = document.text[start:end]
            head = (start if kind == "name" else tokens.start[last], end)
            label = label or types.get(name)
            found.append(Mention(next(ids), start, end, head, kind, label, stands_for or name))
    return found


def _modifier(
    in_use: Callable[[str], str], words: _Words, last: int
) -> tuple[int, str | None, str, str | None] | None:
    """The first token, meaning, kind and type of a modifier that ends at this token."""
    known, word = lexicon(), words.word[last]
    listed = known.nouns.get(words.lemma[last].lower(), ("", ""))[1]
    if not word[:1].isupper() and listed != "organization":
        return None
    if " ".join(words.word[last : last + 2]) in known.demonyms:
        return None
    for first in (max(last - 1, 0), last):
        adjective = " ".join(words.word[first : last + 1])
        if known.demonyms.get(adjective):
            return first, in_use(adjective), "name", "GPE"
        if adjective in known.countries:
            return first, None, "name", "GPE"
    if word.lower() in known.words["ideology"] or word.lower() in known.words["ethnicity"]:
        return last, None, "name", None
    if listed == "person" or word.lower() in known.words["portfolio"]:
        return None
    if words.upos[last] == "PROPN" and not _name_goes_on(words, last):
        return _name_start(words, last), None, "name", "ORG" if listed == "organization" else None
    if words.upos[last] == "NOUN" and listed == "organization":
        return _name_start(words, last), None, "nominal", "ORG"
    return None


def _name_in_use(text: str, demonym: str) -> str:
    names = lexicon().demonyms[demonym]
    for name in names if len(names) > 1 else ():
        if name in text and regex.search(rf"\b{regex.escape(name)}(?!\w)", text):
            return name
    return names[0]


def _name_goes_on(words: _Words, token: int) -> bool:
    lemma = words.lemma[token + 1].lower()
    title = lemma in lexicon().words["portfolio"] or is_role(lemma)
    return words.upos[token + 1] == "PROPN" and not title


def _name_start(words: _Words, last: int) -> int:
    first, known = last, lexicon()
    while first and words.sentence[first - 1] == words.sentence[last]:
        word = words.word[first - 1]
        proper = words.upos[first - 1] == "PROPN" or word in known.demonyms
        if not proper or is_role(word):
            break
        first -= 1
    return first
