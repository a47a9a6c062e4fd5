"""Teaches a dyn4j drone to hover at a beacon, with Stable-Baselines3's PPO."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from stable_baselines3 import PPO

import iv4xrl
from iv4xrl.sb3 import VecEnv

PROJECT = Path(__file__).parent


def train() -> PPO:
    envs = VecEnv(iv4xrl.launch_vec(PROJECT, num_envs=16))
    model = PPO("MultiInputPolicy", envs, n_steps=128, batch_size=256, gamma=0.95, seed=0)
    model.learn(60_000)
    envs.close()
    return model


def mean_return(policy: Callable[[Any], Any], episodes: int = 100) -> float:
    """Over the same scenes for every policy."""
    envs = iv4xrl.launch_vec(PROJECT, num_envs=episodes)
    observations, _ = envs.reset(seed=1000)
    total, over = 0.0, np.zeros(episodes, dtype=bool)
    while not over.all():
        observations, rewards, _, over, _ = envs.step(policy(observations))
        total += rewards.mean()
    envs.close()
    return total


def main() -> dict[str, float]:
    model, random = train(), np.random.default_rng(0)
    return {
        "random": mean_return(lambda seen: random.uniform(-1, 1, (len(seen["beacon"]), 2))),
        "PPO": mean_return(lambda seen: model.predict(seen, deterministic=True)[0]),
    }


if __name__ == "__main__":
    for name, score in main().items():
        print(f"{name:<8}{score:6.1f} of 150")
