"""The default English relation tagger."""

from collections.abc import Sequence, Set
from itertools import chain

from rcm_rules.core.document import Document, Mention, Relation
from rcm_rules.languages.en.relations.clauses import clause_relations
from rcm_rules.languages.en.relations.modifiers import find_modifiers
from rcm_rules.languages.en.relations.nouns import noun_relations
from rcm_rules.languages.en.relations.parse import IndexedParse
from rcm_rules.languages.en.relations.phrases import phrase_relations


class EnglishTagger:
    """ACE 2004 relations from dependency syntax, entity types and word lists."""

    def modifiers(self, document: Document) -> list[Mention]:
        return find_modifiers(document)

    def tag(
        self, documents: Sequence[Document], coreferent: Sequence[Set[tuple[str, str]]]
    ) -> list[list[Relation]]:
        return [self._tag(*pair) for pair in zip(documents, coreferent, strict=True)]

    def _tag(self, document: Document, coreferent: Set[tuple[str, str]]) -> list[Relation]:
        """One relation a pair at most: the first pattern to match has it."""
        parse = IndexedParse(document)
        found: dict[tuple[int, int], Relation] = {}
        for label, first, second in chain(phrase_relations(parse), clause_relations(parse)):
            pair = min(first.head, second.head), max(first.head, second.head)
            if pair[0] != pair[1] and pair not in found and (first.id, second.id) not in coreferent:
                name, _, subtype = label.partition("/")
                found[pair] = Relation(name, first.id, second.id, subtype or None)
        return [*(found[pair] for pair in sorted(found)), *noun_relations(document, parse)]
