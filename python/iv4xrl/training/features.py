"""The network's first layers: each leaf of an observation gets the treatment that suits it."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.preprocessing import is_image_space, is_image_space_channels_first
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor, NatureCNN

from iv4xrl.training.leaves import Leaf, leaves

_SMALLEST_SIDE = 36
"""What the convolutions need. A smaller picture is taken as numbers."""
_ENOUGH_SIDE = 64
_MOST_CHANNELS = 16


class Numbers(torch.nn.Module):
    """Standard scores, within ±10. Training keeps `mean` and `deviation` up to date."""

    mean: torch.Tensor
    deviation: torch.Tensor

    def __init__(self, leaf: Leaf) -> None:
        super().__init__()
        self.columns, self.width = leaf.columns, leaf.size
        self.register_buffer("mean", torch.zeros(leaf.size))
        self.register_buffer("deviation", torch.ones(leaf.size))

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return ((rows[:, self.columns] - self.mean) / self.deviation).clamp(-10, 10)


class Choices(torch.nn.Module):
    """One-hot: an output for each value of each element."""

    sources: torch.Tensor
    values: torch.Tensor

    def __init__(self, leaf: Leaf) -> None:
        super().__init__()
        starts, counts = leaf.choices()
        self.width = int(counts.sum())
        sources = np.repeat(np.arange(leaf.columns.start, leaf.columns.stop), counts)
        values = np.concatenate(list(map(np.arange, starts, starts + counts)))
        self.register_buffer("sources", torch.tensor(sources))
        self.register_buffer("values", torch.tensor(values, dtype=torch.float32))

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return (rows[:, self.sources] == self.values).float()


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


def picture_layout(leaf: Leaf) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
    """For a picture: its shape with a channel axis, and the order of axes that puts that first."""
    space = leaf.space
    if isinstance(space, spaces.Box) and len(space.shape) == 2:
        space = spaces.Box(space.low[None], space.high[None], dtype=leaf.space.dtype)
    if not is_image_space(space):
        return None
    channels, side, _ = sorted(space.shape)
    if side < _SMALLEST_SIDE or channels > _MOST_CHANNELS or space.shape[1] == channels:
        return None
    return space.shape, (0, 1, 2) if is_image_space_channels_first(space) else (2, 0, 1)


def _part(leaf: Leaf) -> Numbers | Choices | Picture:
    if isinstance(leaf.space, spaces.Discrete | spaces.MultiDiscrete):
        return Choices(leaf)
    layout = picture_layout(leaf)
    return Picture(leaf, *layout) if layout else Numbers(leaf)


class Features(BaseFeaturesExtractor):
    """Takes the rows that `ObservationRows(original)` makes."""

    def __init__(self, rows: spaces.Box, original: spaces.Space[Any]) -> None:
        parts = [_part(leaf) for leaf in leaves(original, "observation") if leaf.size]
        super().__init__(rows, sum(part.width for part in parts))
        self.parts = torch.nn.ModuleList(parts)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return torch.cat([part(rows) for part in self.parts], dim=1)
