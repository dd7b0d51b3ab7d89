"""Reading text and YAML, and writing files and folders whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from rcm_rules.errors import Diagnostic, RcmError


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Bytes as text, with line ends untouched."""
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=[encoding] if encoding else None).best()
    if match is None:
        raise RcmError(Diagnostic("this is not text", name, 1, hint="try --encoding"))
    return str(match)


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode(path.read_bytes(), str(path), encoding)


def read_yaml(path: Path) -> Any:
    import yaml

    return yaml.safe_load(read_text(path))


@contextmanager
def writing(path: Path) -> Iterator[TextIO]:
    """A UTF-8 stream whose content replaces `path` only if the block ends without error."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("w", encoding="utf-8", newline="") as stream:
            yield stream
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def writing_folder(path: Path) -> Iterator[Path]:
    """An empty folder that replaces `path` only if the block ends without error."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    old = draft.with_suffix(".old")
    draft.mkdir(parents=True)
    try:
        yield draft
        if path.exists():
            path.rename(old)
        draft.rename(path)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
