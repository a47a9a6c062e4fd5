"""All that lies between an environment's observation and its action, as one torch module."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.vec_env import VecNormalize

from iv4xrl.policies import network
from iv4xrl.policies.preprocessing import Entry
from iv4xrl.policies.stored import tensor_dtype
from iv4xrl.training.agent import Agent
from iv4xrl.training.leaves import Leaf, leaves


class Pipeline(torch.nn.Module):
    """From a batch of each observation leaf, any mask and any memory, to one of each action leaf.

    The next memory follows those.
    """

    def __init__(
        self,
        policy: BasePolicy,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
    ) -> None:
        super().__init__()
        self.policy = policy
        self.observation_space, self.action_space = observation_space, action_space
        self.inputs = leaves(observation_space, "observation")
        self.outputs = leaves(action_space, "action")
        self.mask_size, self.needs_mask = network.mask_size(policy), network.takes_masks(policy)
        self.memory_size = network.memory_size(policy)

    def forward(self, *tensors: torch.Tensor) -> tuple[torch.Tensor, ...]:
        mask = tensors[-2 if self.memory_size else -1] if self.mask_size else None
        memory = tensors[-1] if self.memory_size else None
        decided, memory = network.decide(self.policy, self.observe(*tensors), mask, memory)
        return self.finish(decided) + (() if memory is None else (memory,))

    def observe(self, *tensors: torch.Tensor) -> Any:
        """What the network takes."""
        return self._observation(list(map(_numbers, self.inputs, tensors)))

    def finish(self, decided: torch.Tensor) -> tuple[torch.Tensor, ...]:
        rows = self._action_rows(decided)
        if len(self.outputs) == 1:
            return (_tensor(self.outputs[0], rows),)
        return tuple(_tensor(leaf, rows[:, leaf.columns]) for leaf in self.outputs)

    def _observation(self, batches: list[torch.Tensor]) -> Any:
        raise NotImplementedError

    def _action_rows(self, decided: torch.Tensor) -> torch.Tensor:
        return decided


def _numbers(leaf: Leaf, batch: torch.Tensor) -> torch.Tensor:
    if leaf.space.dtype.kind != "u" or batch.dtype == torch.uint8:
        return batch
    wide = batch.double()
    wrap = torch.tensor(2.0 ** (8 * leaf.space.dtype.itemsize), dtype=torch.float64)
    return torch.where(wide < 0, wide + wrap, wide)


def _tensor(leaf: Leaf, rows: torch.Tensor) -> torch.Tensor:
    if rows.is_floating_point() and leaf.space.dtype.kind != "f":
        rows = rows.round().long()
    dtype = getattr(torch, tensor_dtype(leaf.space).name)
    return rows.to(dtype).reshape(-1, *leaf.space.shape)


class PlainPipeline(Pipeline):
    """For a model that was trained with Stable-Baselines3's own wrappers."""

    def __init__(
        self, policy: BasePolicy, normalizer: VecNormalize | None, channels_first: bool
    ) -> None:
        seen = policy.observation_space
        parts: dict[Any, Any] = seen.spaces if isinstance(seen, spaces.Dict) else {None: seen}
        entries = {key: Entry(part, key, normalizer, channels_first) for key, part in parts.items()}
        before = [(key, entry.space) for key, entry in entries.items()]
        space = entries[None].space if None in entries else spaces.Dict(before)
        super().__init__(policy, space, policy.action_space)
        self._entries = entries

    def _observation(self, batches: list[torch.Tensor]) -> Any:
        pairs = zip(self._entries.items(), batches, strict=True)
        prepared = {key: entry.prepare(batch) for (key, entry), batch in pairs}
        return prepared.get(None, prepared)


class AgentPipeline(Pipeline):
    """For what `iv4xrl train` saves: `ObservationRows` and `ActionRows`, in tensors."""

    def __init__(self, agent: Agent) -> None:
        super().__init__(agent.model.policy, agent.observation_space, agent.action_space)
        self._actions = agent.actions

    def _observation(self, batches: list[torch.Tensor]) -> Any:
        pairs = zip(self.inputs, batches, strict=True)
        rows = [batch.float().reshape(-1, leaf.size) for leaf, batch in pairs if leaf.size]
        return torch.cat(rows, 1)

    def _action_rows(self, decided: torch.Tensor) -> torch.Tensor:
        offset, scale = self._actions.offset, self._actions.scale
        if not decided.is_floating_point():
            return decided + torch.tensor(offset.astype(np.int64)) if offset.any() else decided
        return torch.tensor(offset) + torch.tensor(scale) * decided.double()
