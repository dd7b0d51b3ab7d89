"""Names, nominals and pronouns from tagged words, with no parser."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from rcm_rules.analysis.nymble.chunker import Chunker, NounPhrase
from rcm_rules.analysis.nymble.hmm import NameTagger, Variant
from rcm_rules.analysis.nymble.postprocessing import mend
from rcm_rules.analysis.nymble.words import Chunk, tags
from rcm_rules.core.document import Document, Mention, Tokens
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.heads import token_range, with_heads
from rcm_rules.core.resources import MODELS
from rcm_rules.core.storage import load_part, save_part


@dataclass(frozen=True)
class FrontEnd:
    names: NameTagger
    chunker: Chunker
    unmarked: frozenset[str]  # pronouns, with their tags, that the corpus seldom takes as mentions

    @classmethod
    def train(
        cls,
        documents: Sequence[Document],
        *,
        variant: Variant | None = None,
        chunker_documents: Sequence[Document] | None = None,
    ) -> Self:
        """Learn from documents with tokens, tags and mentions.

        `variant` gives some names states of their own. Where only some documents have their
        nominals marked, pass those as `chunker_documents`.
        """
        examples = _examples(documents)
        chunks = examples if chunker_documents is None else _examples(chunker_documents)
        names = [(tokens, _flat_names(phrases)) for tokens, phrases in examples]
        return cls(NameTagger.train(names, variant), Chunker.train(chunks), _unmarked(chunks))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.names.save(folder)
        self.chunker.save(folder)
        save_part(folder, "pronouns", {"unmarked": sorted(self.unmarked)})

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            unmarked = frozenset(load_part(folder, "pronouns")[0]["unmarked"])
            return cls(NameTagger.load(folder), Chunker.load(folder), unmarked)
        except (KeyError, TypeError, ValueError):
            fault = Diagnostic("this is not a front end", str(folder), hint="train it again")
            raise RcmError(fault) from None

    def find(self, documents: Sequence[Document]) -> list[list[Mention]]:
        """Mentions in order. Each ends with its head, so none holds a clause or phrase after it."""
        texts = [_tokens(document) for document in documents]
        tagged = zip(texts, self.names.tag(texts), strict=True)
        return [self._mentions(tokens, mend(tokens, names)) for tokens, names in tagged]

    def _mentions(self, tokens: Tokens, names: list[Chunk]) -> list[Mention]:
        named = {token for name in names for token in range(name.first, name.stop)}
        pronouns = [
            i for i, key in _pronouns(tokens) if key not in self.unmarked and i not in named
        ]
        phrases = self.chunker.phrases(tokens, names, pronouns)
        phrases.sort(key=lambda phrase: (phrase.first, -phrase.stop))
        start, end = tokens.start, tokens.end
        return [
            Mention(f"m{n}", start[first], end[stop - 1], (start[head], end[stop - 1]), kind, label)
            for n, (first, head, stop, kind, label) in enumerate(phrases)
        ]


def embedded_folder(lang: str) -> Path:
    return MODELS / f"{lang}-nymble"


@cache
def embedded(lang: str = "en") -> FrontEnd:
    """The front end that comes with a language."""
    return FrontEnd.load(embedded_folder(lang))


def _tokens(document: Document) -> Tokens:
    if document.tokens is None:
        message = f'document "{document.id}" has no tokens, which the front end needs'
        raise RcmError(Diagnostic(message, document.path, document.line, hint="analyse it"))
    return document.tokens


def _examples(documents: Sequence[Document]) -> list[tuple[Tokens, list[NounPhrase]]]:
    examples = [
        (tokens, [_phrase(tokens, mention) for mention in with_heads(document).mentions or ()])
        for document in documents
        if document.mentions is not None and len(tokens := _tokens(document))
    ]
    if not any(phrases for _, phrases in examples):
        raise RcmError("the corpus has no mentions from which to train the front end")
    return examples


def _phrase(tokens: Tokens, mention: Mention) -> NounPhrase:
    first, _ = token_range(tokens, mention.start, mention.end)
    head, stop = token_range(tokens, *(mention.head or (mention.start, mention.end)))
    return NounPhrase(min(first, head), head, stop, mention.kind or "nominal", mention.type)


def _flat_names(phrases: list[NounPhrase]) -> list[Chunk]:
    """An HMM cannot nest, so of overlapping names the first and longest stays."""
    names: list[Chunk] = []
    for phrase in sorted(phrases, key=lambda phrase: (phrase.head, -phrase.stop)):
        if phrase.kind == "name" and (not names or names[-1].stop <= phrase.head):
            names.append(Chunk(phrase.head, phrase.stop, phrase.type))
    return names


def _pronouns(tokens: Tokens) -> list[tuple[int, str]]:
    tag, upos = tags(tokens), tokens.upos or ()
    return [
        (i, f"{tokens.word[i].lower()} {tag[i]}") for i, pos in enumerate(upos) if pos == "PRON"
    ]


def _unmarked(examples: list[tuple[Tokens, list[NounPhrase]]]) -> frozenset[str]:
    """Such as relative pronouns in GUM. A corpus that marks no pronouns rules none out."""
    seen: Counter[str] = Counter()
    marked: Counter[str] = Counter()
    for tokens, phrases in examples:
        heads = {phrase.head for phrase in phrases if phrase.kind == "pronoun"}
        for token, key in _pronouns(tokens):
            seen[key] += 1
            marked[key] += token in heads
    if not marked.total():
        return frozenset()
    return frozenset(key for key, times in seen.items() if times >= 5 and 4 * marked[key] < times)
