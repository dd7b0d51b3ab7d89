"""The engine's records as arrays and JSON. It follows their fields, so a new one needs no code."""

import io
import json
import sys
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

import numpy as np

from rcm_rules.core.columns import Vocabulary

_PLAIN = {str, int, float, bool, type(None)}
_COLLECTIONS = {kind.__name__: kind for kind in (tuple, set, frozenset, dict)}
_LEFT_OUT = ("memo", "layout")  # one is derived again, and the other stays with its reader


def dumps(value: Any) -> bytes:
    packer = _Packer()
    tree = np.frombuffer(json.dumps(packer.pack(value), separators=(",", ":")).encode(), np.uint8)
    stream = io.BytesIO()
    np.savez(stream, *packer.arrays, tree=tree, allow_pickle=False)
    return stream.getvalue()


def loads(data: bytes) -> Any:
    records: list[Any] = []

    def unpack(node: dict[str, Any]) -> Any:
        [(tag, content)] = node.items()
        if tag in _COLLECTIONS:
            return _COLLECTIONS[tag](content)
        if tag == "same":
            return records[content]
        if tag == "array":
            return stored[f"arr_{content}"]
        if tag == "vocabulary":
            return Vocabulary(content)
        kind, names = kinds.get(tag) or kinds.setdefault(tag, _kind(tag))
        records.append(kind(**dict(zip(names, content, strict=True))))
        return records[-1]

    kinds: dict[str, tuple[type, list[str]]] = {}
    with np.load(io.BytesIO(data), allow_pickle=False) as stored:
        return json.loads(stored["tree"].tobytes(), object_hook=unpack)


class _Packer:
    """Every JSON object has one key, which says what its value is."""

    def __init__(self) -> None:
        self.arrays: list[np.ndarray] = []
        self._numbers: dict[int, int] = {}  # of the records, in the order that they are finished

    def pack(self, value: Any) -> Any:
        kind: Any = type(value)
        if kind in _PLAIN:
            return value
        if kind is list:
            return value if _PLAIN.issuperset(map(type, value)) else list(map(self.pack, value))
        if kind in _COLLECTIONS.values():
            items = map(list, value.items()) if kind is dict else value
            return {kind.__name__: self.pack(list(items))}
        if isinstance(value, np.generic):
            return value.item()
        if kind is np.ndarray:
            self.arrays.append(value)
            return {"array": len(self.arrays) - 1}
        if kind is Vocabulary:
            return {"vocabulary": value.strings}
        if id(value) in self._numbers:
            return {"same": self._numbers[id(value)]}
        content = [self.pack(getattr(value, name)) for name in _names(kind)]
        self._numbers[id(value)] = len(self._numbers)
        return {f"{kind.__module__}:{kind.__name__}": content}


@cache
def _names(kind: Any) -> list[str]:
    if is_dataclass(kind):
        return [field.name for field in fields(kind) if field.init and field.name not in _LEFT_OUT]
    if not hasattr(kind, "_fields"):
        raise TypeError(f"a {kind.__name__} is neither a dataclass nor a named tuple")
    return list(kind._fields)


def _kind(tag: str) -> tuple[type, list[str]]:
    """Only rcm's own records are ever built."""
    module, _, name = tag.partition(":")
    if not module.startswith("rcm_rules."):
        raise TypeError(f"{tag} is not a record of rcm")
    kind = getattr(sys.modules[module], name)
    return kind, _names(kind)
