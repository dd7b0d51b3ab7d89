"""The user's known entities in a text: each alias becomes a mention with an id and a type."""

from collections.abc import Sequence
from dataclasses import replace

from rcm_rules.analysis.language import Language
from rcm_rules.attributes.wording import KNOWN_ID
from rcm_rules.core.document import Document, Mention, Record, Span
from rcm_rules.core.entity_types import category
from rcm_rules.core.heads import head_token, token_range
from rcm_rules.engine.known import KnownEntities, KnownEntity, other_bearer, types_agree
from rcm_rules.engine.stages.spans import crosses, fresh_ids, mention_at

_NAMING = ("NOUN", "PROPN", "X", "NUM")


def with_known_names(
    original: Document, document: Document, known: KnownEntities, language: Language
) -> Document:
    """`original` is the input, whose types are no guesses and whose heads are not to be moved."""
    mentions = [_without_id(mention) for mention in document.mentions or ()]
    if not document.tokens:
        return replace(document, mentions=mentions)
    given = {} if document.found else {mention.id: mention for mention in original.mentions or ()}
    names = _KnownNames(replace(document, mentions=mentions), language)
    placed = [
        (mention, span, entries)
        for span, listed in known.aliases_in(document.text)
        if (entries := names.fitting(span, listed)) and (mention := names.place(span, entries))
    ]
    sure = {entries[0].id for _, _, entries in placed if len(entries) == 1}
    for mention, span, entries in placed:
        own = given.get(mention.id, Mention("", 0, 0))
        entries = [entry for entry in entries if types_agree(entry.type, own.type)]
        entries = [entry for entry in entries if entry.id in sure] or entries
        if len(entries) > 1:  # only now does the analyser's guess count
            entries = [entry for entry in entries if types_agree(entry.type, mention.type)]
        if len(entries) == 1 and not names.has_other_bearer(span, entries[0]):
            mention.extra[KNOWN_ID] = entries[0].id
            mention.type = own.type or entries[0].type or mention.type
            if not document.text[slice(*span)].islower() and not (own.head or own.kind):
                mention.head, mention.kind = span, "name"
    return replace(document, mentions=names.mentions())


def with_known_ids(record: Record, known: KnownEntities) -> None:
    """An entity whose mentions name one entry has its id and type, whatever else it is called."""
    ids: dict[str, set[str]] = {}
    for mention in record.document.mentions or ():
        if KNOWN_ID in mention.extra and mention.id in record.chains.entity:
            ids.setdefault(record.chains.entity[mention.id], set()).add(mention.extra[KNOWN_ID])
    entities = record.chains.entities
    for place, entity in enumerate(entities):
        if len(own := ids.get(entity.id, ())) == 1:
            label = known.types.get(id := min(own)) or entity.type
            entities[place] = entity._replace(known_id=id, type=label)


def _without_id(mention: Mention) -> Mention:
    return replace(mention, extra={k: v for k, v in mention.extra.items() if k != KNOWN_ID})


