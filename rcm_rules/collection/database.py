"""A collection on disk: its resolved documents, their entities' ids, and how those changed."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from rcm_rules.core.document import Document, Record
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.formats import jsonl

VERSION = 1
_APPLICATION = 0x72636D31  # "rcm1"
_WAIT = 3.0  # seconds, for another run to let go of the file
_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE documents (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL, digest TEXT NOT NULL,
    own_id TEXT NOT NULL UNIQUE, record TEXT NOT NULL, UNIQUE (id, digest)
);
CREATE INDEX by_digest ON documents (digest, id);
CREATE TABLE entities (
    document INTEGER NOT NULL REFERENCES documents, entity TEXT NOT NULL, name TEXT NOT NULL,
    global_id TEXT NOT NULL, links TEXT, PRIMARY KEY (document, entity)
) WITHOUT ROWID;
CREATE TABLE changes (
    time TEXT NOT NULL, kind TEXT NOT NULL, global_id TEXT NOT NULL, name TEXT NOT NULL,
    successor TEXT
);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Member(NamedTuple):
    """One document's entity, as a part of the collection's."""

    document: int
    entity: str
    name: str  # in lower case; it finds the entity again in a document that was replaced
    global_id: str
    links: str | None = None  # JSON


class Change(NamedTuple):
    """What became of an id: `merged` into its successor, `split` from it, or `removed`."""

    kind: str
    global_id: str
    name: str
    successor: str | None = None
    time: str = ""


def storable(text: str) -> str:
    """SQLite takes only valid Unicode. In JSON, the escape reads back as what it replaced."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def identity(document: Document) -> tuple[str, str]:
    """Two files may both call a document "1", so its text is a part of what it is."""
    digest = hashlib.blake2b(document.text.encode(errors="surrogatepass"), digest_size=12)
    return storable(document.id), digest.hexdigest()


class Database:
    """Without a path it is temporary. Only one run has a file open at a time."""

    def __init__(self, path: Path | None, lang: str) -> None:
        self.path = path
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        with self._reporting():
            self._sql = sqlite3.connect(path or "", _WAIT, isolation_level=None)
        try:
            with self._reporting():
                self._open(lang)
        except BaseException:
            self.close()
            raise

    def _open(self, lang: str) -> None:
        self._sql.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
        if not self._one("SELECT count(*) FROM sqlite_master"):
            self._sql.executescript(_SCHEMA)
        if self._one("PRAGMA application_id") != _APPLICATION:
            raise self._fault("this database is not a collection of rcm's", "name a new file")
        if (version := self._one("PRAGMA user_version")) > VERSION:
            message = f"the collection has format version {version}; this rcm reads {VERSION}"
            raise self._fault(message, "upgrade rcm")
        self._sql.execute("INSERT OR IGNORE INTO settings VALUES ('lang', ?)", [lang])
        if (stored := self._one("SELECT value FROM settings WHERE name = 'lang'")) != lang:
            raise self._fault(f'this collection is in "{stored}"', f"use --lang {stored}")

    def close(self) -> None:
        self._sql.close()

    def __len__(self) -> int:
        return int(self._one("SELECT count(*) FROM documents"))

    def __contains__(self, document: Document) -> bool:
        query = "SELECT count(*) FROM documents WHERE id = ? AND digest = ?"
        return bool(self._one(query, *identity(document)))

    def add(self, records: Iterable[Record], *, replace: bool = False) -> None:
        """All or none of them. With `replace`, each takes the place of the last with its id."""
        with self._transaction():
            for record in records:
                id, digest = identity(record.document)
                query = "SELECT number, own_id FROM documents WHERE id = ? AND (digest = ? OR ?)"
                query += " ORDER BY digest = ? DESC, number DESC"
                earlier = next(self._rows(query, id, digest, replace, digest), None)
                number, own_id = earlier or (None, self._unused(id))
                data = jsonl.to_dict(record) | ({} if own_id == id else {"id": own_id})
                row = number, id, digest, own_id, storable(json.dumps(data, ensure_ascii=False))
                self._sql.execute("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?)", row)

    def _unused(self, id: str) -> str:
        """Links and triples name a document by its id, so a second "1" becomes "1~2"."""
        used = self._one("SELECT count(*) FROM documents WHERE id = ?", id)
        names = (f"{id}~{n}" if n > 1 else id for n in count(used + 1))
        query = "SELECT count(*) FROM documents WHERE own_id = ?"
        return next(name for name in names if not self._one(query, name))

    def documents(self, *, as_added: bool = False) -> Iterator[tuple[int, str, Record]]:
        """Each one's number, digest and record, by default in an order of their own."""
        order = "number" if as_added else "digest, id"
        query = f"SELECT number, digest, record FROM documents ORDER BY {order}"
        for number, digest, line in self._rows(query):
            yield number, digest, jsonl.from_dict(json.loads(line))

    def members(self, document: int | None = None) -> Iterator[Member]:
        if document is None:
            return map(Member._make, self._rows("SELECT * FROM entities"))
        return map(Member._make, self._rows("SELECT * FROM entities WHERE document = ?", document))

    def shared_ids(self) -> set[str]:
        query = "SELECT global_id FROM entities GROUP BY global_id HAVING count(*) > 1"
        return {id for (id,) in self._rows(query)}

    def assign(self, members: Iterable[Member], changes: Iterable[Change]) -> None:
        """Replace all the ids at once."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        with self._transaction():
            self._sql.execute("DELETE FROM entities")
            self._sql.executemany("INSERT INTO entities VALUES (?, ?, ?, ?, ?)", members)
            rows = ((now, *change[:4]) for change in changes)
            self._sql.executemany("INSERT INTO changes VALUES (?, ?, ?, ?, ?)", rows)

    def changes(self) -> list[Change]:
        """The oldest first."""
        query = "SELECT kind, global_id, name, successor, time FROM changes ORDER BY rowid"
        return list(map(Change._make, self._rows(query)))

    def _rows(self, query: str, *values: Any) -> Iterator[Any]:
        with self._reporting():
            for row in self._sql.execute(query, values):  # noqa: UP028
                yield row  # `yield from` would close a cursor that may have outlived the file

    def _one(self, query: str, *values: Any) -> Any:
        return next(self._rows(query, *values), [None])[0]

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._reporting(), self._sql:
            self._sql.execute("BEGIN")
            yield

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
                raise self._fault("another run is using this collection", "wait for it") from None
            raise self._fault(f"the collection cannot be used: {error}") from None

    def _fault(self, message: str, hint: str | None = None) -> RcmError:
        return RcmError(Diagnostic(message, str(self.path) if self.path else None, hint=hint))
