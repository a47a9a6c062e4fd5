"""Raw columns as a network's inputs: standard scores, and one-hot."""

import numpy as np
import torch

from iv4xrl.training.leaves import Leaf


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
