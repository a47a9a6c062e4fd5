"""Builds Gymnasium spaces from the handshake's descriptions."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space

from iv4xrl.wire.text import Text, UnicodeText

LEAVES = (spaces.Box, spaces.Discrete, spaces.MultiDiscrete, spaces.MultiBinary)
"""The spaces whose values are one array of fixed size."""

_MOST_BYTES = 1 << 27
_BYTES_A_PART = 1000
_MOST_DEPTH = 64


def build(description: list[Any]) -> spaces.Space[Any]:
    if weigh(description, 0) > _MOST_BYTES:
        raise ValueError(f"a value of it would be over {_MOST_BYTES >> 20} MiB")
    return _build(description)


def weigh(description: Any, depth: int) -> int:
    """Roughly a space's memory, before any is allocated on the server's word."""
    if depth > _MOST_DEPTH:
        raise ValueError(f"it is nested over {_MOST_DEPTH} deep")

    def parts(descriptions: Any) -> int:
        return _BYTES_A_PART + sum(weigh(each, depth + 1) for each in descriptions)

    def array(shape: Any, dtype: Any) -> int:
        size = math.prod(max(abs(int(length)), 1) for length in shape)
        return _BYTES_A_PART + size * int(np.dtype(dtype).itemsize)

    match description:
        case ["Box", str(dtype), shape, *_]:
            return array(shape, dtype)
        case ["MultiDiscrete" | "MultiBinary", shape, *_]:
            return array(shape, np.int64)
        case ["Dict", dict(keyed)]:
            return parts(keyed.values())
        case ["Tuple" | "OneOf", several]:
            return parts(several)
        case ["Sequence", element, False]:
            return parts([element])
        case ["Sequence" | "Graph", *stacked]:
            # Gymnasium keeps a batched copy of these parts.
            return 2 * parts(stacked)
    return _BYTES_A_PART


def _build(description: list[Any]) -> spaces.Space[Any]:
    match description:
        case ["Box", str(dtype), shape, low, high]:
            low, high = (_array(bound, dtype, shape) for bound in (low, high))
            if dtype == "bool":
                low, high = low.astype(np.uint8), high.astype(np.uint8)
            return spaces.Box(low, high, tuple(shape), np.dtype(dtype).type)
        case ["Discrete", n, start]:
            return spaces.Discrete(n, start=start)
        case ["MultiDiscrete", shape, counts, starts]:
            return spaces.MultiDiscrete(
                _array(counts, "<i4", shape), start=_array(starts, "<i4", shape)
            )
        case ["MultiBinary", shape]:
            return spaces.MultiBinary(shape[0] if len(shape) == 1 else shape)
        case ["Text", min_length, max_length, None]:
            return UnicodeText(max_length, min_length)
        case ["Text", min_length, max_length, charset]:
            return Text(max_length, min_length=min_length, charset=charset)
        case ["Tuple", parts]:
            return spaces.Tuple([_build(part) for part in parts])
        case ["Dict", parts]:
            # Gymnasium would sort the keys of a dict, but keeps the order of pairs.
            return spaces.Dict([(key, _build(part)) for key, part in parts.items()])
        case ["Sequence", element, stack]:
            return spaces.Sequence(_build(element), stack=stack)
        case ["OneOf", options]:
            return spaces.OneOf([_build(option) for option in options])
        case ["Graph", nodes, edges]:
            return spaces.Graph(_build(nodes), None if edges is None else _build(edges))  # type: ignore[arg-type, unused-ignore]
    raise ValueError(f"unknown space {description!r:.80}")


def _array(data: bytes, dtype: str, shape: list[int]) -> np.ndarray:
    """One element stands for all."""
    flat = np.frombuffer(data, dtype)
    return np.full(shape, flat[0]) if flat.size == 1 else flat.reshape(shape).copy()


def batched(space: spaces.Space[Any], size: int) -> spaces.Space[Any]:
    """As Gymnasium's `batch_space`, which would sort the keys of a dict."""
    if isinstance(space, spaces.Dict):
        return spaces.Dict([(key, batched(part, size)) for key, part in space.items()])
    if isinstance(space, spaces.Tuple):
        return spaces.Tuple([batched(part, size) for part in space.spaces])
    return batch_space(space, size)
