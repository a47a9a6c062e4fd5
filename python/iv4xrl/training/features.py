"""The network's first layers: each part of an observation gets the treatment that suits it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor, NatureCNN

from iv4xrl.training.groups import Entities, Grid
from iv4xrl.training.inputs import Choices, Numbers
from iv4xrl.training.leaves import Leaf, leaves
from iv4xrl.training.plans import Group, members, picture_layout

_ENOUGH_SIDE = 64


class Picture(torch.nn.Module):
    """Shrinks a large picture, and convolves it."""

    def __init__(self, leaf: Leaf, shape: tuple[int, ...], order: tuple[int, ...]) -> None:
        super().__init__()
        self.columns, self.width = leaf.columns, 256
        self._shape, self._order = shape, order
        channels, *sides = (shape[axis] for axis in order)
        stride = max(1, min(sides) // _ENOUGH_SIDE)
        shrunk = spaces.Box(0, 255, (channels, *(side // stride for side in sides)), np.uint8)
        self.shrink = torch.nn.AvgPool2d(stride)
        self.convolve = NatureCNN(shrunk, self.width)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        pictures = rows[:, self.columns].reshape(-1, *self._shape)
        planes = pictures.permute(0, *(axis + 1 for axis in self._order))
        features: torch.Tensor = self.convolve(self.shrink(planes) / 255)
        return features


def _part(leaf: Leaf) -> Numbers | Choices | Picture:
    if isinstance(leaf.space, spaces.Discrete | spaces.MultiDiscrete):
        return Choices(leaf)
    layout = picture_layout(leaf)
    return Picture(leaf, *layout) if layout else Numbers(leaf)


class Features(BaseFeaturesExtractor):
    """Takes the rows that `ObservationRows(original)` makes."""

    def __init__(
        self, rows: spaces.Box, original: spaces.Space[Any], groups: Sequence[Group] = ()
    ) -> None:
        every, grouped = leaves(original, "observation"), members(list(groups))
        parts = [_part(leaf) for at, leaf in enumerate(every) if leaf.size and at not in grouped]
        width = sum(part.width for part in parts)
        self.encoders = [
            Grid(group, every) if group["flags"] is None else Entities(group, every, width)
            for group in groups
        ]
        super().__init__(rows, width + sum(encoder.width for encoder in self.encoders))
        self.parts = torch.nn.ModuleList(parts)
        self.groups = torch.nn.ModuleList(self.encoders)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        plain = [part(rows) for part in self.parts]
        every = plain + [encoder(rows, plain) for encoder in self.encoders]
        return every[0] if len(every) == 1 else torch.cat(every, dim=1)

    def samples(self, rows: np.ndarray) -> Iterator[tuple[Numbers, np.ndarray]]:
        """Each part that standardises, with the values that it meets in these rows."""
        for part in self.parts:
            if isinstance(part, Numbers):
                yield part, rows[:, part.columns]
        for encoder in self.encoders:
            yield from encoder.samples(rows)
