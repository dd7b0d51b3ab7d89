"""KNP, the format of the Kyoto corpora. A file is one document, and its `<rel>` tags the key."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rcm_rules.core.document import Document, Record, Tokens
from rcm_rules.core.extras import require
from rcm_rules.formats.knp.mentions import mention_at
from rcm_rules.formats.knp.phrases import NOMINAL, Phrases
from rcm_rules.formats.knp.words import KnpWords
from rcm_rules.formats.numbering import Closure, Found, numbered
from rcm_rules.formats.source import Result, Source, attempt

if TYPE_CHECKING:
    from rhoknp import BasePhrase, Sentence

_COREFERENCE = ("=", "=構")
_PREDICATIVE = ("動詞", "形容詞", "判定詞")

Subjects = dict[int, list[int | None]]  # by a predicate's head; None is outside the text


def read(source: Source) -> Iterator[Result]:
    if (markup := source.text()).strip():
        yield attempt(_document, source, markup)


def _sentences(source: Source, markup: str) -> Iterator[tuple[int, "Sentence"]]:
    rhoknp = require("rhoknp", "ja", "Japanese")
    lines: list[str] = []
    first = 1
    for number, line in enumerate(markup.split("\n"), 1):
        if not (line := line.rstrip("\r").lstrip("\ufeff")).strip():
            continue
        first = first if lines else number
        lines.append(line)
        if line.rstrip() != "EOS":
            continue
        try:
            sentence = rhoknp.Sentence.from_knp("\n".join([*lines[:-1], "EOS"]), post_init=False)
            if sentence.base_phrases:
                yield first, sentence
        except (ValueError, AssertionError, AttributeError, IndexError) as error:
            raise source.fault(f"this sentence is not valid KNP: {error}", first) from None
        lines = []
    if lines:
        raise source.fault("this sentence does not end with EOS", first)


def _document(source: Source, markup: str) -> Record:
    words = KnpWords()
    phrases: dict[int, tuple[BasePhrase, int]] = {}  # by head, with the sentence's line
    heads: dict[tuple[str, int], int] = {}
    for line, sentence in _sentences(source, markup):
        for index, head in enumerate(words.add(sentence)):
            if head is not None:
                phrases[head] = sentence.base_phrases[index], line
                heads[sentence.sid, index] = head
    tokens = words.tokens()
    closure, subjects = _links(source, phrases, heads)
    omitted = _omitted(tokens, subjects, closure, list(phrases))
    labelled = any(phrase.rel_tags for phrase, _ in phrases.values())
    antecedents, upos = set(omitted.values()), tokens.upos or []
    mentions = {
        head: mention_at(tokens, head, words.names)
        for head in phrases
        if upos[head] in NOMINAL or head in antecedents
    }
    found = (Found(m, closure.entity(head) if labelled else None) for head, m in mentions.items())
    record = numbered(Document(source.stem, words.text.removesuffix("\n"), tokens), found)
    if labelled:
        predicates = Phrases(tokens)
        record.chains.zeros = {
            predicates.span(predicates.owner[head]): None if to is None else mentions[to].id
            for head, to in omitted.items()
        }
        record.document.zeros = list(record.chains.zeros)
    return record


def _links(
    source: Source,
    phrases: dict[int, tuple["BasePhrase", int]],
    heads: dict[tuple[str, int], int],
) -> tuple[Closure, Subjects]:
    closure = Closure()
    subjects: Subjects = {}
    for head, (phrase, line) in phrases.items():
        for tag in phrase.rel_tags:
            if tag.type not in ("ガ", *_COREFERENCE) or tag.target == "なし":
                continue
            target = heads.get((tag.sid or "", tag.base_phrase_index or 0)) if tag.sid else None
            if tag.sid and target is None:
                source.warn(f'a <rel> points to "{tag.target}", which is not in the file', line)
            elif tag.type != "ガ":
                # A second target, joined with AND or OR, would merge the two things that it lists.
                if target is not None and tag.mode is None:
                    closure.link(head, target)
            elif any(morpheme.pos in _PREDICATIVE for morpheme in phrase.morphemes):
                subjects.setdefault(head, []).append(target)
    return closure, subjects


def _omitted(
    tokens: Tokens, subjects: Subjects, closure: Closure, heads: list[int]
) -> dict[int, int | None]:
    """Predicates whose subject's chain has no mention in a direct dependency with them.

    Each gets the chain's nearest earlier mention, or None if the subject is outside the text.
    """
    parent, upos = tokens.parent or [], tokens.upos or []
    chains: dict[str, list[int]] = {}
    for head in heads:
        chains.setdefault(closure.entity(head), []).append(head)
    omitted: dict[int, int | None] = {}
    for predicate, targets in subjects.items():
        members = [m for t in targets if t is not None for m in chains[closure.entity(t)]]
        if any(parent[m] == predicate or parent[predicate] == m for m in members):
            continue
        if earlier := [m for m in members if m < predicate]:
            omitted[predicate] = max(earlier, key=lambda m: (upos[m] in NOMINAL, m))
        elif not members:
            omitted[predicate] = None
    return omitted
