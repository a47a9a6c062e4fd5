"""One agent's share of a model from self-play, with that agent's own spaces."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

import torch

from iv4xrl.choices import DISCRETE, choices
from iv4xrl.multi import batches
from iv4xrl.policies import network
from iv4xrl.policies.pipelines import AgentPipeline, Pipeline
from iv4xrl.policies.stored import tensor_dtype
from iv4xrl.training.agent import Agent
from iv4xrl.training.leaves import Leaf
from iv4xrl.training.shared import SharedPolicy


def seat_pipelines(model: Agent, path: Path, name: str | None) -> dict[Path, Pipeline]:
    """By file, for the agent `name` or else for each. There are none but after self-play."""
    if not (shared := SharedPolicy.of(model)):
        return {}
    if name:
        return {path: SeatPipeline(shared, name)}
    return {
        path.with_stem(f"{path.stem}.{quote(each, safe='')}"): SeatPipeline(shared, each)
        for each in shared.roles.names
    }


class SeatPipeline(Pipeline):
    """`Roles.observe` and `Roles.enter`, in tensors."""

    def __init__(self, shared: SharedPolicy, name: str) -> None:
        roles, role = shared.roles, shared.roles.role(name)
        whole = AgentPipeline(shared.agent)
        observations = roles.observation_slots[role.observation]
        super().__init__(whole.policy, observations, roles.action_space[role.action])
        self._whole, self._role, self._number = whole, role, roles.names.index(name)
        self.needs_mask = role.masked
        discrete = all(isinstance(leaf.space, DISCRETE) for leaf in self.outputs)
        self.mask_size = _flags(self.outputs) if discrete else 0
        earlier = [leaf for leaf in whole.outputs if int(leaf.path[0]) < role.action]
        self._flags_before = _flags(earlier)

    def forward(self, *tensors: torch.Tensor) -> tuple[torch.Tensor, ...]:
        mask = None
        if self._whole.mask_size:
            after = self._whole.mask_size - self._flags_before - self.mask_size
            flags = torch.nn.functional.pad(
                tensors[-1].float(), (self._flags_before, after), value=1
            )
            mask = flags > 0
        return self.finish(network.decide(self.policy, self.observe(*tensors), mask, None)[0])

    def observe(self, *tensors: torch.Tensor) -> Any:
        own, count = iter(tensors), tensors[0].shape[0]
        return self._whole.observe(
            *(
                next(own)
                if leaf.path[:2] == ("observation", self._role.observation)
                else self._constant(leaf).expand(count, *leaf.space.shape)
                for leaf in self._whole.inputs
            )
        )

    def _constant(self, leaf: Leaf) -> torch.Tensor:
        if leaf.path == ("agent",):
            return torch.tensor(self._number)
        return torch.from_numpy(batches.filler(leaf.space).astype(tensor_dtype(leaf.space)))

    def finish(self, decided: torch.Tensor) -> tuple[torch.Tensor, ...]:
        pairs = zip(self._whole.outputs, self._whole.finish(decided), strict=True)
        return tuple(tensor for leaf, tensor in pairs if leaf.path[0] == self._role.action)


def _flags(leaves: list[Leaf]) -> int:
    """The length of their mask."""
    spaces = [leaf.space for leaf in leaves if isinstance(leaf.space, DISCRETE)]
    return sum(int(choices(space)[1].sum()) for space in spaces)
