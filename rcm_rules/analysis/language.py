"""A language, as the engine sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from rcm_rules.analysis.description import Describer, Description
from rcm_rules.analysis.lexicon import Lexicon
from rcm_rules.analysis.protocols import Analyser, MentionFinder
from rcm_rules.analysis.word_knowledge import WordKnowledge
from rcm_rules.core.document import Document, Mention
from rcm_rules.core.errors import RcmError
from rcm_rules.core.pieces import pieces
from rcm_rules.core.storage import weights_digest
from rcm_rules.relations.protocols import RelationTagger

Objection = tuple[str, str] | None  # why a document is refused, and what to do instead


@dataclass
class Language:
    """Each language's package has a `language(folder)` that returns this or a subclass."""

    code: str
    folder: Path | None  # of the analyser's weights, if it has any
    analyser: Analyser
    lexicon: Lexicon
    # Its analyser finds `Document.zeros` where they are None, and the engine resolves them.
    omits_subjects: bool = False
    # The longest document that fits in 4 GB. A mark counts as a word, as a Han character does.
    most_words: ClassVar[int] = 600_000
    # By name, the types of the mention table's columns. A language may add its own at the end.
    columns: ClassVar[dict[str, Any]] = Description.__annotations__
    # Those of its columns that say how many rows away another mention is, or 0 for none.
    pointers: ClassVar[tuple[str, ...]] = ()

    @cached_property
    def analyser_stamp(self) -> tuple[str, str] | None:
        """How a model names the analyser, whose vectors and states its weights depend on."""
        return (self.folder.name, weights_digest(self.folder)) if self.folder else None

    @cached_property
    def word_knowledge(self) -> WordKnowledge:
        return WordKnowledge(self.lexicon)

    def describe(self, document: Document, mentions: Sequence[Mention]) -> Sequence[tuple]:
        """The values of `columns` for each of the document's mentions, in text order."""
        return Describer(document, self.lexicon).describe(mentions) if mentions else []

    def own_candidates(self, table: Any, window: int) -> np.ndarray:
        """Packed pairs of a mention table, beyond those that all languages consider."""
        return np.zeros(0, np.int64)

    def objection(self, document: Document) -> Objection:
        text, most = document.text, self.most_words
        counts = (len(pieces(text[at : at + most])) for at in range(0, len(text), most))
        if len(text) > most and any(total > most for total in accumulate(counts)):
            message = f"has more than {most:,} words and marks, which is the limit"
            return message, "split it into several documents"
        # Where no mentions are wanted, there is nothing to get wrong.
        return None if document.mentions == [] else self.foreign(text)

    def foreign(self, text: str) -> Objection:
        """Why the text is not in this language."""
        return None

    def modifiers(self, document: Document) -> list[Mention]:
        """Words that are no mentions but may be a relation's argument, each with `stands_for`."""
        return []

    def is_title(self, word: str) -> bool:
        """Whether the word may stand before a person's name without being part of it."""
        return word.lower() in self.lexicon.name_fillers

    def noun_class(self, word: str) -> str:
        """For `token.noun_class`, where a word list cannot tell it."""
        return ""

    def neighbours(self) -> RelationTagger | None:
        """The shipped relation tagger of the paper. The default one is a set of rules."""
        return None

    def front_end(self) -> MentionFinder:
        """The shipped name tagger and chunker of the paper."""
        raise RcmError(f'no name tagger is shipped for "{self.code}"')
