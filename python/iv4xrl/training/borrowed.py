"""The first instances of a vector as a vector of their own. The others keep their episodes."""

from typing import Any

import numpy as np
from gymnasium import spaces

from iv4xrl.proxies.shards import Batch
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.wire.masks import KEY


class Borrowed:
    def __init__(self, envs: VectorEnv, count: int) -> None:
        self._envs, self._ids = envs, np.arange(count)
        self.name, self.num_envs = envs.name, count
        self.max_episode_steps = envs.max_episode_steps
        self.single_observation_space = envs.single_observation_space
        self.single_action_space = envs.single_action_space

    def reset(self, *, seed: int | None = None) -> tuple[Any, dict[str, Any]]:
        """The info holds only the masks."""
        own = np.arange(self._envs.num_envs) < self.num_envs
        observations, info = self._envs.reset(seed=seed, options={"reset_mask": own})
        masks = {KEY: info[KEY][: self.num_envs]} if KEY in info else {}
        return _first(self.single_observation_space, observations, self.num_envs), masks

    def step(self, actions: Any) -> Batch:
        self._envs.send(actions, self._ids)
        return self._envs.recv()[:-1]

    def close(self) -> None:
        """The instances stay their owner's."""


def _first(space: spaces.Space[Any], batch: Any, count: int) -> Any:
    if isinstance(space, spaces.Dict):
        return {key: _first(part, batch[key], count) for key, part in space.spaces.items()}
    if isinstance(space, spaces.Tuple):
        return tuple(_first(*pair, count) for pair in zip(space.spaces, batch, strict=True))
    return batch[:count]
