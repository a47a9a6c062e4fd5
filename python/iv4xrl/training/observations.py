"""An observation as the one row that the network takes."""

from typing import Any

import numpy as np
from gymnasium import spaces

from iv4xrl.errors import BridgeError
from iv4xrl.training.leaves import leaves
from iv4xrl.training.values import arrays_of, batch_of

_LARGEST = np.finfo(np.float32).max
_LARGEST_EXACT = 2**24


class ObservationRows:
    """Lays the leaves end to end with their values unchanged."""

    def __init__(self, space: spaces.Space[Any]) -> None:
        self.original = space
        self.leaves = leaves(space, "observation")
        self._arrays = arrays_of(space)
        shape = (self.leaves[-1].columns.stop,)
        # Pictures stay bytes, which keeps a rollout a quarter of the size.
        self._bytes = all(leaf.space.dtype == np.uint8 for leaf in self.leaves)
        self.space = (
            spaces.Box(0, 255, shape, np.uint8)
            if self._bytes
            else spaces.Box(-np.inf, np.inf, shape, np.float32)
        )

    def require_exact_choices(self) -> None:
        """A row of float32 would make one value of two neighbours past 2**24."""
        for leaf in self.leaves:
            if isinstance(leaf.space, spaces.Discrete | spaces.MultiDiscrete) and leaf.size:
                starts, counts = leaf.choices()
                if max(-int(starts.min()), int((starts + (counts - 1)).max())) > _LARGEST_EXACT:
                    raise BridgeError(
                        f"cannot train: the {leaf.name} is {leaf.space}, and the network tells "
                        f"whole numbers apart only within ±{_LARGEST_EXACT:,}. Count from 0 in Java"
                    )

    def batch_of(self, observation: Any) -> tuple[int, ...]:
        """The length of a batch of observations, or nothing for a single one."""
        return batch_of(self.original, observation)

    def encode(self, observation: Any, batch: tuple[int, ...] = ()) -> np.ndarray:
        rows = np.empty((*batch, *self.space.shape), self.space.dtype)
        for leaf, values in zip(self.leaves, self._arrays(observation, batch), strict=True):
            if values.dtype.kind == "f" and not (fit := np.abs(values) <= _LARGEST).all():
                raise BridgeError(
                    f"the {leaf.name} holds {values[~fit][0]}, but the network needs numbers "
                    "that are finite as float32. Bound the value in Java"
                )
            rows[..., leaf.columns] = values.reshape(*batch, leaf.size)
        return rows
