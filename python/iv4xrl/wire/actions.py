"""Takes actions in the forms that users give them. Bounds are the server's to check."""

from collections.abc import Mapping, Sized
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import InvalidAction


def to_array(value: Any, space: spaces.Space[Any], shape: tuple[int, ...]) -> np.ndarray:
    """The value in a leaf space's dtype, with no change beyond rounding and a box's clipping."""
    if type(value) is not np.ndarray:
        value = _from_other(value, space)
    if value.shape != shape:
        raise InvalidAction(f"its shape is {value.shape}, but {space} needs {shape}")
    array: np.ndarray = value if value.dtype == space.dtype else _cast(value, space)
    return array


def _from_other(value: Any, space: spaces.Space[Any]) -> np.ndarray:
    try:
        array = np.asarray(value.detach() if hasattr(value, "detach") else value)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InvalidAction(f"{value!r:.80} is not an array of numbers: {error}") from None
    if array.dtype.kind == "f" and space.dtype == np.uint64 and isinstance(value, list | tuple):
        # NumPy makes floats of a list that holds integers on both sides of 2**63.
        exact = np.array(value, dtype=object)
        if all(isinstance(item, int) and 0 <= item < 2**64 for item in exact.flat):
            return exact.astype(np.uint64)
    return array


def _cast(array: np.ndarray, space: spaces.Space[Any]) -> np.ndarray:
    dtype: Any = space.dtype
    if array.dtype.kind not in "biuf":
        raise InvalidAction(f"{array.tolist()!r:.80} is not made of numbers that {space} can hold")
    if np.can_cast(array.dtype, dtype):
        return array.astype(dtype)
    if dtype.kind == "f":
        largest = float(np.finfo(dtype).max)
        if array.size and float(array.max()) <= largest and float(array.min()) >= -largest:
            return array.astype(dtype)
        # A finite value must stay finite, so that the server clips it and does not refuse it.
        wide = array.astype(np.float64)
        return np.where(np.isfinite(wide), wide.clip(-largest, largest), wide).astype(dtype)
    if array.dtype.kind == "f":
        whole = np.isfinite(array) & (array == np.rint(array))
        if not whole.all():
            raise InvalidAction(f"{array[~whole][0]} is not an integer, as {space} needs")
    low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    if not array.size or (low <= array.min().item() and array.max().item() <= high):
        return array.astype(dtype)
    if not isinstance(space, spaces.Box):
        raise InvalidAction(f"{array.tolist()!r:.80} is outside {space}")
    clipped = [min(max(int(item), low), high) for item in array.flat]
    return np.array(clipped, dtype).reshape(array.shape)


def parts_of(value: Any, space: spaces.Dict | spaces.Tuple) -> list[Any]:
    """The parts of a dict or tuple action, in the space's order."""
    if isinstance(space, spaces.Tuple):
        return items_of(value, len(space.spaces))
    if not isinstance(value, Mapping) or value.keys() != space.spaces.keys():
        found = list(value) if isinstance(value, Mapping) else type(value).__name__
        raise InvalidAction(f"it must be a dict with the keys {list(space.spaces)}, not {found}")
    return [value[key] for key in space.spaces]


def items_of(value: Any, count: int | None = None) -> list[Any]:
    """The items of a tuple, a list or an array, which must number `count` if that is given."""
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Sized):
        raise InvalidAction(f"it must be a tuple or a list, not {value!r:.80}")
    try:
        items = list(value)  # type: ignore[call-overload]
    except TypeError:
        raise InvalidAction(f"it must be a tuple or a list, not {value!r:.80}") from None
    if count is not None and len(items) != count:
        raise InvalidAction(f"it has {len(items)} items where {count} belong")
    return items  # type: ignore[no-any-return]


def at_key(key: object, error: InvalidAction) -> InvalidAction:
    return InvalidAction(f"key {key!r}: {error}")
