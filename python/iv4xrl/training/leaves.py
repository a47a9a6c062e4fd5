"""A nested space as a list of its arrays, and the stretch of a row that each takes.

A OneOf is its index and then every option. A Sequence is a flag for each of `MAX_ITEMS` places,
and then the leaves of its element, each with an axis for those places.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces

from iv4xrl.choices import choices
from iv4xrl.errors import BridgeError
from iv4xrl.wire.packed import children
from iv4xrl.wire.spaces import LEAVES

MAX_CHOICES = 100_000
"""In one leaf. Each takes an input or an output of the network."""
MAX_ITEMS = 128
"""Of a Sequence. Saved models and exported policies depend on this number."""

Conditions = tuple[tuple[int, int], ...]
"""For each OneOf around a leaf: the number of the leaf that is its index, and the option."""


@dataclass(frozen=True)
class Leaf:
    name: str
    """For messages, such as `observation['agent']`."""
    path: tuple[str | int, ...]
    space: Any
    columns: slice
    conditions: Conditions = ()
    sequence: int | None = None
    """Inside a Sequence: the number of the leaf that holds its flags."""

    @property
    def shape(self) -> tuple[int, ...]:
        own = tuple(map(int, self.space.shape))
        return own if self.sequence is None else (MAX_ITEMS, *own)

    @property
    def size(self) -> int:
        return int(self.columns.stop - self.columns.start)

    def choices(self, *, shared: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """For each element of a leaf that is no Box: its first value, and how many there are.

        If the elements have `shared` weights, the limit is for each of them.
        """
        starts, counts = choices(self.space)
        if (count := counts.max(initial=0) if shared else counts.sum()) > MAX_CHOICES:
            raise BridgeError(
                f"cannot train: {self.name} has {count:,} choices, and the limit is "
                f"{MAX_CHOICES:,}. Make it a Box, or split it into a MultiDiscrete"
            )
        return starts, counts


def leaves(space: spaces.Space[Any], role: str) -> list[Leaf]:
    """Depth first, in the space's own order."""
    found: list[Leaf] = []

    def visit(
        part: spaces.Space[Any],
        path: tuple[str | int, ...],
        conditions: Conditions = (),
        sequence: int | None = None,
    ) -> None:
        name, number = role + "".join(f"[{key!r}]" for key in path), len(found)
        if isinstance(part, spaces.Dict | spaces.Tuple):
            for key, child in children(part).items():
                visit(child, (*path, key), conditions, sequence)
        elif isinstance(part, LEAVES):
            start = found[-1].columns.stop if found else 0
            size = math.prod(part.shape or ()) * (1 if sequence is None else MAX_ITEMS)
            found.append(Leaf(name, path, part, slice(start, start + size), conditions, sequence))
        elif isinstance(part, spaces.OneOf):
            visit(spaces.Discrete(len(part.spaces)), (*path, "index"), conditions, sequence)
            for index, option in enumerate(part.spaces):
                visit(option, (*path, index), (*conditions, (number, index)), sequence)
        elif isinstance(part, spaces.Sequence) and role == "observation" and sequence is None:
            visit(spaces.MultiBinary(MAX_ITEMS), (*path, "present"), conditions)
            visit(part.feature_space, (*path, "items"), conditions, number)
        else:
            inside = "" if sequence is None else " inside a Sequence"
            raise BridgeError(
                f"cannot train: the {name} is a {type(part).__name__}{inside}, which no network "
                "here takes. In Java, express it with Box, Discrete, MultiDiscrete or MultiBinary"
            )

    visit(space, ())
    if not any(leaf.size for leaf in found):
        raise BridgeError(f"cannot train: the {role} space {space} holds nothing")
    return found
