"""An observation as the one row that the network takes."""

import functools
import operator
from typing import Any

import numpy as np
from gymnasium import spaces

from iv4xrl.errors import BridgeError
from iv4xrl.training.leaves import leaves

_LARGEST = np.finfo(np.float32).max


class ObservationRows:
    """Lays the leaves end to end with their values unchanged."""

    def __init__(self, space: spaces.Space[Any]) -> None:
        self.leaves = leaves(space, "observation")
        shape = (self.leaves[-1].columns.stop,)
        # Pictures stay bytes, which keeps a rollout a quarter of the size.
        self._bytes = all(leaf.space.dtype == np.uint8 for leaf in self.leaves)
        self.space = (
            spaces.Box(0, 255, shape, np.uint8)
            if self._bytes
            else spaces.Box(-np.inf, np.inf, shape, np.float32)
        )

    def encode(self, observation: Any, batch: tuple[int, ...] = ()) -> np.ndarray:
        rows = np.empty((*batch, *self.space.shape), self.space.dtype)
        for leaf in self.leaves:
            values = np.asarray(functools.reduce(operator.getitem, leaf.path, observation))
            if values.dtype.kind == "f" and not (fit := np.abs(values) <= _LARGEST).all():
                raise BridgeError(
                    f"the {leaf.name} holds {values[~fit][0]}, but the network needs numbers "
                    "that are finite as float32. Bound the value in Java"
                )
            rows[..., leaf.columns] = values.reshape(*batch, leaf.size)
        return rows
