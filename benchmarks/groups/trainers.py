"""Stable-Baselines3 on 64 CartPoles."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np

import iv4xrl
from benchmarks import contenders, loops
from benchmarks.groups.single import USUAL
from benchmarks.measure import OURS, Case, Loop

SIZE, ROLLOUT = 64, 32
DUMMY = "DummyVecEnv over Python's CartPole"


def ours() -> Any:
    from iv4xrl.sb3 import VecEnv

    return VecEnv(iv4xrl.launch_vec("CartPole", SIZE))


def dummy() -> Any:
    """Bare: with none of Gymnasium's checks, and no episode statistics, which ours keeps."""
    from stable_baselines3.common.vec_env import DummyVecEnv

    return DummyVecEnv(
        [lambda: gym.wrappers.TimeLimit(gym.make("CartPole-v1").unwrapped, 500)] * SIZE
    )


class JPypeCartPole(gym.Env[np.ndarray, int]):
    def __init__(self) -> None:
        model = gym.make("CartPole-v1")
        self.observation_space, self.action_space = model.observation_space, model.action_space
        self._peer = contenders.jpype_peer(contenders.CARTPOLE)

    def reset(self, **_: Any) -> tuple[np.ndarray, dict[str, Any]]:
        return np.array(self._peer.reset().floats), {}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        r = self._peer.step(int(action))
        return np.array(r.floats), r.reward, r.terminated, r.truncated, {}


def jpype() -> Any:
    from stable_baselines3.common.vec_env import DummyVecEnv

    return DummyVecEnv([JPypeCartPole] * SIZE)


@contextlib.contextmanager
def stepping(make: Callable[[], Any]) -> Iterator[Loop]:
    with contextlib.closing(make()) as envs:
        envs.seed(0)
        envs.reset()
        yield loops.repeat(envs.step, loops.random_actions(2, SIZE))


@contextlib.contextmanager
def learning(make: Callable[[], Any], **settings: Any) -> Iterator[Loop]:
    """Rollouts with their updates, on one PyTorch thread."""
    import torch
    from stable_baselines3 import PPO
    from stable_baselines3.common.logger import Logger

    torch.set_num_threads(1)
    with contextlib.closing(make()) as envs:
        model = PPO("MlpPolicy", envs, n_steps=ROLLOUT, seed=0, device="cpu", **settings)
        model.set_logger(Logger(None, []))

        def loop(calls: int) -> None:
            model.learn(calls * ROLLOUT * SIZE, reset_num_timesteps=False)

        yield loop


def cases() -> Iterator[Case]:
    def each(work: Any, **settings: Any) -> dict[str, Any]:
        makers = {OURS: ours, DUMMY: dummy, f"DummyVecEnv over {USUAL}": jpype}
        return {name: partial(work, make, **settings) for name, make in makers.items()}

    yield Case("a step of the VecEnv", each(stepping), {DUMMY: 10})
    whole = f"whole PPO, {ROLLOUT * SIZE} steps"
    yield Case(f"{whole}, default updates", each(learning))
    yield Case(f"{whole}, 4 epochs of 4 minibatches", each(learning, n_epochs=4, batch_size=512))
