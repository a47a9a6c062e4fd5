"""Stable-Baselines3's PPO as its manual begins: default settings, on one environment over JPype.

It gets MaskablePPO where there are masks, and one thread, which is quicker than PyTorch's default.
It is evaluated after every update, and the time of that does not count.
"""

import math
import sys
import time
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np

import iv4xrl
from benchmarks import peers
from benchmarks.tasks import Task
from iv4xrl.jvm.program import resolve

SEEDS = range(2_000_000, 2_000_016)


class Outcome(NamedTuple):
    """In seconds, until the target was reached or the run ended without."""

    whole: float
    learning: float
    """From the first step of training."""
    steps: int
    reached: bool


class OverJPype(gym.Env[np.ndarray, Any]):
    def __init__(self, task: Task, width: int, action_space: gym.Space[Any]) -> None:
        self.observation_space = gym.spaces.Box(-np.inf, np.inf, (width,), np.float32)
        self.action_space = action_space
        program = resolve(task.env, task.classpath)
        config = peers.jpype_class("java.util.HashMap", program.classpath)(dict(task.config))
        peer = peers.jpype_class("bench.TrainingPeer")
        self._peer = peer(task.java_class or program.environment, config, width)

    def reset(self, *, seed: int | None = None, **_: Any) -> tuple[np.ndarray, dict[str, Any]]:
        self._latest = self._peer.reset() if seed is None else self._peer.reset(seed)
        return np.array(self._latest.observation), {}

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        discrete = isinstance(self.action_space, gym.spaces.Discrete)
        self._latest = r = self._peer.choose(int(action)) if discrete else self._peer.steer(action)
        return np.array(r.observation), r.reward, r.terminated, r.truncated, {}

    def action_masks(self) -> np.ndarray:
        return np.array(self._latest.mask)


def train(task: Task, seed: int, cap: float, began: float) -> Outcome:
    """In a new process, which was started at `began`. It gives up after `cap` seconds."""
    assert "torch" not in sys.modules
    import torch
    from sb3_contrib import MaskablePPO
    from stable_baselines3 import PPO
    from stable_baselines3.common.logger import Logger

    torch.set_num_threads(1)
    paused = time.time()
    from iv4xrl.training.evaluation import evaluate
    from iv4xrl.training.observations import ObservationRows

    keywords = {"classpath": task.classpath, "config": task.config, "autoreset_mode": "SameStep"}
    with iv4xrl.launch_vec(task.env, len(SEEDS), **keywords) as judged:
        rows, space = ObservationRows(judged.single_observation_space), judged.single_action_space
        first, info = judged.reset(seed=0)
        masked = "action_mask" in info
        began += time.time() - paused

        env = OverJPype(task, math.prod(rows.space.shape), space)
        np.testing.assert_array_equal(env.reset(seed=0)[0], rows.encode(first, (len(SEEDS),))[0])
        model = (MaskablePPO if masked else PPO)("MlpPolicy", env, seed=seed, device="cpu")
        model.set_logger(Logger(None, []))

        def act(observations: Any, masks: Any) -> np.ndarray:
            seen = rows.encode(observations, (len(SEEDS),)).astype(np.float32)
            given = {"action_masks": masks} if masked else {}
            return model.predict(seen, deterministic=True, **given)[0]

        starting, learning, reached = time.time() - began, 0.0, False
        while not reached and starting + learning < cap:
            started = time.perf_counter()
            model.learn(1, reset_num_timesteps=False)
            learning += time.perf_counter() - started
            reached = evaluate(judged, lambda: act, SEEDS).mean_return >= task.target
    return Outcome(starting + learning, learning, model.num_timesteps, reached)
