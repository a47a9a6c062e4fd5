"""Where the values of a space lie in the messages of a batch."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces

from iv4xrl.wire.messages import HEADER
from iv4xrl.wire.packed import Packed, children, packed
from iv4xrl.wire.spaces import LEAVES

_ALIGNMENT = 8


@dataclass(frozen=True)
class Column:
    """A leaf's values, one row for each instance."""

    space: spaces.Space[Any]
    shape: tuple[int, ...]
    offset: int

    def view(self, frame: memoryview) -> np.ndarray:
        return np.ndarray(self.shape, self.space.dtype, frame, self.offset)


@dataclass(frozen=True)
class Slot:
    """A part of varying size: the `index`th value of each instance in the tail."""

    form: Packed
    index: int


@dataclass(frozen=True)
class Branch:
    space: spaces.Dict | spaces.Tuple
    parts: "dict[Any, Node]"


Node = Column | Slot | Branch


class Layout:
    """Lays out the columns of `rows` values from offset `start` of a frame."""

    def __init__(self, space: spaces.Space[Any], rows: int, start: int) -> None:
        self.space = space
        self.rows = rows
        self.end = start
        self.slots = 0
        self.root = self._place(space)
        self.masked_offset = self.end
        self.masks: Column | None = None

    @classmethod
    def of_actions(cls, space: spaces.Space[Any], rows: int) -> "Layout":
        return cls(space, rows, HEADER.size)

    @classmethod
    def of_observations(cls, space: spaces.Space[Any], rows: int, mask_flags: int = 0) -> "Layout":
        """They follow each row's float64 reward and two flags, and any mask columns follow them."""
        layout = cls(space, rows, HEADER.size + 10 * rows)
        if mask_flags:
            layout.end += rows
            layout.masks = layout._column(spaces.MultiBinary(mask_flags))
        return layout

    def _column(self, space: Any) -> Column:
        offset = align(self.end, _ALIGNMENT)
        shape = (self.rows, *(space.shape or ()))
        self.end = offset + math.prod(shape) * np.dtype(space.dtype).itemsize
        return Column(space, shape, offset)

    def _place(self, space: Any) -> Node:
        if isinstance(space, LEAVES):
            return self._column(space)
        if isinstance(space, spaces.Dict | spaces.Tuple):
            return Branch(space, {key: self._place(part) for key, part in children(space).items()})
        self.slots += 1
        return Slot(packed(space), self.slots - 1)


def align(offset: int, unit: int) -> int:
    return -(-offset // unit) * unit
