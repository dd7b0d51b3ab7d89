"""What the engine asks of a relation tagger. Documents come analysed and are left unchanged."""

from collections.abc import Sequence, Set
from typing import Protocol

from rcm_rules.core.document import Document, Relation


class RelationTagger(Protocol):
    def tag(
        self, documents: Sequence[Document], coreferent: Sequence[Set[tuple[str, str]]]
    ) -> list[list[Relation]]:
        """The relations of each document.

        `coreferent` holds, by document, the pairs of mention ids within a sentence, in both
        orders, that the first pass put in one entity.
        """
