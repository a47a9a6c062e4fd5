"""Learns to dispatch a help desk's tickets with MaskablePPO, and compares that with three rules."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize

import iv4xrl
from iv4xrl.sb3 import VecEnv

SOURCE = Path(__file__).with_name("HelpDeskEnv.java")

Policy = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From observations and masks to actions."""

RULES: dict[str, Policy] = {
    "first come, first served": lambda seen, masks: np.where(masks, seen[:, 3:6], -1).argmax(1),
    "longest queue first": lambda seen, masks: np.where(masks, seen[:, 0:3], -1).argmax(1),
    # The c-mu rule of queueing theory: the highest cost of waiting for each minute of work.
    "c-mu rule": lambda seen, masks: np.where(masks, [4 / 8, 1 / 12, 1 / 2], -1).argmax(1),
}


def train() -> Policy:
    envs = VecNormalize(VecEnv(iv4xrl.launch_vec(SOURCE, num_envs=16)))
    model = MaskablePPO(
        "MlpPolicy", envs, learning_rate=1e-3, n_steps=256, batch_size=512, n_epochs=5, seed=0
    )
    model.learn(120_000)
    envs.close()
    return lambda seen, masks: model.predict(
        envs.normalize_obs(seen), action_masks=masks, deterministic=True
    )[0]


def daily_costs(policy: Policy, days: int = 200) -> np.ndarray:
    """Every policy meets the same arrivals."""
    envs = iv4xrl.launch_vec(SOURCE, num_envs=days)
    observations, info = envs.reset(seed=1000)
    costs, open_ = np.zeros(days), np.ones(days, dtype=bool)
    while open_.any():
        actions = policy(observations, info["action_mask"].astype(bool))
        observations, rewards, _, closed, info = envs.step(actions)
        costs -= rewards * open_
        open_ &= ~closed
    envs.close()
    return costs


def main() -> dict[str, np.ndarray]:
    policies = RULES | {"MaskablePPO": train()}
    return {name: daily_costs(policy) for name, policy in policies.items()}


if __name__ == "__main__":
    for name, costs in main().items():
        print(f"{name:<26}{costs.mean():6.0f} ± {costs.std() / len(costs) ** 0.5:.0f} a day")
