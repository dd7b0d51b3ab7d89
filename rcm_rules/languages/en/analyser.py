"""The embedded English analyser: from raw text to tokens, syntax and typed mentions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import repeat
from pathlib import Path

import numpy as np

from rcm_rules.core.document import Document, Tokens
from rcm_rules.core.heads import with_heads
from rcm_rules.core.resources import MODELS
from rcm_rules.core.storage import load_part
from rcm_rules.core.threads import one_thread
from rcm_rules.languages.en.encoder import Encoder
from rcm_rules.languages.en.lemmas import Lemmatiser
from rcm_rules.languages.en.mentions import find_mentions, with_types
from rcm_rules.languages.en.parser import Labels, Parse, Parser
from rcm_rules.languages.en.repairs.breaks import mend_breaks
from rcm_rules.languages.en.repairs.capitals import NameSpan
from rcm_rules.languages.en.repairs.phrases import groups, whole_names
from rcm_rules.languages.en.repairs.reading import FirstReading
from rcm_rules.languages.en.repairs.rereading import reread
from rcm_rules.languages.en.repairs.roles import mend_roles
from rcm_rules.languages.en.repairs.types import mend_types
from rcm_rules.languages.en.sentences import LONGEST_SENTENCE, Segmenter, gaps_before
from rcm_rules.languages.en.titles import Titles
from rcm_rules.languages.en.tokeniser import tokenise
from rcm_rules.languages.en.vocabulary import WordTable

EMBEDDED = MODELS / "en-analyser"
_GROUP = 100_000  # characters of text that are analysed together


class EnglishAnalyser:
    """An `Analyser` whose weights are read from `folder` when they are first needed."""

    def __init__(self, folder: Path = EMBEDDED, repairs: bool = True) -> None:
        self._folder, self.repairs = folder, repairs

    def analyse(self, documents: Sequence[Document]) -> list[Document]:
        results = list(documents)
        for group in _groups(documents):
            with one_thread():
                done = self.networks().analyse([documents[i] for i in group], self.repairs)
            for i, document in zip(group, done, strict=True):
                results[i] = document
        return [with_heads(document) for document in results]

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        return self.networks().vocabulary.vectors(words)

    def networks(self) -> "EnglishNetworks":
        return _networks(self._folder)


class EnglishNetworks:
    rereads = True  # its parser takes any words, so a doubtful sentence can be read again
    always_groups = False  # "Ina and Olle" becomes a mention even without the other repairs

    def __init__(self, folder: Path) -> None:
        words, table = load_part(folder, "vocabulary")
        self.vocabulary = WordTable(words["pieces"], words["features"], **table)
        self._lemmatiser = Lemmatiser(words["lemmas"], self.vocabulary.piece_ids)
        self._segmenter = Segmenter(load_part(folder, "segmenter")[1], self.vocabulary)
        self._parser = self._load_parser(folder)
        self._labels = self._parser.labels
        self._upos, self._xpos = np.array([tag.split() for tag in self._labels.tags], object).T
        self._deprels = np.array(self._labels.deprels, object)

    def analyse(self, documents: Sequence[Document], repairs: bool = True) -> list[Document]:
        fresh = iter(self._tokenise([d.text for d in documents if d.tokens is None], repairs))
        tokens = [next(fresh) if d.tokens is None else d.tokens for d in documents]
        worded = [its for its in tokens if len(its)]
        parses = self._parses(worded)
        read = self._checked(worded, parses) if repairs else ((parse, None) for parse in parses)
        return [
            self._completed(document, its, *next(read)) if len(its) else _without_words(document)
            for document, its in zip(documents, tokens, strict=True)
        ]

    def _checked(
        self, tokens: Sequence[Tokens], parses: Iterator[Parse]
    ) -> Iterator[tuple[Parse, list[NameSpan] | None]]:
        """Each parse with the names in it, after a second reading where that is needed."""
        readings: Iterable[FirstReading] = map(FirstReading, tokens, parses, repeat(self._labels))
        if self.rereads:
            readings = list(readings)
            reread([r for r in readings if _lacks_syntax(r.tokens)], self._parser)
        return ((reading.parse, reading.names) for reading in readings)

    def _load_parser(self, folder: Path) -> Parser:
        labels, arrays = load_part(folder, "parser")
        return Parser(arrays, Encoder(arrays, self.vocabulary), Labels(**labels))

    def _parses(self, tokens: Sequence[Tokens]) -> Iterator[Parse]:
        """The parse of each text. All are read together, which is faster."""
        words = [word for its in tokens for word in its.word]
        whole = self._parser.parse(words, np.concatenate([parsed_lengths(its) for its in tokens]))
        end = 0
        for its in tokens:
            start, end = end, end + len(its)
            yield Parse(*(column[start:end] for column in whole))

    def _tokenise(self, texts: list[str], repairs: bool = True) -> list[Tokens]:
        split = [tokenise(text) for text in texts]
        gaps = [gaps_before(text, *columns[1:]) for text, columns in zip(texts, split, strict=True)]
        sentences = self._segmenter.sentences([words for words, _, _ in split], gaps)
        found = [Tokens(*columns, its) for columns, its in zip(split, sentences, strict=True)]
        for tokens, its in zip(found, gaps, strict=True) if repairs else ():
            tokens.sentence = mend_breaks(tokens, its)
        return found

    def _completed(
        self, document: Document, given: Tokens, parse: Parse, names: list[NameSpan] | None = None
    ) -> Document:
        """`names` is None where nothing is to be repaired."""
        xpos = self._xpos[parse.tag].tolist()
        parent, deprel = self._syntax(given, parse)
        tokens = replace(
            given,
            lemma=given.lemma or list(map(self._lemmatiser.lemma, given.word, xpos)),
            upos=given.upos or self._upos[parse.tag].tolist(),
            xpos=given.xpos or xpos,
            parent=parent,
            deprel=given.deprel or deprel,
            states=parse.states.astype(np.float16, copy=False),
        )
        text, types = document.text, self._labels.types
        if _lacks_syntax(given):
            if names is not None:
                mend_roles(tokens, names)
            Titles(tokens, parse, types).mend()
        if document.mentions is None:
            if names is not None:
                whole_names(tokens, parse, names)
            if names is not None or self.always_groups:
                groups(tokens, parse)
            mentions = guessed = find_mentions(text, tokens, parse, types)
        else:
            mentions = with_types(text, tokens, document.mentions, parse, types)
            guessed = [
                m for m, was in zip(mentions, document.mentions, strict=True) if not was.type
            ]
        if names is not None:
            mend_types(tokens, guessed, names, found=document.mentions is None)
        return replace(document, tokens=tokens, mentions=mentions)

    def _syntax(self, given: Tokens, parse: Parse) -> tuple[list[int], list[str]]:
        parent = np.arange(len(given)) + parse.pointers[:, 0]
        deprel = self._deprels[parse.deprel]
        roots = np.flatnonzero(parse.pointers[:, 0] == 0)
        # A given sentence that was parsed in pieces hangs from the root of the first.
        sentence = np.array(given.sentence)[roots]
        main = roots[np.searchsorted(sentence, sentence)]
        parent[roots] = np.where(roots == main, -1, main)
        deprel[roots[roots != main]] = "parataxis"
        if given.parent is None:
            return parent.tolist(), deprel.tolist()
        deprel[(parent != given.parent)] = "dep"
        deprel[np.array(given.parent) < 0] = "root"
        return given.parent, deprel.tolist()


_networks = cache(EnglishNetworks)


def _lacks_syntax(tokens: Tokens) -> bool:
    return tokens.parent is None and tokens.deprel is None


def _needs_network(document: Document) -> bool:
    tokens, mentions = document.tokens, document.mentions
    if tokens is None or tokens.states is None or mentions is None:
        return True
    return not all(mention.type for mention in mentions)


def _groups(documents: Sequence[Document]) -> Iterator[list[int]]:
    """The places of the documents that need the network, a few at a time to bound memory."""
    group, size = [], 0
    for i, document in enumerate(documents):
        if _needs_network(document):
            group.append(i)
            size += len(document.text)
        if group and (size >= _GROUP or i == len(documents) - 1):
            yield group
            group, size = [], 0


def parsed_lengths(tokens: Tokens) -> np.ndarray:
    """The lengths of the sentences, with any that is too long to parse cut into even pieces."""
    lengths = np.fromiter(Counter(tokens.sentence).values(), np.intp)
    pieces = -(-lengths // LONGEST_SENTENCE)
    nth = np.arange(pieces.sum()) - np.repeat(pieces.cumsum() - pieces, pieces)
    return (np.repeat(lengths, pieces) + nth) // np.repeat(pieces, pieces)


def _without_words(document: Document) -> Document:
    tokens = Tokens([], [], [], [], lemma=[], upos=[], xpos=[], parent=[], deprel=[])
    mentions = [replace(m, type=m.type or "ABSTRACT") for m in document.mentions or ()]
    return replace(document, tokens=tokens, mentions=mentions)
