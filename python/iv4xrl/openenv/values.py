"""Gymnasium's values as strict JSON, and back."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import InvalidAction

from iv4xrl.wire.spaces import LEAVES

NON_FINITE = ("Infinity", "-Infinity", "NaN")
"""JSON has no such numbers, so they travel as the text that `float` and JavaScript both read."""
_PLAIN = frozenset((str, int, bool, type(None)))


def to_json(value: Any) -> Any:
    if type(value) in _PLAIN:
        return value
    if isinstance(value, float) and not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    if isinstance(value, np.ndarray | np.generic):
        plain = value.dtype.kind in "biu" or (value.dtype.kind == "f" and np.isfinite(value).all())
        return value.tolist() if plain else to_json(value.tolist())
    if isinstance(value, spaces.GraphInstance):
        return to_json(value._asdict())
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    return value


def from_json(space: Any, value: Any, stacked: bool = False) -> Any:
    """A value as `Env.step` takes it. One that does not fit is left for `step` to refuse.

    A stacked value is a batch, as in a stacked sequence or a graph's nodes.
    """
    if isinstance(space, spaces.Text):
        return value
    if isinstance(space, LEAVES):
        return _numbers(value)
    if isinstance(space, spaces.Dict) and isinstance(value, dict):
        parts = space.spaces
        return {key: from_json(parts.get(key), item, stacked) for key, item in value.items()}
    if isinstance(space, spaces.Tuple) and isinstance(value, list) and len(value) == len(space):
        return [from_json(part, item, stacked) for part, item in zip(space, value, strict=True)]
    if stacked:
        return _each(space, value)
    if isinstance(space, spaces.Sequence):
        element = space.feature_space
        return from_json(element, value, stacked=True) if space.stack else _each(element, value)
    if isinstance(space, spaces.Graph):
        return _graph(space, value)
    if isinstance(space, spaces.OneOf):
        match value:
            case [int(index), item] if 0 <= index < len(space.spaces):
                return index, from_json(space.spaces[index], item)
    return value


def _each(space: Any, items: Any) -> Any:
    return [from_json(space, item) for item in items] if isinstance(items, list) else items


def _numbers(value: Any) -> Any:
    if isinstance(value, list):
        return [_numbers(item) for item in value]
    return float(value) if value in NON_FINITE else value


def _graph(space: spaces.Graph, value: Any) -> spaces.GraphInstance:
    keys = spaces.GraphInstance._fields
    if not isinstance(value, dict) or value.keys() != set(keys):
        raise InvalidAction(f"a graph is an object with the keys {list(keys)}, not {value!r:.80}")
    nodes, edges, links = (value[key] for key in keys)
    return spaces.GraphInstance(
        from_json(space.node_space, nodes, stacked=True),
        from_json(space.edge_space, edges, stacked=True),
        np.empty((0, 2), np.int32) if links == [] else links,
    )