class _KnownNames:
    """Finds the mention that an alias is, among those of one document."""

    def __init__(self, document: Document, language: Language) -> None:
        assert document.tokens and document.mentions is not None
        self.document, self.tokens, self.language = document, document.tokens, language
        self.text, self.listed = document.text, document.mentions
        self.ids = fresh_ids(self.listed)
        self.related = {arg for r in document.relations or () for arg in (r.arg1, r.arg2)}
        self.gone: set[str] = set()
        self.by_sentence: dict[int, list[Mention]] = {}
        for mention in sorted(self.listed, key=lambda m: m.end - m.start):
            self.by_sentence.setdefault(self._sentence(mention.start), []).append(mention)
        people = (m for m in self.listed if m.kind == "name" and category(m.type) == "person")
        self.people = {self.text[slice(*_head(mention))] for mention in people}
        self.genders: dict[str, set[str]] = {}  # by name, those of the titles before it

    def mentions(self) -> list[Mention]:
        return [mention for mention in self.listed if mention.id not in self.gone]

    def _sentence(self, offset: int) -> int:
        return self.tokens.sentence[token_range(self.tokens, offset, offset + 1)[0]]

    def fitting(self, span: Span, entries: Sequence[KnownEntity]) -> list[KnownEntity]:
        """Those that the words can mean: "apple" is not Apple, nor "Will you" Will."""
        tokens, words = self.tokens, self.text[slice(*span)]
        first, stop = token_range(tokens, *span)
        near = self.by_sentence.get(tokens.sentence[first], ())
        if any(m.kind == "name" and _bare(self.text, _head(m)) == span for m in near):
            return list(entries)
        if tokens.start[first] != span[0] or self.text[span[1] : tokens.end[stop - 1]].strip("."):
            return []
        opens = first == 0 or tokens.sentence[first - 1] != tokens.sentence[first]
        tag = tokens.upos[first] if tokens.upos else ""
        if stop - first == 1 and tag not in _NAMING and (opens or words.islower() or tag == "PRON"):
            return []
        return [entry for entry in entries if entry.may_be_written(words)]

    def place(self, span: Span, entries: Sequence[KnownEntity]) -> Mention | None:
        """The mention that the alias names, new if need be. None inside a longer name."""
        tokens, (start, end) = self.tokens, span
        near = [m for m in self.by_sentence.get(self._sentence(start), ()) if m.id not in self.gone]
        personal = any(category(entry.type) in ("person", "unknown") for entry in entries)
        for mention in (m for m in near if m.start <= start and end <= m.end):
            opens, closes = _bare(self.text, _head(mention))
            if opens >= end or closes <= start or self._is_coordination(mention, end):
                continue
            first, stop = token_range(tokens, start, end)
            after = tokens.word[stop : token_range(tokens, opens, closes)[1]]
            if opens < start and not (personal and self._is_titled(first, stop)):
                return None
            if after and self.language.is_title(after[0]) and len(after) > 1:
                break  # "Orrin Chairman Ina Voss"
            fillers = self.language.lexicon.name_fillers
            if not all(word.lower() in fillers or not word[0].isalnum() for word in after):
                return None
            self._is_titled(first, stop)
            return mention
        return (
            self._add(span, near, personal and bool(entries[0].type))
            if self.document.found
            else None
        )

    def _is_titled(self, first: int, stop: int) -> bool:
        title = self.tokens.word[first - 1].lower() if first else ""
        if gender := self.language.is_title(title) and self.language.lexicon.genders.get(title):
            self.genders.setdefault(" ".join(self.tokens.word[first:stop]), set()).add(gender)
        return self.language.is_title(title)

    def _is_coordination(self, mention: Mention, after: int) -> bool:
        tokens = self.tokens
        if after >= mention.end or not (tokens.parent and tokens.deprel):
            return False
        top, rest = head_token(tokens, *_head(mention)), token_range(tokens, after, mention.end)
        return any(tokens.parent[i] == top and tokens.deprel[i] == "conj" for i in range(*rest))

    def _add(self, span: Span, near: list[Mention], whole: bool) -> Mention:
        """It takes the place of its own fragments."""
        mention = mention_at(self.document, span, next(self.ids))
        top = head_token(self.tokens, *span)
        for other in near:
            inside = span[0] <= other.start and other.end <= span[1]
            fragment = inside and (whole or head_token(self.tokens, *_head(other)) == top)
            if (fragment or crosses(mention, other)) and other.id not in self.related:
                self.gone.add(other.id)
                mention.type = mention.type or other.type
        self.listed.append(mention)
        return mention

    def has_other_bearer(self, span: Span, entry: KnownEntity) -> bool:
        """Whether this "Voss" may be Olle Voss, or either of Mr and Mrs Voss."""
        words = self.text[slice(*span)]
        if len(self.genders.get(words, ())) > 1:
            return True
        return any(other_bearer(words, full, entry) for full in self.people if words in full)


def _head(mention: Mention) -> Span:
    return mention.head or (mention.start, mention.end)


def _bare(text: str, span: Span) -> Span:
    """Without an article or a last full stop, which an alias's span never holds."""
    start, end = span
    start += 4 * (text[start : start + 4].lower() == "the " and end > start + 4)
    return start, end - (text[end - 1 : end] == ".")
