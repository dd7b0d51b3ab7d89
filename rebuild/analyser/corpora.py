"""What the analyser learns from. Only training splits are read."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rcm_rules.core.document import Document, Mention, Tokens
from rcm_rules.formats import read
from rcm_rules.formats.words import joined, sentence_ranges
from rcm_rules.languages.en.lemmas import Lemmatiser
from rcm_rules.languages.en.sentences import Segmenter, gaps_before
from rcm_rules.languages.en.tokeniser import tokenise
from rcm_rules.languages.en.vocabulary import STRAIGHT_QUOTES, WordTable
from rebuild.analyser.examples import PLACES, Sentence, sentences_of
from rebuild.gum import commercial_gum

_LOOSE_SPACE = re.compile(r" (?=[.,;:!?)”’]|n['’]t\b|'s\b)|(?<=[(“‘]) ")
_LONGEST = 80  # words in a sentence that the teacher labels


def gum(corpora: Path) -> list[Document]:
    return [record.document for record in commercial_gum(corpora)]


def split_texts(corpora: Path) -> Iterator[list[str]]:
    """Texts as lists of sentences, for the segmenter."""
    for document in gum(corpora) * 2:  # its splits are the ones to follow
        t = document.tokens
        assert t is not None
        yield [document.text[t.start[r[0]] : t.end[r[-1]]] for r in sentence_ranges(t)]
    for document in _documents(corpora / "en/litbank/train.jsonl"):
        yield _LOOSE_SPACE.sub("", document.text).splitlines()
    # TNE marks no sentences, but a paragraph with no stop inside is nearly always one.
    news = _documents(corpora / "en/tne/train.jsonl")
    lines = [line.strip() for document in news for line in document.text.splitlines()]
    lines = [line for line in lines if line and not {*".!?"} & {*tokenise(line)[0][:-2]}]
    yield from (lines[i : i + 50] for i in range(0, len(lines), 50))


def places(corpora: Path) -> list[Sentence]:
    """LitBank's sentences that show whether a place is a GPE, a LOC or a FAC."""
    sentences: list[Sentence] = []
    for document in _documents(corpora / "en/litbank/train.jsonl"):
        _, tokens = joined(line.split() for line in document.text.split("\n"))
        mentions = [m for m in document.mentions or () if _is_plain_place(document.text, m)]
        found = sentences_of(replace(document, tokens=tokens, mentions=mentions))
        sentences += [
            sentence for sentence in found if sentence.types and len(sentence.words) <= 45
        ]
    return sentences


def raw_sentences(corpora: Path, segmenter: Segmenter) -> list[Sentence]:
    """The distinct sentences of the corpora whose text alone is used."""
    sentences: dict[tuple[str, ...], None] = {}
    for text in _raw_texts(corpora):
        words, starts, ends = tokenise(text)
        [numbers] = segmenter.sentences([words], [gaps_before(text, starts, ends)])
        for rows in sentence_ranges(Tokens(words, starts, ends, numbers)):
            sentences[tuple(words[rows.start : rows.stop])] = None
    return [Sentence(list(words)) for words in sentences if len(words) <= _LONGEST]


def all_words(corpora: Path) -> Iterator[str]:
    for text in (*(document.text for document in gum(corpora)), *_raw_texts(corpora)):
        yield from tokenise(text)[0]


def lemma_exceptions(documents: Sequence[Document], vocabulary: WordTable) -> dict[str, str]:
    """The words whose usual lemma the rules do not give, such as "went"."""
    seen: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for tokens in (document.tokens for document in documents):
        assert tokens is not None and tokens.xpos and tokens.lemma
        for word, xpos, lemma in zip(tokens.word, tokens.xpos, tokens.lemma, strict=True):
            if xpos.startswith(("V", "NNS", "JJR", "JJS", "MD", "RB", "DT", "POS")):
                seen[word.lower().translate(STRAIGHT_QUOTES), xpos][lemma.lower()] += 1
    rules = Lemmatiser({}, vocabulary.piece_ids)
    usual = {key: counts.most_common(1)[0][0] for key, counts in sorted(seen.items())}
    return {" ".join(key): lemma for key, lemma in usual.items() if rules.lemma(*key) != lemma}


def _documents(*paths: Path) -> list[Document]:
    return [record.document for record in read(paths)]


def _is_plain_place(text: str, mention: Mention) -> bool:
    """Whether it is a place whose last word is its head."""
    words = text[mention.start : mention.end].split()
    short = len(words) <= 3 and not {"of", "in", ","} & set(words)
    return short and mention.type in PLACES and mention.kind != "pronoun"


def _raw_texts(corpora: Path) -> Iterator[str]:
    for name in ("tne", "knowledgenet", "re3d"):
        yield from (d.text for d in _documents(corpora / "en" / name / "train.jsonl"))
    for document in _documents(corpora / "en/litbank/train.jsonl"):
        yield document.text.replace("\n", "\n\n")  # a line is a sentence
    with (corpora / "en/gap/development.tsv").open(encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE):
            # GAP writes an asterisk for each letter outside ASCII.
            yield re.sub("``|''", '"', row["Text"]).replace("*", "e")
