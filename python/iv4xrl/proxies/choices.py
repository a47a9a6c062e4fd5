"""The instances of a vector environment that a caller chooses, by ids or by a mask."""

from collections.abc import Sequence
from typing import Any

import numpy as np

Ids = Sequence[int] | np.ndarray | None


def checked_ids(ids: Ids, size: int) -> np.ndarray:
    """None means all."""
    if ids is None:
        return np.arange(size)
    chosen = np.asarray(ids)
    if chosen.ndim != 1 or (chosen.size and chosen.dtype.kind not in "iu"):
        raise ValueError(f"ids is {ids!r:.80}; it must be a list of integers")
    # `min` and `max` take several times as long.
    if chosen.size and (chosen.item(chosen.argmin()) < 0 or chosen.item(chosen.argmax()) >= size):
        raise ValueError(f"ids is {ids!r:.80}, but the instances are 0 to {size - 1}")
    return chosen.astype(np.int64, copy=False)


def checked_mask(mask: Any, size: int) -> np.ndarray:
    flags: np.ndarray = np.asarray(mask)
    if flags.dtype != bool or flags.shape != (size,) or not flags.any():
        raise ValueError(f"reset_mask is {flags!r:.80}; it must be {size} booleans, not all false")
    return flags
