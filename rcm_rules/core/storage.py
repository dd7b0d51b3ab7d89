"""One trained part of a model on disk: NAME.json for settings, NAME.npz for arrays."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from rcm_rules.core.drafts import replacing
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.files import read_bytes

FORMAT_VERSION = 2

# What the JSON, zip and array parsers raise on broken bytes.
_DAMAGE = (ValueError, KeyError, TypeError, AttributeError, EOFError, RuntimeError)


def damaged(path: Path, cause: str = "is damaged or cut short") -> RcmError:
    message = f"the model file {cause}"
    return RcmError(Diagnostic(message, str(path), 1, hint="copy or train it again"))


class _Stored(dict[str, Any]):
    """What one file holds. Asking for what it lacks names the file."""

    def __init__(self, path: Path, content: Mapping[str, Any]) -> None:
        super().__init__(content)
        self._path = path

    def __missing__(self, key: str) -> Any:
        raise damaged(self._path, f'lacks "{key}"')


def save_part(
    folder: Path, name: str, settings: Mapping[str, Any], arrays: Mapping[str, Any] | None = None
) -> None:
    if arrays:
        with replacing(folder / f"{name}.npz") as stream:
            np.savez_compressed(stream, **arrays)
    content = {"format_version": FORMAT_VERSION, "arrays": sorted(arrays or ()), **settings}
    with replacing(folder / f"{name}.json") as stream:
        stream.write(
            json.dumps(content, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"
        )


def load_part(folder: Path, name: str) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The settings and arrays that `save_part` was given."""
    path = folder / f"{name}.json"
    try:
        settings = _Stored(path, json.loads(read_bytes(path)))
        version = settings.pop("format_version")
        if version > FORMAT_VERSION:
            message = f"the model has format version {version}; this rcm reads {FORMAT_VERSION}"
            raise RcmError(Diagnostic(message, str(path), 1, hint="upgrade rcm"))
        if not (names := settings.pop("arrays")):
            return settings, {}
        path = folder / f"{name}.npz"
        with np.load(io.BytesIO(read_bytes(path))) as stored:
            return settings, _Stored(path, {key: stored[key] for key in names})
    except FileNotFoundError:
        raise RcmError(Diagnostic("this file of the model is missing", str(path), 1)) from None
    except (*_DAMAGE, zipfile.BadZipFile, zlib.error):
        raise damaged(path) from None


def weights_digest(folder: Path) -> str:
    """Of the arrays alone, since a checkout may change the line ends of the settings."""
    digest = hashlib.sha256()
    for path in sorted(folder.glob("*.npz")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
