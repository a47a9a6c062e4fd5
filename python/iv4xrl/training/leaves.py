"""A nested space as a list of its arrays, and the stretch of a row that each takes."""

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


@dataclass(frozen=True)
class Leaf:
    name: str
    """For messages, such as `observation['agent']`."""
    path: tuple[str | int, ...]
    space: Any
    columns: slice

    @property
    def size(self) -> int:
        return int(self.columns.stop - self.columns.start)

    def choices(self) -> tuple[np.ndarray, np.ndarray]:
        """For each element of a leaf that is no Box: its first value, and how many there are."""
        starts, counts = choices(self.space)
        if np.sum(counts) > MAX_CHOICES:
            raise BridgeError(
                f"cannot train: {self.name} has {np.sum(counts):,} choices, and the limit is "
                f"{MAX_CHOICES:,}. Make it a Box, or split it into a MultiDiscrete"
            )
        return starts, counts


def leaves(space: spaces.Space[Any], role: str) -> list[Leaf]:
    """Depth first, in the space's own order."""
    found: list[Leaf] = []

    def visit(part: spaces.Space[Any], path: tuple[str | int, ...]) -> None:
        name = role + "".join(f"[{key!r}]" for key in path)
        if isinstance(part, spaces.Dict | spaces.Tuple):
            for key, child in children(part).items():
                visit(child, (*path, key))
        elif isinstance(part, LEAVES):
            start = found[-1].columns.stop if found else 0
            found.append(Leaf(name, path, part, slice(start, start + math.prod(part.shape or ()))))
        else:
            raise BridgeError(
                f"cannot train: the {name} is a {type(part).__name__}, and PPO needs arrays of a "
                "fixed size. In Java, express it with Box, Discrete, MultiDiscrete or MultiBinary"
            )

    visit(space, ())
    if not any(leaf.size for leaf in found):
        raise BridgeError(f"cannot train: the {role} space {space} holds nothing")
    return found
