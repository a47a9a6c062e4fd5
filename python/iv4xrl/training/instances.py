"""A vector environment in the network's terms, with no Python work for each instance."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode

from iv4xrl.errors import BridgeError
from iv4xrl.proxies.shards import Batch
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.training.agent import Agent
from iv4xrl.training.vectors import Vector
from iv4xrl.wire.masks import KEY

_LARGEST = float(np.finfo(np.float32).max)


class Step(NamedTuple):
    """Of all instances. Those whose episodes ended have begun new ones."""

    rewards: np.ndarray
    ended: np.ndarray
    """A flag for each instance."""
    returns: np.ndarray
    lengths: np.ndarray
    """These two are of the episodes that ended."""
    cut: np.ndarray
    """The ids of the instances whose episodes were truncated, and so had more to earn."""
    cut_rows: list[np.ndarray]
    """Their last observations."""
    info: dict[str, Any]


Watcher = Callable[[int, Step], None]
"""Takes the agent's count of steps, and the latest step."""


class Instances:
    rows: np.ndarray
    """The current observations. Each step makes a new array."""
    masks: np.ndarray | None
    starting: np.ndarray
    """Which of the rows are the first of an episode."""

    def __init__(self, envs: Vector, agent: Agent, watchers: Sequence[Watcher] = ()) -> None:
        if isinstance(envs, VectorEnv):
            envs.autoreset_mode = AutoresetMode.SAME_STEP
        self._envs, self._agent, self._watchers = envs, agent, watchers
        self.count = envs.num_envs
        self._returns, self._lengths = np.zeros(self.count), np.zeros(self.count, int)

    def reset(self, seed: int | None, count: int | None = None) -> None:
        """With a count, only the first so many of a Java vector."""
        if count is None or count == self.count:
            self._see(*self._envs.reset(seed=seed))
            self.starting = chosen = np.ones(self.count, bool)
        else:
            assert isinstance(self._envs, VectorEnv)
            chosen = np.arange(self.count) < count
            observations, info = self._envs.reset(seed=seed, options={"reset_mask": chosen})
            if self.masks is not None and KEY in info:
                info = {KEY: np.where(chosen[:, None], info[KEY], self.masks)}
            self._see(observations, info)
            self.starting = self.starting | chosen
        self._returns[chosen] = self._lengths[chosen] = 0

    def step(self, outputs: np.ndarray, meanwhile: Callable[[], object] | None = None) -> Step:
        """Takes the network's outputs, and adds to the agent's count of steps."""
        space, model = self._agent.actions.space, self._agent.model
        if isinstance(space, spaces.Box):
            outputs = outputs.clip(space.low, space.high)
        actions = self._agent.actions.decode(outputs, (self.count,))
        observations, rewards, terminated, truncated, info = self._exchange(actions, meanwhile)
        if not (fit := np.abs(rewards) <= _LARGEST).all():
            raise BridgeError(
                f"a reward is {rewards[~fit][0]}; training needs ones that are finite as float32"
            )
        self._see(observations, info)
        self.starting = ended = terminated | truncated
        self._returns += rewards
        self._lengths += 1
        cut = np.flatnonzero(truncated & ~terminated)
        last = [self._agent.observations.encode(info["final_obs"][index]) for index in cut]
        step = Step(rewards, ended, self._returns[ended], self._lengths[ended], cut, last, info)
        self._returns[ended] = self._lengths[ended] = 0
        model.num_timesteps += self.count
        for watcher in self._watchers:
            watcher(model.num_timesteps, step)
        return step

    def _exchange(self, actions: Any, meanwhile: Callable[[], object] | None) -> Batch:
        envs = self._envs
        if meanwhile is None:
            return envs.step(actions)
        if not (isinstance(envs, VectorEnv) and envs.can_send):
            meanwhile()
            return envs.step(actions)
        envs.send(actions)
        meanwhile()
        return envs.recv()[:-1]

    def _see(self, observations: Any, info: dict[str, Any]) -> None:
        self.rows = self._agent.observations.encode(observations, (self.count,))
        self.masks = info.get(KEY) if self._agent.masked else None
        if self._agent.masked and not np.all(info.get(f"_{KEY}", self.masks is not None)):
            raise BridgeError(
                f"{self._envs.name} gave an action mask at its first reset, and now gives none; "
                "to allow every action, return a mask that is all true"
            )
