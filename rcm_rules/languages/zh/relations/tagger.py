"""The default Chinese relation tagger: the English tagger's phrase patterns, over Chinese words."""

from collections.abc import Iterator, Sequence, Set

from rcm_rules.core.document import Document, Mention, Relation
from rcm_rules.core.entity_types import category
from rcm_rules.languages.en.relations.lexicon import Classes, phrase_label
from rcm_rules.languages.zh.vocabulary import noun_class, vocabulary
from rcm_rules.languages.zh.words import fold

_REACH = 6  # characters of adjectives and determiners between a modifier and the head
_SORTS = {"GPE": "polity", "LOC": "terrain", "FAC": "building"}


class ChineseTagger:
    """Relations from 的 phrases, modifiers and titles: 他的妻子, 上海企业, 华源总裁王建国."""

    def modifiers(self, document: Document) -> list[Mention]:
        """None: a name has one form, so it is a mention even where it modifies a noun."""
        return []

    def tag(
        self, documents: Sequence[Document], coreferent: Sequence[Set[tuple[str, str]]]
    ) -> list[list[Relation]]:
        return [
            [r for r in _Phrases(document).relations() if (r.arg1, r.arg2) not in same]
            for document, same in zip(documents, coreferent, strict=True)
        ]


class _Phrases:
    def __init__(self, document: Document) -> None:
        self.text = fold(document.text)
        # Of mentions that end together the shortest comes last, and so is kept.
        self.mentions = sorted(document.mentions or (), key=lambda m: (m.start, -m.end))
        self.ending = {mention.end: mention for mention in self.mentions}
        self.names = {_head(m)[0]: m for m in self.mentions if m.kind == "name"}

    def relations(self) -> Iterator[Relation]:
        for mention in self.mentions:
            if mention.kind == "pronoun" or not (found := self._partner(mention)):
                continue
            link, partner, classes = found
            if target := phrase_label(classes, link, self._classes(partner)):
                name, _, subtype = target.label.partition("/")
                for bearer in filter(None, (mention, self._bearer(mention))):
                    ids = (partner.id, bearer.id) if target.swap else (bearer.id, partner.id)
                    yield Relation(name, *ids, subtype or None)

    def _partner(self, mention: Mention) -> tuple[str, Mention, Classes] | None:
        """The link, the nearest mention inside this one before its head, and the head's classes."""
        head = _head(mention)[0]
        for end in range(head, max(mention.start, head - _REACH - 1), -1):
            partner = self.ending.get(end)
            if partner is None or category(partner.type) == "abstract":
                continue
            link = "poss" if partner.kind == "pronoun" or self.text[end] == "的" else "pre"
            if mention.kind != "name":
                return link, partner, self._classes(mention)
            # ACE puts a title inside the name's extent: [[华源]总裁王建国]
            title = noun_class(self.text[end:head])
            if title and title.type == "PER" and end < head:
                return link, partner, (title.sort, "person")
        return None

    def _bearer(self, title: Mention) -> Mention | None:
        name = self.names.get(title.end)
        apart = name and name.start == title.end
        return name if name and apart and category(name.type) == category(title.type) else None

    def _classes(self, mention: Mention) -> Classes:
        """What a mention is, the most specific first."""
        word, broad = self.text[slice(*_head(mention))], category(mention.type)
        if mention.kind == "pronoun":
            pronoun = vocabulary().lexicon.pronouns.get(word)
            return ("organization",) if pronoun and pronoun.citation == "它" else ("person",)
        if mention.kind == "name" and broad == "place":
            return _SORTS.get(mention.type or "", "polity"), broad
        noun = None if mention.kind == "name" else noun_class(word)
        if noun and broad in ("unknown", category(noun.type)):
            return noun.sort, category(noun.type)
        return ("name",) if mention.kind == "name" and broad == "unknown" else (broad,)


def _head(mention: Mention) -> tuple[int, int]:
    return mention.head or (mention.start, mention.end)
