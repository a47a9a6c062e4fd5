"""Encoders that treat many sites alike: the cells of a grid, and the entities of a set.

Each gives a summary. If actions are about its sites, it also keeps features for each of them,
which the heads take: Stable-Baselines3 hands on only one vector from an extractor.
"""

import math
from collections.abc import Iterator

import numpy as np
import torch
from gymnasium import spaces
from torch import nn

from iv4xrl.choices import choices
from iv4xrl.training.inputs import Choices, Numbers
from iv4xrl.training.leaves import Leaf
from iv4xrl.training.plans import Group

_MOST_TILES, _MOST_CATEGORIES = 64, 256
"""The one-hot inputs of a site, from a Box of whole numbers and from a discrete leaf."""
_FINE, _COARSE, _SUMMARY = 16, 32, 128
_COARSEST_SIDE = 4
_ENTITY = 64


class _Encoder(nn.Module):
    width: int
    site_width: int

    def __init__(self, group: Group, leaves: list[Leaf]) -> None:
        super().__init__()
        self.sites, self._acted_on = math.prod(group["sides"]), group["acted_on"]
        self._leaves = [(leaves[number], first) for number, first in group["leaves"]]
        parts = [self._input(leaf, first) for leaf, first in self._leaves]
        self.inputs = nn.ModuleList(part or nn.Identity() for part in parts)
        self._channels = sum(
            part.width if part else leaf.size // self.sites
            for part, (leaf, _) in zip(parts, self._leaves, strict=True)
        )
        self._kept: list[torch.Tensor] = []

    def _input(self, leaf: Leaf, channels_first: bool) -> Numbers | Choices | None:
        """What one site's values pass through, unless they are already from -1 to 1."""
        space, channels = leaf.space, leaf.size // self.sites
        if isinstance(space, spaces.Box):
            low, high = space.low.astype(float), space.high.astype(float)
        else:
            starts, counts = choices(space)
            low, high = starts.astype(float), starts + (counts - 1.0)
        low = _by_site(low, channels, channels_first).min(0)
        high = _by_site(high, channels, channels_first).max(0)
        if low.min() >= -1 and high.max() <= 1:
            return None
        most = _MOST_TILES if isinstance(space, spaces.Box) else _MOST_CATEGORIES
        if space.dtype.kind != "f" and (high - low + 1).sum() <= most:
            ids = spaces.MultiDiscrete((high - low + 1).astype(int), start=low.astype(int))
            return Choices(Leaf(leaf.name, leaf.path, ids, slice(0, channels)))
        return Numbers(Leaf(leaf.name, leaf.path, space, slice(0, channels)))

    def _raw(self, rows: torch.Tensor) -> Iterator[torch.Tensor]:
        """Each leaf as batch, site, channel."""
        for leaf, channels_first in self._leaves:
            values, channels = rows[:, leaf.columns], leaf.size // self.sites
            if channels_first:
                yield values.reshape(-1, channels, self.sites).transpose(1, 2)
            else:
                yield values.reshape(-1, self.sites, channels)

    def _table(self, rows: torch.Tensor, sites: int) -> torch.Tensor:
        """The inputs of the first so many sites, as batch, site, channel."""
        pairs = zip(self.inputs, self._raw(rows), strict=True)
        parts = [part(values[:, :sites].flatten(0, 1)) for part, values in pairs]
        table = parts[0] if len(parts) == 1 else torch.cat(parts, 1)
        return table.reshape(-1, sites, self._channels)

    def _occupied(self, rows: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
        return values.flatten(0, 1)

    def samples(self, rows: np.ndarray) -> Iterator[tuple[Numbers, np.ndarray]]:
        tensor = torch.from_numpy(rows)
        for part, values in zip(self.inputs, self._raw(tensor), strict=True):
            if isinstance(part, Numbers):
                yield part, self._occupied(tensor, values).numpy()

    def take_sites(self) -> torch.Tensor:
        """For the latest batch: batch, site, feature."""
        kept, self._kept = self._kept, []
        return self._site_features(kept)

    def _site_features(self, kept: list[torch.Tensor]) -> torch.Tensor:
        return kept[0]


def _by_site(bounds: np.ndarray, channels: int, channels_first: bool) -> np.ndarray:
    return bounds.reshape(channels, -1).T if channels_first else bounds.reshape(-1, channels)


class Grid(_Encoder):
    """Convolutions that halve the sides until few cells are left, and back up as in a U-Net."""

    def __init__(self, group: Group, leaves: list[Leaf]) -> None:
        super().__init__(group, leaves)
        self.width, self.site_width, self._sides = _SUMMARY, _FINE, group["sides"]
        sides, widths = self._sides, [_FINE]
        self.down = nn.ModuleList([nn.Conv2d(self._channels, _FINE, 3, padding=1)])
        while max(sides) > _COARSEST_SIDE:
            self.down.append(nn.Conv2d(widths[-1], _COARSE, 3, stride=2, padding=1))
            sides, widths = tuple((side + 1) // 2 for side in sides), [*widths, _COARSE]
        self.summarise = nn.Linear(math.prod(sides) * widths[-1], _SUMMARY)
        steps = zip(widths, [_FINE, *widths], strict=False) if self._acted_on else ()
        self.up = nn.ModuleList(nn.Conv2d(own, finer, 3, padding=1) for own, finer in steps)

    def forward(self, rows: torch.Tensor, others: list[torch.Tensor]) -> torch.Tensor:
        # The channels stay last in memory, where the CPU's convolutions are fastest.
        planes = self._table(rows, self.sites).reshape(-1, *self._sides, self._channels)
        levels = [planes.permute(0, 3, 1, 2)]
        for convolve in self.down:
            levels.append(convolve(levels[-1]).relu_())
        if self._acted_on:
            self._kept = levels[1:]
        summary: torch.Tensor = self.summarise(levels[-1].permute(0, 2, 3, 1).flatten(1)).relu_()
        return summary

    def _site_features(self, kept: list[torch.Tensor]) -> torch.Tensor:
        planes = self.up[-1](kept[-1]).relu_()
        for convolve, level in zip(self.up[-2::-1], kept[-2::-1], strict=True):
            doubled = nn.functional.interpolate(planes, scale_factor=2.0)
            planes = convolve(level + doubled[:, :, : level.shape[2], : level.shape[3]]).relu_()
        cells: torch.Tensor = planes.permute(0, 2, 3, 1).reshape(-1, self.sites, _FINE)
        return cells


class Entities(_Encoder):
    """One small network for each entity, which also sees the observation's other numbers.

    The summary is the maximum and the mean over those present, and their count, so neither their
    order nor the padding can change it.
    """

    def __init__(self, group: Group, leaves: list[Leaf], others: int) -> None:
        super().__init__(group, leaves)
        assert group["flags"] is not None
        self.width, self.site_width = 2 * _ENTITY + 1, _ENTITY
        self._flags = leaves[group["flags"]].columns
        self.first = nn.Linear(self._channels, _ENTITY)
        self.context = nn.Linear(others, _ENTITY, bias=False) if others else None
        self.second = nn.Linear(_ENTITY, _ENTITY)

    def _occupied(self, rows: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
        return values[rows[:, self._flags] != 0]

    def forward(self, rows: torch.Tensor, others: list[torch.Tensor]) -> torch.Tensor:
        present, sites = rows[:, self._flags], self.sites
        if not self._acted_on and not torch.jit.is_tracing():  # type: ignore[attr-defined, no-untyped-call, unused-ignore]
            # Most of a Sequence's places are empty in the whole batch.
            sites = 1 + max(present.any(0).nonzero().flatten().tolist(), default=0)
        present = present[:, :sites, None]
        hidden = self.first(self._table(rows, sites))
        if self.context is not None:
            hidden = hidden + self.context(torch.cat(others, 1))[:, None]
        entities = self.second(hidden.relu_()).relu_() * present
        if self._acted_on:
            self._kept = [entities]
        count = present.sum(1)
        mean = entities.sum(1) / count.clamp(min=1)
        return torch.cat([entities.max(1).values, mean, torch.log(1 + count)], 1)
