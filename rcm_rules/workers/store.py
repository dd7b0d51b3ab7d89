"""Finished shards on disk. They hold users' text, so only their owner can read them."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from rcm_rules.core import drafts
from rcm_rules.core.errors import Diagnostic, RcmError

_SEAL = hashlib.sha256().digest_size


@dataclass
class Store:
    """Entries by key. One that cannot be read or written is simply made again."""

    folder: Path
    reused: int = 0  # how many entries have been read back

    def get(self, key: str) -> bytes | None:
        with suppress(OSError):
            sealed = (self.folder / key).read_bytes()
            if sealed[:_SEAL] == _seal(key, content := sealed[_SEAL:]):
                os.utime(self.folder / key)
                self.reused += 1
                return content
        return None

    def put(self, key: str, content: bytes) -> None:
        with suppress(OSError):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            self.folder.chmod(0o700)
            with drafts.replacing(self.folder / key) as stream:
                Path(stream.name).chmod(0o600)
                stream.writelines([_seal(key, content), content])


@contextmanager
def resumable(output: str | Path) -> Iterator[Store]:
    """A store beside the output of a run. It is removed if the block ends without error."""
    real = Path(os.path.realpath(output))
    store = Store(real.with_name(f".{real.name[:40]}.{_seal(ascii(real.name)).hex()[:8]}.resume"))
    if os.path.lexists(store.folder) and not _is_own_folder(store.folder):
        message = "rcm keeps finished shards under this name, but this is not a folder of yours"
        raise RcmError(Diagnostic(message, str(store.folder), hint="move it away"))
    yield store
    shutil.rmtree(store.folder, ignore_errors=True)
    drafts.remove_abandoned(real)


def _is_own_folder(path: Path) -> bool:
    owned = os.name != "posix" or path.lstat().st_uid == os.getuid()
    return owned and path.is_dir() and not path.is_symlink()


def _seal(key: str, content: bytes = b"") -> bytes:
    digest = hashlib.sha256(key.encode())
    digest.update(content)
    return digest.digest()
