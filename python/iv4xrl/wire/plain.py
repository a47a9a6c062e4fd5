"""Plain values in msgpack: config and options on the way out, info and results on the way in."""

import dataclasses
import enum
import os
import struct
from collections.abc import Mapping
from typing import Any

import msgpack
import numpy as np

_ARRAY = 1
_BIG_INTEGER = 2
_DTYPES = [np.dtype(code) for code in ("?", "i1", "<i2", "<i4", "<i8", "<f4", "<f8", "u1")]


def _simplify(value: Any) -> Any:
    if isinstance(value, int):
        size = value.bit_length() // 8 + 1
        return msgpack.ExtType(_BIG_INTEGER, value.to_bytes(size, "big", signed=True))
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range | set | frozenset):
        return list(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    raise TypeError(
        f"cannot send a {type(value).__name__} to Java; "
        "use booleans, numbers, text, arrays, lists and dicts"
    )


def _extension(code: int, data: bytes) -> Any:
    if code == _ARRAY and data[1] == 1:
        return np.frombuffer(bytearray(data[6:]), _DTYPES[data[0]])
    if code == _BIG_INTEGER:
        return int.from_bytes(data, "big", signed=True)
    if code != _ARRAY:
        raise ValueError(f"unknown msgpack extension {code}")
    rank = data[1]
    shape = struct.unpack_from(f"<{rank}I", data, 2)
    return np.ndarray(shape, _DTYPES[data[0]], data, 2 + 4 * rank).copy()


_idle_packers: list[msgpack.Packer] = []
"""Making a packer takes five times as long as packing a short request."""
_KEPT_BYTES = 64 * 1024


def pack(value: Any) -> bytes:
    try:
        packer = _idle_packers.pop()
    except IndexError:
        packer = msgpack.Packer(default=_simplify)
    packed: bytes = packer.pack(value)
    # A packer's buffer never shrinks.
    if len(packed) < _KEPT_BYTES:
        _idle_packers.append(packer)
    return packed


def unpack(data: bytes | bytearray | memoryview) -> Any:
    return msgpack.unpackb(data, ext_hook=_extension, strict_map_key=False)
