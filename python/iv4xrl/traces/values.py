"""Actions, outcomes and errors in the forms that a trace stores. None of them needs the space."""

import re
import struct
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from iv4xrl.errors import BridgeTimeoutError, JavaError, ServerDiedError

FAILURES = (JavaError, ServerDiedError, BridgeTimeoutError)
"""The errors after which something has changed. Any other refuses a call, which leaves no event."""

_DTYPE = re.compile(r"\|[biu]1|<[iuf][248]")
_REWARD = struct.Struct("<d")
_NUMERIC = (np.ndarray, np.generic)


def encode(action: Any) -> Any:
    """Takes an action in any form that `step` has accepted."""
    if type(action) is np.ndarray and _DTYPE.fullmatch(dtype := action.dtype.str):
        return ["array", dtype, action.shape, action.tobytes()]
    if action is None or isinstance(action, str | int | float):
        return action
    if isinstance(action, Mapping):
        return {key: encode(part) for key, part in action.items()}
    if hasattr(action, "tolist"):
        return encode(action.tolist())
    if hasattr(action, "__index__"):
        return int(action)
    return ["tuple", *map(encode, action)]


def decode(stored: Any) -> Any:
    match stored:
        case ["array", str(dtype), list(shape), bytes(data)] if _DTYPE.fullmatch(dtype):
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
    if len(result) == 2:
        return [digest(result[0])]
    observation, reward, terminated, truncated = result[:4]
    if type(reward) is float:
        return [digest(observation), _REWARD.pack(reward), bytes([terminated]), bytes([truncated])]
    return [digest(observation), reward.tobytes(), terminated.tobytes(), truncated.tobytes()]


def failure(error: Exception) -> dict[str, Any]:
    if isinstance(error, JavaError):
        return {"error": error.java_class, "instances": list(error.instances)}
    return {"error": "lost", "instances": []}
