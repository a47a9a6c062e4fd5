"""Actions, outcomes and errors in the forms that a trace stores. None of them needs the space."""

import struct
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from iv4xrl.errors import BridgeTimeoutError, JavaError, ServerDiedError

FAILURES = (JavaError, ServerDiedError, BridgeTimeoutError)
"""The errors after which something has changed. Any other refuses a call, which leaves no event."""

_DTYPES = ("|b1", "|i1", "|u1", *(f"<{kind}{size}" for kind in "iuf" for size in (2, 4, 8)))
_NAMES = {np.dtype(name): name for name in _DTYPES}
_BYTE = np.dtype("|u1")
_REWARD = struct.Struct("<d")
_NUMERIC = (np.ndarray, np.generic)
_PLAIN = (int, float, str, type(None))
_FLAGS = (b"\0", b"\1")


def encode(action: Any) -> Any:
    """Takes an action in any form that `step` has accepted."""
    if isinstance(action, _PLAIN):
        return action
    if isinstance(action, np.integer):
        return int(action)
    if type(action) is np.ndarray and (dtype := _NAMES.get(action.dtype)):
        return ["array", dtype, action.shape, action.tobytes()]
    if isinstance(action, Mapping):
        return {key: encode(part) for key, part in action.items()}
    if hasattr(action, "tolist"):
        return encode(action.tolist())
    if hasattr(action, "__index__"):
        return int(action)
    return ["tuple", *map(encode, action)]


def encode_small(action: Any) -> Any:
    """For a batch of integers from 0 to 255, which takes an eighth of the room as bytes."""
    if type(action) is np.ndarray:
        return ["array", "|u1", action.shape, action.astype(_BYTE).tobytes()]
    return encode(action)


def decode(stored: Any) -> Any:
    match stored:
        case ["array", str(dtype), list(shape), bytes(data)] if dtype in _DTYPES:
            return np.frombuffer(data, dtype).reshape(shape)
        case ["tuple", *parts]:
            return tuple(map(decode, parts))
        case dict():
            return {key: decode(part) for key, part in stored.items()}
        case None | str() | int() | float():
            return stored
    raise ValueError(f"{stored!r:.80} is not an action")


def digest(observation: Any, crc: int = 0) -> int:
    if isinstance(observation, _NUMERIC):
        return zlib.crc32(observation.tobytes(), crc)
    if isinstance(observation, str):
        return zlib.crc32(observation.encode() + b"\xff", crc)
    for part in observation.values() if isinstance(observation, dict) else observation or ():
        crc = digest(part, crc)
    return zlib.crc32(b"\xfe", crc)


def outcome(result: tuple[Any, ...]) -> list[Any]:
    """Of what `reset`, `step` or `recv` returned."""
    first = result[0]
    crc = zlib.crc32(first.tobytes()) if type(first) is np.ndarray else digest(first)
    if len(result) == 2:
        return [crc]
    reward = result[1]
    if type(reward) is float:
        return [crc, _REWARD.pack(reward), _FLAGS[result[2]], _FLAGS[result[3]]]
    return [crc, reward.tobytes(), result[2].tobytes(), result[3].tobytes()]


def failure(error: Exception) -> dict[str, Any]:
    if isinstance(error, JavaError):
        return {"error": error.java_class, "instances": list(error.instances)}
    return {"error": "lost", "instances": []}
