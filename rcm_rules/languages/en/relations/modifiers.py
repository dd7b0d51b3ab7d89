"""Premodifiers that can be a relation's argument though they are not mentions."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import count

import regex

from rcm_rules.core.document import Document, Mention
from rcm_rules.languages.en.relations.lexicon import is_role, lexicon
from rcm_rules.languages.en.relations.parse import IndexedParse
from rcm_rules.languages.en.relations.phrases import heads, link_before

_MODIFYING = frozenset({"compound", "amod", "nmod:poss", "nmod:desc", "flat"})


def find_modifiers(document: Document) -> list[Mention]:
    """Demonyms, names and words for organisations, where they modify a noun that they relate to."""
    parse = IndexedParse(document)
    taken = {mention.id for mention in document.mentions or ()}
    ids = (name for number in count() if (name := f"x{number}") not in taken)
    candidates = list(_candidates(document, parse, ids))
    if not candidates:
        return []
    before = {last + gap for last, _ in candidates for gap in range(1, 6)}
    for _, mention in candidates:
        parse.add(mention)
    links = (link_before(parse, h, classes) for h, classes in heads(parse).items() if h in before)
    used = {link[1].id for link in links if link}
    return [mention for last, mention in candidates if mention.id in used or _based(parse, last)]


def _based(parse: IndexedParse, token: int) -> bool:
    return parse.word[token + 1 : token + 3] == ["-", "based"]


def _candidates(
    document: Document, parse: IndexedParse, ids: Iterator[str]
) -> Iterator[tuple[int, Mention]]:
    """Each with its last token."""
    tokens, mentions = parse.tokens, document.mentions or ()
    ends = {mention.end for mention in mentions}
    types = {document.text[slice(*m.head)]: m.type for m in mentions if m.head and m.kind == "name"}
    # Each search reads the whole text, so it is made only once.
    in_use = cache(partial(_name_in_use, document.text))
    for last, deprel in enumerate(parse.deprel):
        if deprel not in _MODIFYING:
            continue
        if tokens.end[last] in ends or last + 1 == len(tokens) or parse.word[last + 1] == "&":
            continue
        if parse.upos[last + 1] == "PART" and tokens.end[last + 1] in ends:
            continue
        if found := _modifier(in_use, parse, last):
            first, stands_for, kind, label = found
            start, end = tokens.start[first], tokens.end[last]
            name = document.text[start:end]
            head = (start if kind == "name" else tokens.start[last], end)
            label = label or types.get(name)
            yield last, Mention(next(ids), start, end, head, kind, label, stands_for or name)


def _modifier(
    in_use: Callable[[str], str], parse: IndexedParse, last: int
) -> tuple[int, str | None, str, str | None] | None:
    """The first token, meaning, kind and type of a modifier that ends at this token."""
    known, word = lexicon(), parse.word[last]
    listed = known.nouns.get(parse.lemma[last], ("", ""))[1]
    if not word[:1].isupper() and listed != "organization":
        return None
    if " ".join(parse.word[last : last + 2]) in known.demonyms:
        return None
    for first in (max(last - 1, 0), last):
        adjective = " ".join(parse.word[first : last + 1])
        if known.demonyms.get(adjective):
            return first, in_use(adjective), "name", "GPE"
        if adjective in known.countries:
            return first, None, "name", "GPE"
    if word.lower() in known.words["ideology"] or word.lower() in known.words["ethnicity"]:
        return last, None, "name", None
    if listed == "person" or word.lower() in known.words["portfolio"]:
        return None
    if parse.upos[last] == "PROPN" and not _name_goes_on(parse, last):
        return _name_start(parse, last), None, "name", "ORG" if listed == "organization" else None
    if parse.upos[last] == "NOUN" and listed == "organization":
        return _name_start(parse, last), None, "nominal", "ORG"
    return None


def _name_in_use(text: str, demonym: str) -> str:
    names = lexicon().demonyms[demonym]
    for name in names if len(names) > 1 else ():
        if name in text and regex.search(rf"\b{regex.escape(name)}(?!\w)", text):
            return name
    return names[0]


def _name_goes_on(parse: IndexedParse, token: int) -> bool:
    lemma = parse.lemma[token + 1]
    title = lemma in lexicon().words["portfolio"] or is_role(lemma)
    return parse.upos[token + 1] == "PROPN" and not title


def _name_start(parse: IndexedParse, last: int) -> int:
    first, known = last, lexicon()
    while first and parse.sentence[first - 1] == parse.sentence[last]:
        word = parse.word[first - 1]
        proper = parse.upos[first - 1] == "PROPN" or word in known.demonyms
        if not proper or is_role(word):
            break
        first -= 1
    return first
