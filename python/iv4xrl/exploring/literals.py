"""Python values as Java source. Whatever a text holds, it stays text."""

import math
import struct
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space, iterate

_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_INTEGERS = {1: "byte", 2: "short", 4: "int", 8: "long"}


def escaped(text: str) -> str:
    """One line of ASCII, for a string or a `//` comment: Java reads `\\u000a` even in those."""
    return "".join(_ESCAPES.get(c) or (c if " " <= c <= "~" else _code_units(c)) for c in text)


def _code_units(character: str) -> str:
    data = character.encode("utf-16-be", "surrogatepass")
    return "".join(f"\\u{unit:04x}" for (unit,) in struct.iter_unpack(">H", data))


def string(text: str) -> str:
    return f'"{escaped(text)}"'


def setting(value: Any) -> str:
    """A config value, in the type that it has after crossing the wire."""
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, int):
        return f"{value}L" if -(2**63) <= value < 2**63 else f'new java.math.BigInteger("{value}")'
    if isinstance(value, float):
        return _real(np.float64(value))
    if isinstance(value, Mapping):
        return _map((str(key), setting(part)) for key, part in value.items())
    if isinstance(value, list):
        return f"java.util.Arrays.asList(new Object[] {{{', '.join(map(setting, value))}}})"
    return string(value)


def action(space: Any, value: Any) -> str:
    """An action in the form that `Replay.step` takes."""
    if isinstance(space, spaces.Discrete):
        return str(int(value))
    if isinstance(space, spaces.Text):
        return string(value)
    if isinstance(space, spaces.Dict):
        return _map((key, action(part, value[key])) for key, part in space.items())
    if isinstance(space, spaces.Tuple):
        return _list(map(action, space, value))
    if isinstance(space, spaces.OneOf):
        return _list([str(int(value[0])), action(space[value[0]], value[1])])
    if isinstance(space, spaces.Sequence):
        return _each(space.feature_space, value, stacked=space.stack)
    if isinstance(space, spaces.Graph):
        nodes, edges, links = value
        return _list(
            [
                _each(space.node_space, nodes, stacked=True),
                _list([]) if edges is None else _each(space.edge_space, edges, stacked=True),
                _array(np.array([] if links is None else links, np.int32)),
            ]
        )
    dtypes = {spaces.MultiDiscrete: np.int32, spaces.MultiBinary: np.bool_}
    array = np.asarray(value, dtypes.get(type(space), space.dtype))
    # The server clips a policy's action to a box's bounds.
    return _array(array.clip(space.low, space.high) if isinstance(space, spaces.Box) else array)


def _each(space: Any, values: Any, *, stacked: bool) -> str:
    each = iterate(batch_space(space, 1), values) if stacked else values
    return _list(action(space, value) for value in each)


def _list(items: Iterable[str]) -> str:
    return f"java.util.List.of({', '.join(items)})"


def _map(entries: Iterable[tuple[str, str]]) -> str:
    return f"Replay.map({', '.join(f'{string(key)}, {value}' for key, value in entries)})"


def _array(array: np.ndarray) -> str:
    flat, size = array.ravel(), array.dtype.itemsize
    if array.dtype.kind == "b":
        kind, items = "boolean", [str(flag).lower() for flag in flat]
    elif array.dtype.kind == "f":
        kind = "double" if size == 8 else "float"
        items = [_real(number) for number in flat.astype(np.float64 if size == 8 else np.float32)]
    else:
        # Java holds unsigned numbers in the signed type of their width.
        kind = _INTEGERS[size]
        items = [f"{number}{'L' * (size == 8)}" for number in flat.astype(f"i{size}")]
    return f"new {kind}[] {{{', '.join(items)}}}"


def _real(number: Any) -> str:
    boxed, suffix = ("Double", "") if number.dtype == np.float64 else ("Float", "f")
    if math.isfinite(number):
        return str(number) + suffix
    sign = "POSITIVE" if number > 0 else "NEGATIVE"
    return f"{boxed}.NaN" if math.isnan(number) else f"{boxed}.{sign}_INFINITY"
