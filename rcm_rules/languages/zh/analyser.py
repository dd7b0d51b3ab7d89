"""The embedded Chinese analyser: from raw text to words, syntax and typed mentions."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from rcm_rules.analysis.nymble.chunker import NounPhrase
from rcm_rules.analysis.nymble.words import Chunk, sentences
from rcm_rules.core.document import Document, Mention, Span, Tokens
from rcm_rules.core.entity_types import category
from rcm_rules.core.heads import token_range, with_heads
from rcm_rules.languages.zh.names import TaggedName, find_names, load_tagger
from rcm_rules.languages.zh.phrases import UNTYPED, RuleChunker
from rcm_rules.languages.zh.syntax import Tree
from rcm_rules.languages.zh.tags import JIEBA_NAMES, universal_tags
from rcm_rules.languages.zh.vectors import vectors
from rcm_rules.languages.zh.vocabulary import noun_class
from rcm_rules.languages.zh.words import fold, segment, tagged


class ChineseAnalyser:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def analyse(self, documents: Sequence[Document]) -> list[Document]:
        texts = [fold(document.text) for document in documents]
        words = [segment(d.text, text) for d, text in zip(documents, texts, strict=True)]
        names = find_names(texts, words, load_tagger(self._folder))
        return [_analysed(*each) for each in zip(documents, texts, names, strict=True)]

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        return vectors(words)


def _analysed(document: Document, folded: str, names: list[TaggedName]) -> Document:
    given = document.tokens
    tokens = tagged(given) if given else segment(document.text, folded, _cuts(document, names))
    assert tokens.lemma is not None and tokens.xpos is not None
    chunks = _chunks(tokens, [*_given_names(document, names), *names])
    named = {i for chunk in chunks for i in range(chunk.first, chunk.stop)}
    tokens.upos = universal_tags(tokens.lemma, tokens.xpos, named)
    breaks = {sentence.start for sentence in sentences(tokens)}
    phrases = RuleChunker(tokens.lemma, tokens.upos, chunks, breaks).phrases()
    name_ends = {chunk.first: chunk.stop - 1 for chunk in chunks}
    ordered = sorted([*phrases.simple, *phrases.coordinated], key=lambda p: (p.first, -p.stop))
    heads = {phrase: name_ends.get(phrase.head, phrase.head) for phrase in ordered}
    tree = Tree(tokens, phrases, heads)
    tokens.parent, tokens.deprel = tree.parent, tree.deprel
    mentions = [_mention(n, tokens, phrase, heads[phrase]) for n, phrase in enumerate(ordered)]
    if document.mentions is not None:
        mentions = _matched(document.mentions, mentions, tokens)
    if given:
        tokens = _kept(given, tokens)
    return with_heads(replace(document, tokens=tokens, mentions=mentions))


def _cuts(document: Document, names: list[TaggedName]) -> list[int]:
    """Words end where mentions do: the given ones, or else the names that were found."""
    if document.mentions is None:
        return [at for name in names for at in name[:2]]
    return [at for m in document.mentions for at in (m.start, m.end, *(m.head or ()))]


def _given_names(document: Document, found: list[TaggedName]) -> list[TaggedName]:
    ending = {name.end: name for name in found}
    names = []
    for mention in document.mentions or ():
        if mention.kind == "name":
            start, end = mention.head or (mention.start, mention.end)
            ours = ending.get(end)
            # With no head, the span may hold a title before the name.
            start = max(start, ours.start) if ours and not mention.head else start
            names.append(
                TaggedName(start, end, _ace(mention.type) or (ours.type if ours else UNTYPED))
            )
    return names


def _ace(label: str | None) -> str | None:
    return {"person": "PER", "organization": "ORG", "place": "GPE"}.get(category(label))


def _chunks(tokens: Tokens, names: list[TaggedName]) -> list[Chunk]:
    """The names as runs of whole words in one sentence. Of two that overlap, the first stays."""
    chunks: list[Chunk] = []
    taken: set[int] = set()
    for start, end, label in names if len(tokens) else ():
        first, stop = token_range(tokens, start, end)
        whole = tokens.sentence[first] == tokens.sentence[stop - 1]
        if whole and taken.isdisjoint(range(first, stop)):
            taken.update(range(first, stop))
            chunks.append(Chunk(first, stop, label))
    return chunks


def _mention(number: int, tokens: Tokens, phrase: NounPhrase, head: int) -> Mention:
    start, end = tokens.start[phrase.first], tokens.end[phrase.stop - 1]
    span = tokens.start[phrase.head], tokens.end[head]
    return Mention(f"m{number}", start, end, span, phrase.kind, phrase.type)


def _matched(given: list[Mention], found: list[Mention], tokens: Tokens) -> list[Mention]:
    """Each given mention is completed from ours on the same span, or else with the same end."""
    same = {(m.start, m.end): m for m in found}
    ending = {m.end: m for m in found}  # the shortest
    return [_completed(m, same.get((m.start, m.end)) or ending.get(m.end), tokens) for m in given]


def _completed(mention: Mention, ours: Mention | None, tokens: Tokens) -> Mention:
    head: Span | None = mention.head
    if ours and ours.head and ours.head[0] >= mention.start and mention.kind in (None, ours.kind):
        return replace(
            mention, head=head or ours.head, kind=ours.kind, type=mention.type or ours.type
        )
    if not len(tokens):
        return mention
    assert tokens.lemma and tokens.xpos
    last = token_range(tokens, *(head or (mention.start, mention.end)))[1] - 1
    noun, name = noun_class(tokens.lemma[last]), JIEBA_NAMES.get(tokens.xpos[last])
    label = mention.type or (noun.type if noun else name)
    if mention.kind == "name" or (name and not noun and not mention.kind):
        return replace(mention, head=head or (mention.start, mention.end), kind="name", type=label)
    return replace(mention, type=label)


def _kept(given: Tokens, ours: Tokens) -> Tokens:
    """The columns that came with the words stay."""
    deprel = ours.deprel
    if given.parent:
        same = zip(given.parent, ours.parent or (), deprel or (), strict=True)
        deprel = [label if a == b else "root" if a < 0 else "dep" for a, b, label in same]
    return replace(
        given,
        lemma=given.lemma or ours.lemma,
        upos=given.upos or ours.upos,
        xpos=given.xpos or ours.xpos,
        parent=given.parent or ours.parent,
        deprel=given.deprel or deprel,
    )
