"""Turns the plain actions of protocol/search.md into Gymnasium's values."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import concatenate, create_empty_array


def from_plain(space: Any, plain: Any) -> Any:
    if isinstance(space, spaces.Discrete | spaces.Text):
        return plain
    if isinstance(space, spaces.Dict):
        return {key: from_plain(space[key], part) for key, part in zip(space, plain, strict=True)}
    if isinstance(space, spaces.Tuple):
        return tuple(map(from_plain, space, plain))
    if isinstance(space, spaces.OneOf):
        return plain[0], from_plain(space[plain[0]], plain[1])
    if isinstance(space, spaces.Sequence):
        if space.stack:
            return _stacked(space.feature_space, plain)
        return tuple(from_plain(space.feature_space, item) for item in plain)
    if isinstance(space, spaces.Graph):
        nodes, edges, links = plain
        return spaces.GraphInstance(
            _stacked(space.node_space, nodes),
            _stacked(space.edge_space, edges) if edges else None,
            np.reshape(links, (-1, 2)).astype(np.int32) if edges else None,
        )
    return np.reshape(plain, space.shape).astype(space.dtype)


def _stacked(space: Any, plain: list[Any]) -> Any:
    batch = create_empty_array(space, len(plain))
    return (
        concatenate(space, [from_plain(space, item) for item in plain], batch) if plain else batch
    )
