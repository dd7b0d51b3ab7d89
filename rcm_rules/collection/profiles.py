"""What one document says of each of its entities.

Only the text, mentions and relations are read, so a resolved file needs no second analysis.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from rcm_rules.analysis.word_knowledge import WordKnowledge
from rcm_rules.collection.first_pass import ordinary_words
from rcm_rules.core.document import Document, Entity, Mention, Record
from rcm_rules.core.entity_types import category
from rcm_rules.core.pieces import pieces
from rcm_rules.engine.known import KnownEntities
from rcm_rules.engine.names import spelling
from rcm_rules.engine.naming import entities_of, group, is_coordination

_MOST_MENTIONS = 12  # of an entity, whose words and surroundings are read
_REACH = 60  # characters on either side of a mention
_LONGEST = 120  # characters of a mention
_AND = re.compile(",| and | or ")
_ACRONYM = re.compile("[A-Z]{3,5}")
_ACCENTS = re.compile("[\u0300-\u036f]")


class Profile(NamedTuple):
    """A row of the entity table. attributes/across.py documents those that rules can read."""

    text: str
    head: str
    lemma: str
    kind: str
    type: str
    category: str
    gender: str
    known_id: str
    aliases: str
    pieces: str
    initials: str
    name_forms: str  # the words of each of its names, the best first, separated by |
    outline: str  # the first letter of its name, and the last
    given: str  # a person's first name, if a surname follows
    # Sets of words, separated by spaces. The words of a name keep their order.
    name_words: str
    name_core: str  # without generic words
    name_keys: str  # each of its names as one word
    given_forms: str
    descriptions: str
    content: str
    numerals: str
    capitals: bool  # its name is written like an acronym
    plural: bool
    is_country: bool
    is_generic: bool
    is_usual: bool
    size: int
    place: int  # among the document's entities


class Profiled(NamedTuple):
    entity: Entity
    mention: Mention  # the one that shows it best
    profile: Profile
    context: list[str]


class Profiler:
    def __init__(self, words: WordKnowledge, usual: Container[str] = ()) -> None:
        """`usual` holds the words that many documents use."""
        self.words, self._usual = words, usual
        self._name = lru_cache(maxsize=100_000)(self._name_words)

    def terms(self, text: str) -> list[str]:
        """The stems of the text's content words."""
        return list(filter(None, map(self.words.stem, _spelled(text))))

    def profiles(self, record: Record) -> Iterator[Profiled]:
        text, entities = record.document.text, entities_of(record)
        cased = not text.islower()
        for place, (id, mentions) in enumerate(
            group(record.document, record.chains.entity).items()
        ):
            entity = entities[id]
            best = min(mentions, key=lambda m: (m.kind != "name", m.kind == "pronoun"))
            named = is_named(entity, mentions) and not _is_list(record.document, entity, best)
            named = named and not (cased and entity.name.islower())
            profile = self._profile(text, entity, mentions, best, place, named)
            yield Profiled(entity, best, profile, self._context(text, mentions))

    def _profile(
        self,
        text: str,
        entity: Entity,
        mentions: Sequence[Mention],
        best: Mention,
        place: int,
        named: bool,
    ) -> Profile:
        head = _spelled(text[slice(*(best.head or (best.start, best.end)))]) or [""]
        gender, broad = self._gender(text, mentions), self._category(entity, best, head)
        named = named and broad != "time"
        if broad == "unknown" and (gender != "unknown" or (named and self._is_personal(entity))):
            broad = "person"
        person = broad == "person"
        written = [entity.name, *entity.aliases] if named else []
        names = [name for its in written if (name := self._name(its, person)) and _is_proper(its)]
        name = names[0] if names else ()
        given = name[0] if person and len(name) > 1 else ""
        spans = [text[m.start : m.end][:_LONGEST] for m in mentions[:_MOST_MENTIONS]]
        content = dict.fromkeys(self.terms(" ; ".join(spans)))
        descriptions = dict.fromkeys(self._descriptions(text, mentions, bool(name)))
        lemma = name[-1] if name else self.words.stem(head[-1]) or head[-1]
        return Profile(
            entity.name.lower(),
            entity.name.lower() if named else " ".join(head),
            lemma,
            "name" if name else "pronoun" if best.kind == "pronoun" else "nominal",
            entity.type or "",
            broad,
            gender,
            entity.known_id or "",
            " ; ".join(" ".join(pieces(name)) for name in written),
            " ".join(pieces(" ; ".join(dict.fromkeys([*written, *spans, *descriptions])))),
            self.words.initials(_spelled(entity.name)) if name and not person else "",
            "|".join(dict.fromkeys(map(" ".join, names))),
            name[0][0] + name[-1][-1] if name else "",
            given,
            " ".join(name),
            " ".join([word for word in name if not self.words.is_generic(word)] or name),
            " ".join(dict.fromkeys("_".join(n) for n in names if n == name or set(n) - set(name))),
            " ".join(sorted({given, *self.words.formal_names(given)})),
            " ".join(descriptions),
            " ".join(content),
            " ".join(word for word in name or content if not word.isalpha()),
            len(name) == 1 and entity.name.isupper(),
            not name and lemma != head[-1],
            not person and self.words.is_country(name),
            bool(name) and all(map(self.words.is_common, name)),
            bool(name) and (lemma in self._usual or self.words.is_common(lemma)),
            len(mentions),
            place,
        )

    def _name_words(self, name: str, person: bool) -> tuple[str, ...]:
        return tuple(self.words.bare_name(_spelled(name), person))

    def _category(self, entity: Entity, best: Mention, head: Sequence[str]) -> str:
        broad = category(entity.type)
        is_day = best.kind == "name" and broad != "person" and all(map(self.words.is_time, head))
        return "time" if is_day else broad

    def _is_personal(self, entity: Entity) -> bool:
        name = self._name(entity.name, True)
        return 1 < len(name) < 4 and self.words.sex_of_name(name[0]) is not None

    def _gender(self, text: str, mentions: Sequence[Mention]) -> str:
        """That of its pronouns, if they agree."""
        forms = (text[m.start : m.end].lower() for m in mentions if m.kind == "pronoun")
        known = filter(None, map(self.words.lexicon.pronouns.get, forms))
        genders = Counter(p.gender for p in known if p.gender in ("male", "female"))
        return next(iter(genders)) if len(genders) == 1 else "unknown"

    def _descriptions(self, text: str, mentions: Sequence[Mention], named: bool) -> Iterator[str]:
        """The heads of its common noun phrases, and the title that stands before a name."""
        for mention in mentions[:_MOST_MENTIONS]:
            start, end = mention.head or (mention.start, mention.end)
            if mention.kind == "name" and named:
                before = text[max(start - 30, 0) : start]
                if before[-2:-1].isalpha() and not mention.stands_for:
                    yield from filter(self.words.describes, self.terms(before.split()[-1])[-1:])
            elif mention.kind != "pronoun":
                yield from self.terms(text[start:end])[-1:]

    def _context(self, text: str, mentions: Sequence[Mention]) -> list[str]:
        """The words near its mentions. The nearest count again, marked with their side."""
        context = []
        for mention in mentions[:_MOST_MENTIONS]:
            before = self.terms(text[max(mention.start - _REACH, 0) : mention.start])[-4:]
            after = self.terms(text[mention.end : mention.end + _REACH])[:4]
            context += [*before, *after]
            context += [f"<{word}" for word in before[-2:]] + [f">{word}" for word in after[:2]]
        return context


