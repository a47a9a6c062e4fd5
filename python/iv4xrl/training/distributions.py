"""The chances of one stretch of an action, for a batch, with no loop over its elements."""

import functools
import math
from typing import Protocol

import numpy as np
import torch

_FORBIDDEN = -1e9
"""A score whose chance is 0, and whose product with that chance is not NaN."""


class Chances(Protocol):
    def sample(self) -> torch.Tensor: ...

    def mode(self) -> torch.Tensor: ...

    def log_prob(self, values: torch.Tensor) -> torch.Tensor: ...

    def entropy(self) -> torch.Tensor: ...


class Normals:
    def __init__(self, means: torch.Tensor, log_deviations: torch.Tensor) -> None:
        self._means, self._logs = means, log_deviations.expand_as(means)

    def sample(self) -> torch.Tensor:
        return self._means + self._logs.exp() * torch.randn_like(self._means)

    def mode(self) -> torch.Tensor:
        return self._means

    def log_prob(self, values: torch.Tensor) -> torch.Tensor:
        scores = (values - self._means) / self._logs.exp()
        return -(scores.square() / 2 + self._logs + math.log(2 * math.pi) / 2).sum(1)

    def entropy(self) -> torch.Tensor:
        return (self._logs + math.log(2 * math.pi * math.e) / 2).sum(1)


class Counts:
    """Sorts elements by how many values they have, so that all of one count are one tensor."""

    def __init__(self, counts: list[int]) -> None:
        self.flags = sum(counts)
        starts = np.cumsum(counts) - counts
        self.elements = [np.flatnonzero(np.equal(counts, count)) for count in sorted(set(counts))]
        self.columns = [
            starts[each] + np.arange(counts[each[0]])[:, None] for each in self.elements
        ]
        self.order = np.argsort(np.concatenate(self.elements))


class Categoricals:
    """An element whose mask allows nothing takes its first value, for certain.

    Its tensors are value, element, row. PyTorch is slow along a short last axis.
    """

    def __init__(self, counts: Counts, scores: torch.Tensor, masks: torch.Tensor | None) -> None:
        self._counts = counts
        self._scores: list[torch.Tensor] = []
        for columns in counts.columns:
            own = _take(scores, columns)
            if masks is not None:
                allowed = _take(masks, columns)
                idle = allowed.float().sum(0, keepdim=True) == 0
                own = torch.where(torch.cat([allowed[:1] | idle, allowed[1:]]), own, _FORBIDDEN)
            self._scores.append(own)

    @functools.cached_property
    def _logs(self) -> list[torch.Tensor]:
        return [scores.log_softmax(0) for scores in self._scores]

    def sample(self) -> torch.Tensor:
        """By the Gumbel-max trick."""
        evens = (torch.rand_like(logs).clamp_(min=1e-20) for logs in self._logs)
        pairs = zip(self._logs, evens, strict=True)
        return self._best([logs - even.log_().neg_().log_() for logs, even in pairs])

    def mode(self) -> torch.Tensor:
        return self._best(self._scores)

    def _best(self, scores: list[torch.Tensor]) -> torch.Tensor:
        best = torch.cat([each.max(0).indices for each in scores])
        return _take(best.T, self._counts.order).T

    def log_prob(self, values: torch.Tensor) -> torch.Tensor:
        pairs = zip(self._logs, self._counts.elements, strict=True)
        logs = [each.gather(0, _take(values, elements[None]).long()) for each, elements in pairs]
        return torch.cat(logs, 1).sum((0, 1))

    def entropy(self) -> torch.Tensor:
        return -torch.stack([(logs.exp() * logs).sum((0, 1)) for logs in self._logs]).sum(0)


def _take(rows: torch.Tensor, columns: np.ndarray) -> torch.Tensor:
    """These columns, in their array's shape, with the rows as the last axis."""
    index = torch.tensor(columns.ravel(), device=rows.device)
    return rows.T.index_select(0, index).reshape(*columns.shape, rows.shape[0])


class AtSites:
    """Chances for a row at each site, or at the `busy` ones. The others take their first values."""

    def __init__(self, rows: Chances, batch: int, sites: int, busy: torch.Tensor | None) -> None:
        self._rows, self._batch, self._sites, self._busy = rows, batch, sites, busy

    def _joined(self, rows: torch.Tensor) -> torch.Tensor:
        if self._busy is not None:
            every = rows.new_zeros(self._batch * self._sites, rows.shape[1])
            rows = every.index_copy(0, self._busy, rows)
        return rows.reshape(self._batch, -1)

    def sample(self) -> torch.Tensor:
        return self._joined(self._rows.sample())

    def mode(self) -> torch.Tensor:
        return self._joined(self._rows.mode())

    def log_prob(self, values: torch.Tensor) -> torch.Tensor:
        rows = values.reshape(self._batch * self._sites, -1)
        own = rows if self._busy is None else rows[self._busy]
        return self._joined(self._rows.log_prob(own)[:, None]).sum(1)

    def entropy(self) -> torch.Tensor:
        return self._joined(self._rows.entropy()[:, None]).sum(1)
