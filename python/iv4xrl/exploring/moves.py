"""Actions of any space as rows of an array, so that a whole batch is chosen and kept at once."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array, iterate

from iv4xrl.choices import DISCRETE, choices
from iv4xrl.wire.actions import to_array
from iv4xrl.wire.spaces import LEAVES


class Moves:
    """A row is a leaf space's array, or else one object. Masks are flat, as Java gives them."""

    def __init__(self, space: Any, size: int, random: np.random.Generator) -> None:
        self._space, self._size, self._random = space, size, random
        self._leaf = isinstance(space, LEAVES)
        self._shape: tuple[int, ...] = space.shape if self._leaf else ()
        self._dtype = space.dtype if self._leaf else object
        self._batched = batch_space(space, size)
        self._batched.seed(int(random.integers(2**31)))
        self._counts: np.ndarray | None = None
        if isinstance(space, DISCRETE):
            self._lowest, self._counts = choices(space)
            self._offsets = np.cumsum(self._counts) - self._counts

    def table(self, length: int) -> np.ndarray:
        """Room for so many actions of each instance."""
        return np.zeros((self._size, length, *self._shape), self._dtype)

    def sample(self, masks: np.ndarray | None) -> np.ndarray:
        """One action for each instance, evenly among those that its mask allows."""
        if self._counts is None:
            batch = self._batched.sample()
            return batch if self._leaf else self.rows(iterate(self._batched, batch))
        if masks is None:
            chosen = self._random.integers(self._counts, size=(self._size, len(self._counts)))
        else:
            scores = (1 + self._random.random(masks.shape)) * masks
            parts = zip(self._offsets.tolist(), self._counts.tolist(), strict=True)
            chosen = np.array([scores[:, at : at + count].argmax(1) for at, count in parts]).T
        return np.reshape(chosen + self._lowest, (self._size, *self._shape))

    def allowed(self, rows: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """For each row, whether its mask allows it."""
        columns = rows.reshape(len(rows), -1) - self._lowest + self._offsets
        return masks[np.arange(len(rows))[:, None], columns].all(1)  # type: ignore[no-any-return]

    def stuck(self, masks: np.ndarray) -> np.ndarray:
        """For each mask, whether it allows nothing."""
        open_elements = np.logical_or.reduceat(masks, self._offsets, axis=1)
        return np.asarray(~open_elements.all(1))

    def rows(self, actions: Iterable[Any]) -> np.ndarray:
        if self._leaf:
            return np.array([to_array(action, self._space, self._shape) for action in actions])
        return np.fromiter(actions, object, self._size)

    def batch(self, rows: np.ndarray) -> Any:
        if self._leaf:
            return rows
        return concatenate(self._space, rows, create_empty_array(self._space, self._size))
