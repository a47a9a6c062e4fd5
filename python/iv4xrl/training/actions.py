"""The network's outputs as an action of the environment."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces

from iv4xrl.errors import BridgeError
from iv4xrl.training.leaves import Leaf, leaves

_WIDEST = 1e30
"""Bounds past this, such as Float.MAX_VALUE, stand for no bound."""


class ActionRows:
    """The leaves, end to end, are `offset + scale * outputs`; an integer Box is then rounded.

    The outputs lie in `space`: choices that count from 0, or numbers from -1 to 1.
    """

    def __init__(self, space: spaces.Space[Any]) -> None:
        self._nesting = space
        self.leaves = leaves(space, "action")
        boxes = [leaf for leaf in self.leaves if isinstance(leaf.space, spaces.Box)]
        choices = [leaf for leaf in self.leaves if not isinstance(leaf.space, spaces.Box)]
        if boxes and choices:
            raise BridgeError(
                f"cannot train: {boxes[0].name} is continuous and {choices[0].name} is discrete, "
                "and PPO takes one kind only. In Java, make them all Box or all discrete"
            )
        self.space: spaces.Space[Any]
        if boxes:
            low, high = np.hstack([_bounds(leaf) for leaf in boxes])
            self.offset, self.scale = (high + low) / 2, (high - low) / 2
            self.space = spaces.Box(-1, 1, low.shape, np.float32)
        else:
            self.offset, counts = np.hstack([leaf.choices() for leaf in choices])
            self.scale = np.ones_like(self.offset)
            one = len(counts) == 1
            self.space = spaces.Discrete(counts[0]) if one else spaces.MultiDiscrete(counts)

    def decode(self, outputs: np.ndarray, batch: tuple[int, ...] = ()) -> Any:
        rows = self.offset + self.scale * outputs.reshape(*batch, -1)
        return _nest(self._nesting, (_cut(rows, leaf) for leaf in self.leaves))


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


def _nest(space: spaces.Space[Any], values: Iterator[Any]) -> Any:
    if isinstance(space, spaces.Dict):
        return {key: _nest(part, values) for key, part in space.spaces.items()}
    if isinstance(space, spaces.Tuple):
        return tuple(_nest(part, values) for part in space.spaces)
    return next(values)
