"""What training asks of a vector environment. This needs no PyTorch."""

from typing import Any, Protocol

from gymnasium import spaces

from iv4xrl.proxies.shards import Batch


class Vector(Protocol):
    """A Java vector, or a stand-in for one that autoresets in the same step."""

    name: str
    num_envs: int
    single_observation_space: spaces.Space[Any]
    single_action_space: spaces.Space[Any]

    @property
    def max_episode_steps(self) -> int | None: ...

    def reset(self, *, seed: int | None = None) -> tuple[Any, dict[str, Any]]: ...

    def step(self, actions: Any) -> Batch: ...

    def close(self) -> None: ...
