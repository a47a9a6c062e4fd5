"""Stable-Baselines3 on 64 instances, of CartPole unless the case names a shape."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np

import iv4xrl
from benchmarks import contenders, loops, shapes
from benchmarks.groups.single import USUAL
from benchmarks.measure import OURS, Case, Loop

SIZE, ROLLOUT = 64, 32
DUMMY = "DummyVecEnv over Python's CartPole"
OVER_JPYPE = f"DummyVecEnv over {USUAL}"
SHAPES = ["a Dict of 50 keys", "info of 30 changing keys", "episodes of two steps", "masks in info"]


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
def shaped(label: str, jpype: bool) -> Iterator[Loop]:
    from stable_baselines3.common.vec_env import DummyVecEnv

    from iv4xrl.sb3 import VecEnv

    with shapes.open_ours(shapes.SHAPES[label].name, SIZE) as java:
        envs = DummyVecEnv([shapes.jpype_maker(label)] * SIZE) if jpype else VecEnv(java)
        envs.reset()
        yield loops.repeat(envs.step, shapes.samples(java.action_space))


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
        makers = {OURS: ours, DUMMY: dummy, OVER_JPYPE: jpype}
        return {name: partial(work, make, **settings) for name, make in makers.items()}

    yield Case("a step of the VecEnv", each(stepping), {DUMMY: 10})
    for label in SHAPES:
        both = {OURS: partial(shaped, label, False), OVER_JPYPE: partial(shaped, label, True)}
        yield Case(label, both, {OVER_JPYPE: 2})
    whole = f"whole PPO, {ROLLOUT * SIZE} steps"
    yield Case(f"{whole}, default updates", each(learning))
    yield Case(f"{whole}, 4 epochs of 4 minibatches", each(learning, n_epochs=4, batch_size=512))
