"""Naming a file after a document."""

import re
from collections import Counter

_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f/\\:*?"<>|\ud800-\udfff]|^\.')


def file_name(id: str, taken: Counter[str]) -> str:
    """Unique even on a disk that ignores case."""
    name = stem = _NOT_IN_FILE_NAMES.sub("_", id).encode()[:200].decode(errors="ignore") or "_"
    while name.casefold() in taken:
        taken[stem.casefold()] += 1
        name = f"{stem}~{taken[stem.casefold()]}"
    taken[name.casefold()] = 1
    return name
