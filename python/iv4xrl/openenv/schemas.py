"""The JSON Schema (draft 2020-12) of a space's values, as `values.to_json` writes them."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces

from iv4xrl.choices import choices
from iv4xrl.wire.spaces import LEAVES
from iv4xrl.wire.text import UnicodeText

Schema = dict[str, Any]


def schema_of(space: Any, *, nan_allowed: bool) -> Schema:
    """`nan_allowed` is for observations: a box may report NaN, but no action may hold it."""

    def describe(space: Any, stacked: bool = False) -> Schema:
        # A stack of dicts or tuples is a dict or tuple of stacks.
        if isinstance(space, spaces.Dict):
            return _object({key: describe(part, stacked) for key, part in space.spaces.items()})
        if isinstance(space, spaces.Tuple):
            return _tuple([describe(part, stacked) for part in space.spaces])
        if stacked:
            return {"type": "array", "items": describe(space)}
        if isinstance(space, LEAVES):
            return _array(*_bounds(space), nan_allowed) | {"x-dtype": str(space.dtype)}
        if isinstance(space, spaces.Text):
            return _text(space)
        if isinstance(space, spaces.Sequence):
            if space.stack:
                return describe(space.feature_space, stacked=True)
            return {"type": "array", "items": describe(space.feature_space)}
        if isinstance(space, spaces.OneOf):
            options = enumerate(map(describe, space.spaces))
            return {"oneOf": [_tuple([{"const": index}, option]) for index, option in options]}
        edges: Schema = {"type": "null"}
        links = edges
        if space.edge_space is not None:
            link = _tuple([{"type": "integer", "minimum": 0}] * 2)
            edges = {"anyOf": [describe(space.edge_space, stacked=True), edges]}
            links = {"anyOf": [{"type": "array", "items": link}, links]}
        nodes = describe(space.node_space, stacked=True)
        return _object({"nodes": nodes, "edges": edges, "edge_links": links})

    return describe(space)


def _object(parts: dict[str, Schema]) -> Schema:
    return {
        "type": "object",
        "properties": parts,
        "required": list(parts),
        "additionalProperties": False,
    }


def _sized(length: int) -> Schema:
    return {"type": "array", "minItems": length, "maxItems": length}


def _tuple(parts: list[Schema]) -> Schema:
    return _sized(len(parts)) | ({"prefixItems": parts} if parts else {})


def _text(space: spaces.Text) -> Schema:
    schema = {"type": "string", "minLength": space.min_length, "maxLength": space.max_length}
    if isinstance(space, UnicodeText):
        return schema
    # Only the escapes that both Python and ECMAScript, the dialect of JSON Schema, accept.
    escaped = ("\\" + each if each in "\\]^-[" else each for each in space.characters)
    return schema | {"not": {"pattern": f"[^{''.join(escaped)}]"}}


def _bounds(space: Any) -> tuple[np.ndarray, np.ndarray]:
    """The least and the greatest value of each element."""
    if isinstance(space, spaces.Box):
        return space.low, space.high
    starts, counts = (each.reshape(space.shape) for each in choices(space))
    return starts, np.asarray(starts + (counts - 1))


def _array(low: np.ndarray, high: np.ndarray, nan_allowed: bool) -> Schema:
    if not low.ndim:
        return _number(low.item(), high.item(), nan_allowed)
    if len(low) and (low == low[0]).all() and (high == high[0]).all():
        return _sized(len(low)) | {"items": _array(low[0], high[0], nan_allowed)}
    return _tuple([_array(lows, highs, nan_allowed) for lows, highs in zip(low, high, strict=True)])


def _number(low: float, high: float, nan_allowed: bool) -> Schema:
    if isinstance(low, bool):
        return {"type": "boolean"}
    schema: Schema = {"type": "integer" if isinstance(low, int) else "number"}
    schema |= {k: v for k, v in (("minimum", low), ("maximum", high)) if math.isfinite(v)}
    allowed = {
        "Infinity": high == math.inf,
        "-Infinity": low == -math.inf,
        "NaN": nan_allowed and isinstance(low, float),
    }
    words = [word for word, is_allowed in allowed.items() if is_allowed]
    return {"anyOf": [schema, {"enum": words}]} if words else schema
