"""From resolved documents to the table of their entities."""

from array import array
from collections.abc import Container, Iterator
from io import StringIO
from typing import Any

import numpy as np

from rcm_rules.analysis.language import Language
from rcm_rules.attributes.wording import KNOWN_ID
from rcm_rules.collection.blocking import similar_documents
from rcm_rules.collection.first_pass import LinkModel
from rcm_rules.collection.profiles import Profile, Profiled, Profiler
from rcm_rules.core.columns import Vocabulary, distinct, pack
from rcm_rules.core.document import Document, Mention, Record, Relation, Span
from rcm_rules.tables.entities import EntityTable
from rcm_rules.tables.weights import Counts, unit_rows

_EXCERPT = 45  # characters on either side
_NOTHING: dict[str, str] = {}
_STRINGS = [name for name, kind in Profile.__annotations__.items() if kind is str]
_FLAGS = [name for name, kind in Profile.__annotations__.items() if kind is bool]


class _Columns(dict[str, np.ndarray]):
    """A column that only mentions have is blank, so that the engine's own code can read it."""

    def __missing__(self, name: str) -> np.ndarray:
        return self["document"]


class TableBuilder:
    """Takes documents one at a time, and keeps only columns of them."""

    def __init__(
        self, language: Language, model: LinkModel, excerpts: bool, shipped: Container[str]
    ) -> None:
        """`shipped` names the rules within documents that are not the user's."""
        self._shipped = shipped
        self._apart: list[tuple[int, int]] = []
        self._language, self._model = language, model
        self._profiler = Profiler(language.word_knowledge, model.frequencies)
        self._vocabulary, self._terms = Vocabulary(), Vocabulary()
        self._topics, self._contexts, self._wordings = (Counts(self._terms) for _ in range(3))
        self._cells, self._source, self._countries = array("i"), array("i"), array("i")
        self._excerpts = StringIO() if excerpts else None
        self._sources: list[str] = []
        self._mentions: list[Mention] = []
        self._relations: list[Relation] = []

    def add(self, record: Record) -> None:
        document, code = record.document, self._vocabulary.codes.__getitem__
        ids = {}
        profiled = list(self._profiler.profiles(record))
        countries = [found.profile for found in profiled if found.profile.is_country]
        main = max(countries, key=lambda profile: profile.size).name_words if countries else ""
        self._countries.append(code(main))
        self._apart += self._kept_apart(record, profiled)
        for entity, best, profile, context in profiled:
            ids[entity.id] = id = f"{len(self._sources)}:{entity.id}"
            extra = {KNOWN_ID: entity.known_id} if entity.known_id else _NOTHING
            span = self._span(document, best)
            self._mentions.append(Mention(id, *span, kind=profile.kind, extra=extra))
            cells: Any = profile
            self._cells.extend([*map(code, cells[: len(_STRINGS)]), *cells[len(_STRINGS) :]])
            self._source.append(len(self._sources))
            self._contexts.add(context)
            self._wordings.add(profile.content.split())
        self._relations += _between_entities(record, ids)
        self._topics.add(self._profiler.terms(document.text))
        self._sources.append(document.id)

    def table(self) -> EntityTable:
        cells = np.array(self._cells, np.int32).reshape(-1, len(Profile._fields))
        columns = dict(zip(Profile._fields, cells.T, strict=True))
        columns["source"] = np.array(self._source, np.int32)
        columns["country"] = np.array(self._countries, np.int32)[columns["source"]]
        order = self._order(columns)
        columns = _Columns({name: column[order] for name, column in columns.items()})
        columns |= {name: columns[name] > 0 for name in _FLAGS}
        columns["document"] = np.zeros(len(order), np.int32)
        columns["anaphoric"] = columns["referring"] = np.ones(len(order), bool)
        mentions = [self._mentions[row] for row in order.tolist()]
        vectors, columns["vector"] = self._vectors(columns["descriptions"])
        topics = self._topics.matrix()
        weights = self._model.word_weights(self._terms.strings, topics)
        topics = unit_rows(topics, weights)
        text = self._excerpts.getvalue() if self._excerpts else ""
        apart = np.argsort(order)[np.array(self._apart, int).reshape(-1, 2)]
        return EntityTable(
            [Document("the collection", text, None, mentions, self._relations)],
            mentions,
            columns,
            self._vocabulary,
            vectors,
            np.zeros((len(order), 0), np.float16),
            sources=self._sources,
            apart=distinct(pack(apart.max(1), apart.min(1))),
            topics=topics,
            neighbours=unit_rows(similar_documents(topics)),
            contexts=unit_rows(self._contexts.matrix(), weights)[order],
            wordings=unit_rows(self._wordings.matrix(), weights)[order],
        )

    def _kept_apart(self, record: Record, profiled: list[Profiled]) -> Iterator[tuple[int, int]]:
        """Rows that the document is about to add. A third one must not join them after all."""
        place = {found.entity.id: i for i, found in enumerate(profiled) if found.profile.name_words}
        for anaphor, link in record.chains.rejected.items():
            ends = [
                place.get(record.chains.entity.get(id, "")) for id in (anaphor, link.antecedent)
            ]
            if (one := ends[0]) is None or (other := ends[1]) is None or one == other:
                continue
            are_people = profiled[one].profile.given and profiled[other].profile.given
            bans = (reason.rule for reason in link.rules if reason.verdict == "never")
            if any(are_people or rule not in self._shipped for rule in bans):
                yield len(self._mentions) + one, len(self._mentions) + other

    def _span(self, document: Document, mention: Mention) -> Span:
        """Where the mention stands in a line of its own among the excerpts."""
        if self._excerpts is None:
            return 0, 0
        text, write = document.text.replace("\n", " "), self._excerpts.write
        write(f"{document.id}: {text[max(mention.start - _EXCERPT, 0) : mention.start]}")
        start = self._excerpts.tell()
        write(
            f"{text[mention.start : mention.end + _EXCERPT]:{mention.end - mention.start + 90}}\n"
        )
        return start, start + mention.end - mention.start

    def _order(self, columns: dict[str, np.ndarray]) -> np.ndarray:
        """Longer names first, and those of one name together, the most fully described first."""

        def words(column: str) -> np.ndarray:
            strings, places = self._vocabulary.distinct(columns[column])
            return np.array([len(string.split()) for string in strings], int)[places]

        pronoun = columns["kind"] == self._vocabulary.code("pronoun")
        fullness = columns["place"], -columns["size"], -words("content")
        return np.lexsort((*fullness, columns["name_words"], -words("name_words"), pronoun))

    def _vectors(self, descriptions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A vector for each different set of describing nouns, and each row's place among them."""
        sets, places = self._vocabulary.distinct(descriptions)
        if not self._model.knows_words:
            return np.zeros((len(sets), 1), np.float32), places
        nouns = Vocabulary([])
        counts = Counts(nouns)
        for words in sets:
            counts.add(words.split())
        vectors = counts.matrix() @ self._language.analyser.vectors(nouns.strings or [])
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9), places


def _between_entities(record: Record, ids: dict[str, str]) -> Iterator[Relation]:
    entity = record.chains.entity
    facts = {
        (relation.type, ids[entity[relation.arg1]], ids[entity[relation.arg2]], relation.subtype): 0
        for relation in record.document.relations or ()
        if relation.arg1 in entity and relation.arg2 in entity
    }
    return (Relation(*fact) for fact in facts)
