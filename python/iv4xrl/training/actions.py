"""The network's outputs as an action of the environment."""

from typing import Any

import numpy as np
from gymnasium import spaces

from iv4xrl.errors import BridgeError
from iv4xrl.training.leaves import Leaf, leaves
from iv4xrl.training.values import nest

_WIDEST = 1e30
"""Bounds past this, such as Float.MAX_VALUE, stand for no bound."""


class ActionRows:
    """The leaves, end to end, are `offset + scale * outputs`; an integer Box is then rounded.

    The outputs lie in `space`: choices that count from 0, and numbers from -1 to 1. With both
    kinds it is a Box, whose choices only a policy of `heads` can make.
    """

    def __init__(self, space: spaces.Space[Any]) -> None:
        self._nesting = space
        self.leaves = leaves(space, "action")
        boxes = [isinstance(leaf.space, spaces.Box) for leaf in self.leaves]
        self.continuous = all(boxes)
        self.offset, self.scale, low, high = np.hstack(list(map(_range, self.leaves)))
        self.space: spaces.Space[Any]
        if any(boxes):
            self.space = spaces.Box(low.astype(np.float32), high.astype(np.float32))
        elif len(high) == 1:
            self.space = spaces.Discrete(high[0] + 1)
        else:
            self.space = spaces.MultiDiscrete(high + 1)

    def decode(self, outputs: np.ndarray, batch: tuple[int, ...] = ()) -> Any:
        rows = self.offset + self.scale * outputs.reshape(*batch, -1)
        return nest(self._nesting, (_cut(rows, leaf) for leaf in self.leaves))


def _range(leaf: Leaf) -> np.ndarray:
    """For each element: the offset, the scale, and the least and the greatest output."""
    ones = np.ones(leaf.size, np.int64)
    if isinstance(leaf.space, spaces.Box):
        low, high = _bounds(leaf)
        return np.array([(high + low) / 2, (high - low) / 2, -ones, ones])
    starts, counts = leaf.choices(shared=True)
    return np.array([starts, ones, 0 * ones, counts - 1])


def _bounds(leaf: Leaf) -> np.ndarray:
    bounds = np.array([leaf.space.low.ravel(), leaf.space.high.ravel()], np.float64)
    if not (np.abs(bounds) < _WIDEST).all():
        raise BridgeError(
            f"cannot train: the {leaf.name} is {leaf.space}, and PPO needs finite bounds. "
            "Give it in Java the range that the agent should explore"
        )
    return bounds


def _cut(rows: np.ndarray, leaf: Leaf) -> Any:
    values = rows[..., leaf.columns].reshape((*rows.shape[:-1], *leaf.space.shape))
    if isinstance(leaf.space, spaces.Box):
        whole = np.dtype(leaf.space.dtype).kind != "f"
        values = np.clip(np.rint(values) if whole else values, leaf.space.low, leaf.space.high)
    array = np.asarray(values, leaf.space.dtype)
    return array[()] if isinstance(leaf.space, spaces.Discrete) else array
