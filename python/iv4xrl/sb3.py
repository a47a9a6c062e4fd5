"""A vector environment as Stable-Baselines3 wants it, still with one crossing a batch."""

import time
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.error import DependencyNotInstalled
from gymnasium.vector import AutoresetMode

from iv4xrl.proxies.vector import VectorEnv

try:
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env import base_vec_env as base
except ModuleNotFoundError as error:
    raise DependencyNotInstalled(
        f"{error.name} is missing: install iv4xrl with its `train` extra"
    ) from error

__all__ = ["VecEnv"]

_TRUNCATED = "TimeLimit.truncated"


class VecEnv(base.VecEnv):
    """Stands in for a `DummyVecEnv` of `Monitor`s: `PPO("MlpPolicy", VecEnv(envs))`.

    It switches `envs` to same-step autoreset, and closes them on `close`.
    """

    def __init__(self, envs: gym.vector.VectorEnv[Any, Any, Any]) -> None:
        java = getattr(envs, "unwrapped", None)
        if not isinstance(java, VectorEnv):
            raise TypeError(
                f"VecEnv takes what gym.make_vec, launch_vec or connect_vec gives for a Java "
                f"environment, not {envs!r:.80}"
            )
        if not java.recipe.copy:
            raise ValueError("Stable-Baselines3 keeps each observation, so it needs copy=True")
        if envs is not java and java.autoreset_mode != AutoresetMode.SAME_STEP:
            # Wrappers read the mode once, when they are made.
            raise ValueError(
                f"{envs} was wrapped in the mode {java.autoreset_mode.value}; "
                f"make it with autoreset_mode='SameStep'"
            )
        java.autoreset_mode = AutoresetMode.SAME_STEP
        self._envs = envs
        self._java = java
        self.num_envs = envs.num_envs
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)
        self.metadata["render_fps"] = java.metadata["render_fps"]
        self._started = time.monotonic()
        self._returns = np.zeros(self.num_envs)
        self._steps = 0
        self._first_steps = [0] * self.num_envs

    def reset(self) -> Any:
        seeds: Any = self._seeds
        options = self._options
        alike = all(each is options[0] for each in options)
        observations, info = self._envs.reset(seed=seeds, options=options[0] if alike else None)
        self.reset_infos = _split(info, self.num_envs)
        for index, own in enumerate(options):
            # Gymnasium has one set of options for a reset, so these take a reset each.
            if own and not alike:
                only = {**own, "reset_mask": np.arange(self.num_envs) == index}
                observations, info = self._envs.reset(seed=seeds, options=only)
                self.reset_infos[index] = _split(info, self.num_envs)[index]
        self._reset_seeds()
        self._reset_options()
        self._returns[:] = 0
        self._first_steps = [self._steps] * self.num_envs
        return observations

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> base.VecEnvStepReturn:
        observations, rewards, terminated, truncated, info = self._envs.step(self._actions)
        self._steps += 1
        self._returns += rewards
        dones = terminated | truncated
        last_observations = info.pop("final_obs", None)
        last_info = info.pop("final_info", None)
        infos = _split(info, self.num_envs)
        last_infos = _split(last_info, self.num_envs) if last_info else None
        for index in dones.nonzero()[0].tolist():
            self.reset_infos[index] = infos[index]
            infos[index] = {
                **(last_infos[index] if last_infos else {}),
                _TRUNCATED: not terminated[index],
                "terminal_observation": last_observations[index],
                "episode": self._end_episode(index),
            }
        for each in infos:
            each.setdefault(_TRUNCATED, False)
        return observations, rewards.astype(np.float32), dones, infos

    def _end_episode(self, index: int) -> dict[str, float]:
        episode = {
            "r": self._returns.item(index),
            "l": self._steps - self._first_steps[index],
            "t": time.monotonic() - self._started,
        }
        self._returns[index] = 0
        self._first_steps[index] = self._steps
        return episode

    def env_method(
        self, method_name: str, *arguments: Any, indices: base.VecEnvIndices = None, **named: Any
    ) -> list[Any]:
        """Calls an `@Exposed` Java method, or `action_masks`, `render` or `state`."""
        if named:
            raise TypeError(f"Java takes arguments by position, not by name: {list(named)}")
        ids = list(self._get_indices(indices))
        if method_name == "render" and self.render_mode == "human":
            return [self._java.render()] * len(ids)
        return list(self._java.call(method_name, *arguments, ids=ids))

    def get_attr(self, attr_name: str, indices: base.VecEnvIndices = None) -> list[Any]:
        if attr_name in ("observation_space", "action_space"):
            value = getattr(self, attr_name)
        else:
            value = getattr(self._java, attr_name)
        return [value for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: base.VecEnvIndices = None) -> None:
        raise AttributeError(
            f"cannot set {attr_name!r} on a Java environment; "
            f"mark a setter @Exposed and call it with env_method"
        )

    def env_is_wrapped(self, wrapper_class: type, indices: base.VecEnvIndices = None) -> list[bool]:
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def get_images(self) -> Sequence[Any]:
        return self._envs.render() or ()

    def close(self) -> None:
        self._envs.close()


def _split(info: dict[str, Any], size: int) -> list[dict[str, Any]]:
    """Gymnasium's columns and masks as a dict for each instance."""
    rows: list[dict[str, Any]] = [{} for _ in range(size)]
    for key, column in info.items():
        mask = info.get(f"_{key}")
        if mask is None and str(key).startswith("_"):
            continue
        if isinstance(column, dict):
            values = _split(column, size)
        else:
            values = column.tolist() if column.ndim == 1 else column
        for index in range(size) if mask is None else mask.nonzero()[0].tolist():
            rows[index][key] = values[index]
    return rows
