"""A language, as the engine sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from rcm_rules.analysis.description import Describer, Description
from rcm_rules.analysis.lexicon import Lexicon
from rcm_rules.analysis.protocols import Analyser, MentionFinder
from rcm_rules.document import Document, Mention
from rcm_rules.errors import RcmError
from rcm_rules.relations.protocols import RelationTagger
from rcm_rules.resources import LANGUAGES


@dataclass
class Language:
    """Each language's package has a `language()` that returns this or a subclass."""

    code: str
    analyser: Analyser
    lexicon: Lexicon
    # Its analyser finds `Document.zeros` where they are None, and the engine resolves them.
    omits_subjects: bool = False

    def describe(self, document: Document, mentions: Sequence[Mention]) -> list[Description]:
        """One description for each of the document's mentions, which come in text order."""
        return Describer(document, self.lexicon).describe(mentions) if mentions else []

    def objection(self, document: Document) -> tuple[str, str] | None:
        """Why the document is not for this language, and what to do instead."""
        return None

    def tagger(self, kind: str) -> RelationTagger | None:
        """The shipped relation tagger: "default", or the paper's "knn"."""
        return None

    def front_end(self) -> MentionFinder:
        """The shipped name tagger and chunker of the paper."""
        raise RcmError(f'no name tagger is shipped for "{self.code}"')


@cache
def load_language(code: str) -> Language:
    if code not in LANGUAGES:
        raise RcmError(f'there is no language "{code}"; choose from {", ".join(LANGUAGES)}')
    language: Language = import_module(f"rcm_rules.analysis.{code}.language").language()
    return language
