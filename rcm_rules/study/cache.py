"""Keeping the work that no rule affects, so that the next run after an edit skips it."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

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

    def trim(self) -> None:
        """Drop the entries that were used longest ago, until the rest fit."""
        with suppress(OSError):
            found = [(path.stat(), path) for path in self.entries.iterdir() if path.is_file()]
            size = 0
            for facts, path in sorted(found, key=lambda pair: -pair[0].st_mtime_ns):
                if (size := size + facts.st_size) > self.limit:
                    path.unlink(missing_ok=True)
