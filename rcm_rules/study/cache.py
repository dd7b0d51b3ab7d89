"""Keeping the work that no rule affects, so that the next run after an edit skips it."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from rcm_rules.dsl.imports import PARSER
from rcm_rules.dsl.parser import parse_leniently
from rcm_rules.dsl.syntax import RuleFile
from rcm_rules.workers import packing
from rcm_rules.workers.build import code
from rcm_rules.workers.jobs import packed
from rcm_rules.workers.store import Store

VARIABLE = "RCM_CACHE"  # a folder, or "off"


@dataclass(frozen=True)
class Cache:
    """Scored shards in a private subfolder. An interrupted study resumes from them."""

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

    @property
    def store(self) -> Store:
        return Store(self.entries)

    @contextmanager
    def keeping_parses(self) -> Iterator[None]:
        """Meanwhile a rule file is parsed only if it has changed."""
        token = PARSER.set(cache(self._parsed))
        try:
            yield
        finally:
            PARSER.reset(token)

    def _parsed(self, text: str, path: Path) -> RuleFile:
        key = hashlib.sha256(ascii((code(), str(path), text)).encode()).hexdigest()
        kept = self.store.get(key)
        file: RuleFile = packing.loads(kept) if kept else parse_leniently(text, path)
        if not (kept or file.faults) and (data := packed(file)):
            self.store.put(key, data)
        return file

    def trim(self) -> None:
        """Drop the entries that were used longest ago, until the rest fit."""
        with suppress(OSError):
            found = [(path.stat(), path) for path in self.entries.iterdir() if path.is_file()]
            size = 0
            for facts, path in sorted(found, key=lambda pair: -pair[0].st_mtime_ns):
                if (size := size + facts.st_size) > self.limit:
                    path.unlink(missing_ok=True)
