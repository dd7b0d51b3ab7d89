"""The engine's records as arrays and JSON. It follows their fields, so a new one needs no code."""

import json
import sys
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr

from rcm_rules.core.columns import Vocabulary

_HEAD = 8
_PLAIN = {str, int, float, bool, type(None)}
_COLLECTIONS = {kind.__name__: kind for kind in (tuple, set, frozenset, dict)}
_LEFT_OUT = ("memo", "layout", "original")  # derived again, or kept by the reader


def dumps(value: Any) -> bytes:
    """The size of the JSON, the JSON, and then the arrays' bytes."""
    packer = _Packer()
    tree = json.dumps(packer.pack(value), separators=(",", ":")).encode()
    return b"".join([len(tree).to_bytes(_HEAD), tree, *packer.arrays])


def loads(data: bytes) -> Any:
    start = _HEAD + int.from_bytes(data[:_HEAD])
    records: list[Any] = []

    def unpack(node: dict[str, Any]) -> Any:
        [(tag, content)] = node.items()
        if tag in _COLLECTIONS:
            return _COLLECTIONS[tag](content)
        if tag == "same":
            return records[content]
        if tag == "array":
            dtype, shape, offset = content
            return np.ndarray(shape, _plain(descr_to_dtype(dtype)), data, start + offset).copy()
        if tag == "vocabulary":
            return Vocabulary(content)
        kind, names = kinds.get(tag) or kinds.setdefault(tag, _kind(tag))
        records.append(kind(**dict(zip(names, content, strict=True))))
        return records[-1]

    kinds: dict[str, tuple[type, list[str]]] = {}
    return json.loads(data[_HEAD:start], object_hook=unpack)


class _Packer:
    """Every JSON object has one key, which says what its value is."""

    def __init__(self) -> None:
        self.arrays: list[bytes] = []
        self._size = 0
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
            self.arrays.append(value.tobytes())
            self._size += value.nbytes
            dtype = self.pack(dtype_to_descr(_plain(value.dtype)))
            return {"array": [dtype, value.shape, self._size - value.nbytes]}
        if kind is Vocabulary:
            return {"vocabulary": value.strings}
        if id(value) in self._numbers:
            return {"same": self._numbers[id(value)]}
        content = [self.pack(getattr(value, name)) for name in _names(kind)]
        self._numbers[id(value)] = len(self._numbers)
        return {f"{kind.__module__}:{kind.__name__}": content}


def _plain(dtype: np.dtype) -> np.dtype:
    if dtype.hasobject:
        raise TypeError("an array holds Python objects")
    return dtype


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
