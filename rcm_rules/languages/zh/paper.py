"""The paper's HMM name tagger and maxent chunker, as they are shipped for Chinese."""

from collections.abc import Sequence
from dataclasses import replace

from rcm_rules.analysis.nymble import embedded
from rcm_rules.core.document import Document, Mention
from rcm_rules.languages.zh.tags import JIEBA_NAMES, universal_tags
from rcm_rules.languages.zh.words import tagged


class PaperFinder:
    def find(self, documents: Sequence[Document]) -> list[list[Mention]]:
        return embedded("zh").find([plain(document) for document in documents])


def plain(document: Document) -> Document:
    """With folded words, and tags that owe nothing to the default name tagger."""
    assert document.tokens is not None
    tokens = tagged(document.tokens)
    assert tokens.lemma is not None and tokens.xpos is not None
    named = {i for i, tag in enumerate(tokens.xpos) if tag in JIEBA_NAMES}
    upos = universal_tags(tokens.lemma, tokens.xpos, named)
    return replace(document, tokens=replace(tokens, word=tokens.lemma, upos=upos))
