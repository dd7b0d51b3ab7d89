"""The Python interface across documents: a `Collection` gives each entity one id."""

import json
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from rcm_rules.collection.database import Change, Database, Member, storable
from rcm_rules.collection.engine import CollectionEngine
from rcm_rules.collection.identifiers import digest_id, stable_ids
from rcm_rules.collection.profiles import identified
from rcm_rules.collection.reasons import global_links
from rcm_rules.core import guard
from rcm_rules.core.document import Document, Record
from rcm_rules.core.errors import RcmError
from rcm_rules.core.progress import Progress, silent
from rcm_rules.core.pruning import without
from rcm_rules.engine.naming import entities_of
from rcm_rules.engine.preparation import batches
from rcm_rules.engine.results import without_singletons
from rcm_rules.formats import jsonl
from rcm_rules.resolver import Input, Resolver, as_record, load
from rcm_rules.result import Result

if TYPE_CHECKING:
    from rcm_rules.output.graph import Graph
    from rcm_rules.workbench.explainer import Explainer


class Collection:
    """Documents whose entities are linked. With a `store`, it outlives the program.

    Documents are linked when results are next asked for, all of them together, so it makes no
    difference in what order or in how many runs they were added.
    """

    def __init__(
        self,
        store: str | Path | None = None,
        resolver: Resolver | None = None,
        *,
        threshold: float | None = None,
    ) -> None:
        self.resolver = resolver or load()
        self.engine = CollectionEngine(self.resolver.engine, threshold)
        self._database = Database(Path(store) if store else None, self.engine.model.lang)
        self._is_linked = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def __len__(self) -> int:
        return len(self._database)

    def add(
        self,
        items: Iterable[Input],
        *,
        replace: bool = False,
        progress: Progress = silent,
        **options: Any,
    ) -> int:
        """Resolve and keep the documents that are new, and return how many there were.

        One that lists its `entities`, as a result does, is kept as it is. With `replace`, a
        document takes the place of the one with its id. `options` are those of `Resolver.pipe`.
        """
        if isinstance(items, str | dict | Document | Record):
            raise RcmError("add takes many documents; put one in a list")
        done = 0

        def keep(records: list[Record]) -> None:
            nonlocal done
            self._is_linked = False
            self._database.add(map(_with_entities, records), replace=replace)
            progress("reading", done := done + len(records), None)

        def unresolved() -> Iterator[Record]:
            records = guard.sources(as_record(item, str(n)) for n, item in enumerate(items))
            for batch in batches(records, lambda record: record.document):
                new = [r for r in batch if replace or r.document not in self._database]
                if ready := [record for record in new if self.engine.takes_as_resolved(record)]:
                    keep(ready)
                yield from (record for record in new if not self.engine.takes_as_resolved(record))

        results: Iterable[Record] = self.resolver.pipe(unresolved(), **options)
        deque(map(keep, batches(results, lambda record: record.document)), 0)
        return done

    def link(self, progress: Progress = silent) -> list[Change]:
        """Link all the documents, and return what became of ids that they had before."""
        sources: list[tuple[int, str]] = []

        def records() -> Iterator[Record]:
            total = len(self)
            for number, digest, record in self._database.documents():
                sources.append((number, digest))
                progress("linking", len(sources), total)
                yield identified(record, self.engine.known)

        table = self.engine.table(records())
        outcome = self.engine.run_over(table)
        links, entity = global_links(outcome, self.engine.link_model), outcome.links.entity.tolist()
        del outcome
        strings, members = table.vocabulary.strings, []
        for mention, name in zip(table.mentions, table["text"].tolist(), strict=True):
            source, _, id = mention.id.partition(":")
            number, digest = sources[int(source)]
            own = digest_id(table.sources[int(source)], digest, id)
            members.append(Member(number, storable(id), storable(strings[name]), own))
        listed = zip(entity, table["known_id"].tolist(), strict=True)
        known = {its: strings[id] for its, id in listed if id}
        ids, changes = stable_ids(members, entity, known, self._database.members())
        rows = sorted(range(len(members)), key=members.__getitem__)
        assigned = (
            Member(*members[row][:3], ids[entity[row]], _stored(links.get(row))) for row in rows
        )
        self._database.assign(assigned, changes)
        self._is_linked = True
        return changes

    def results(self) -> Iterator[Result]:
        """All the documents as they were added. Each entity has its `global_id`."""
        if not self._is_linked:
            self.link()
        for number, _, record in self._database.documents(as_added=True):
            record = identified(record, self.engine.known)
            members = {member.entity: member for member in self._database.members(number)}
            entities = [
                entity._replace(global_id=member.global_id, global_links=_links(member))
                for entity in record.chains.entities
                for member in [members[storable(entity.id)]]
            ]
            chains = replace(record.chains, entities=entities)
            yield Result(record.document, chains, self.engine.model.lang)

    def graph(self, *, everything: bool = False) -> "Graph":
        """The named entities and the triples between them; or all entities and relations."""
        from rcm_rules.output.graph import Graph

        return Graph.of(self.results(), everything=everything)

    def explainer(self) -> "Explainer":
        """For `workbench.questions.Question`. It holds all the documents in memory."""
        from rcm_rules.workbench.across import CollectionExplainer

        records = (record for _, _, record in self._database.documents())
        return CollectionExplainer(self.engine, [identified(r, self.engine.known) for r in records])

    def changes(self) -> list[Change]:
        """Every merge, split and removal of an id since the store was made."""
        return self._database.changes()

    def write(
        self,
        path: str | Path | None,
        format: str = "jsonl",
        *,
        singletons: bool = True,
        **options: Any,
    ) -> None:
        """As `rcm link --to FORMAT -o PATH` does. `options` are `everything` and `base`."""
        from rcm_rules.output.exports import export

        if not self._is_linked:
            self.link()
        results: Iterable[Record] = self.results()
        if not singletons:
            shared = self._database.shared_ids()
            results = (_without_singletons(result, shared) for result in results)
        with self.guarded():
            export(results, Path(path) if path else None, format, **options)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Within this block, no output can replace the store."""
        with guard.run():
            if self._database.path:
                guard.reads(self._database.path)
            yield


def _without_singletons(record: Record, shared: set[str]) -> Record:
    """A mention that stands alone in its document stays if another document has its entity."""
    linked = {entity.id for entity in record.chains.entities if entity.global_id in shared}
    kept = without_singletons(record).chains.entity
    entity = record.chains.entity
    return without(record, {id for id in entity if id not in kept and entity[id] not in linked})


def _with_entities(record: Record) -> Record:
    """Listing just the entities of its mentions, without the ids of another collection."""
    used = set(record.chains.entity.values())
    entities = [
        entity._replace(global_id=None, global_links=())
        for entity in entities_of(record).values()
        if entity.id in used
    ]
    return Record(record.document, replace(record.chains, entities=entities))


def _stored(links: list[Any] | None) -> str | None:
    return json.dumps(list(map(jsonl.global_link_dict, links))) if links else None


def _links(member: Member) -> tuple[Any, ...]:
    return tuple(map(jsonl.global_link, json.loads(member.links))) if member.links else ()