def is_named(entity: Entity, mentions: Sequence[Mention]) -> bool:
    """Whether the text calls it by a proper name, or the user's list does."""
    by_name = any(mention.kind == "name" or mention.stands_for for mention in mentions)
    # The analyser often takes an acronym for a common noun.
    by_name |= bool(_ACRONYM.fullmatch(entity.name)) and entity.name.lower() not in ordinary_words()
    return bool(entity.known_id) or (by_name and _is_proper(entity.name))


def _is_list(document: Document, entity: Entity, mention: Mention) -> bool:
    """Unlike "Ina and Olle", a firm such as "Wren and Dahl" has one name."""
    if not _AND.search(entity.name):
        return False
    are_people = category(entity.type) == "person" and " and " in entity.name
    return are_people or is_coordination(document, mention)


def _is_proper(name: str) -> bool:
    """A capital does not make a name of "Police" or "President", nor is "US$" one."""
    is_acronym = name.isupper() and len(name) < 5
    return "$" not in name and (is_acronym or name.lower() not in ordinary_words())


def identified(record: Record, known: KnownEntities | None) -> Record:
    """With the ids that the user's list has for its entities, though it was resolved without."""
    if known is None:
        return record
    mentions, entities = group(record.document, record.chains.entity), []
    for entity in record.chains.entities:
        proper = is_named(entity, mentions[entity.id])
        found = known.identify([entity.name, *entity.aliases], entity.type, proper=proper)
        entities.append(entity._replace(known_id=entity.known_id or found))
    return Record(record.document, replace(record.chains, entities=entities))


def _spelled(text: str) -> Sequence[str]:
    """Words without case, accents or punctuation."""
    text = text.casefold()
    return spelling(
        text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))
    )
