"""Keeping the work that no rule affects, so that the next run after an edit skips it."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from rcm_rules.document import Chains, Document
from rcm_rules.pipeline.engine import Engine, Scored
from rcm_rules.resources import DATA, LANGUAGES, MODELS
from rcm_rules.study import packing

VARIABLE = "RCM_CACHE"  # a folder, or "off"
_SEAL = hashlib.sha256().digest_size


@dataclass(frozen=True)
class Cache:
    """Entries in a private subfolder. One that cannot be read or written is simply made again."""

    folder: Path
    limit: int = 2**30  # bytes

    @classmethod
    def default(cls) -> "Cache | None":
        """The user's cache, unless it is turned off."""
        from platformdirs import user_cache_path

        chosen = os.environ.get(VARIABLE) or user_cache_path("rcm", appauthor=False)
        return None if str(chosen).lower() in ("off", "0") else cls(Path(chosen).expanduser())

    @property
    def entries(self) -> Path:
        return Path(self.folder) / "rcm-batches"

    def get(self, key: str) -> bytes | None:
        with suppress(OSError):
            sealed = (self.entries / key).read_bytes()
            if sealed[:_SEAL] == _seal(key, content := sealed[_SEAL:]):
                os.utime(self.entries / key)
                return content
        return None

    def put(self, key: str, content: bytes) -> None:
        with suppress(OSError):
            self.entries.mkdir(0o700, parents=True, exist_ok=True)
            self.entries.chmod(0o700)
            descriptor, draft = tempfile.mkstemp(dir=self.entries)  # the user's alone
            try:
                with os.fdopen(descriptor, "wb") as stream:
                    stream.writelines([_seal(key, content), content])
                Path(draft).replace(self.entries / key)
            finally:
                Path(draft).unlink(missing_ok=True)
            self._trim()

    def _trim(self) -> None:
        """Drop the entries that were used longest ago, until the rest fit."""
        found = [(path.stat(), path) for path in self.entries.iterdir()]
        size = 0
        for facts, path in sorted(found, key=lambda pair: -pair[0].st_mtime_ns):
            if (size := size + facts.st_size) > self.limit:
                path.unlink(missing_ok=True)


class CachedScorer:
    """`Engine.score`, keyed by all that goes into it: text, model, options and code."""

    def __init__(self, engine: Engine, store: Cache) -> None:
        self._engine, self._store = engine, store
        model = engine.model
        settings = repr(replace(model, folder=Path()))
        self._setting = _code(model.lang), _content(model.folder), settings, engine.options

    def score(
        self, documents: Sequence[Document], given: Sequence[Chains], fold: int | None
    ) -> Scored:
        bare = [replace(document, layout=None, path=None, line=None) for document in documents]
        key = hashlib.sha256(ascii((self._setting, bare, given, fold)).encode()).hexdigest()
        if (content := self._store.get(key)) is None:
            scored = self._fresh.score(documents, given, fold)
            with suppress(TypeError):  # a caller's own objects may ride in a document's `extra`
                self._store.put(key, packing.dumps(scored))
            return scored
        scored = packing.loads(content)
        for ours, theirs in zip(scored.pairs.mentions.documents, documents, strict=True):
            ours.layout, ours.path, ours.line = theirs.layout, theirs.path, theirs.line
        return scored

    @cached_property
    def _fresh(self) -> Engine:
        # The key describes the model's files, which may be newer than the parts in memory.
        return Engine(replace(self._engine.model), (), self._engine.options)


def _seal(key: str, content: bytes) -> bytes:
    digest = hashlib.sha256(key.encode())
    digest.update(content)
    return digest.digest()


@cache
def _code(lang: str) -> list[str]:
    """rcm with its word lists and a language's models, and the versions of all that it runs on."""
    installed = sorted(path.name for place in sys.path for path in Path(place).glob("*.dist-info"))
    foreign = {path for other in LANGUAGES if other != lang for path in MODELS.glob(f"{other}*")}
    return [_content(DATA.parent, foreign), sys.version, *installed]


def _content(folder: Path, skipped: Container[Path] = ()) -> str:
    """A digest of a folder's files. Rule files are left out, as they act after the cached work."""
    digest = hashlib.sha256()
    for parent, folders, names in os.walk(folder, followlinks=True):
        visible = (name for name in folders if not name.startswith((".", "__pycache__")))
        folders[:] = sorted(name for name in visible if Path(parent, name) not in skipped)
        for path in (Path(parent, name) for name in sorted(names)):
            if path.suffix != ".rcm" and not path.name.startswith(".") and path.is_file():
                content = path.read_bytes()
                digest.update(ascii((path.relative_to(folder).parts, len(content))).encode())
                digest.update(content)
    return digest.hexdigest()
