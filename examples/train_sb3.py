"""Stable-Baselines3's PPO solves Java's CartPole, and GridWorld with its Dict observations."""

import gymnasium as gym
import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.utils import LinearSchedule

import iv4xrl.sb3


def solve(id: str, policy: str, steps: int, max_episode_steps: int) -> float:
    """Trains, and returns the mean return of 64 further episodes."""
    envs = iv4xrl.sb3.VecEnv(gym.make_vec(id, num_envs=16, max_episode_steps=max_episode_steps))
    rate = LinearSchedule(2e-3, 0, 1)
    model = PPO(policy, envs, rate, n_steps=64, batch_size=256, gamma=0.98, seed=0, device="cpu")
    model.learn(steps)
    returns, _ = evaluate_policy(model, envs, 64, return_episode_rewards=True)
    envs.close()
    return float(np.mean(returns))


if __name__ == "__main__":
    print("CartPole:", solve("iv4xrl/CartPole-v1", "MlpPolicy", 80_000, 500))
    # The farthest target is 8 steps away.
    print("GridWorld:", solve("iv4xrl/GridWorld-v0", "MultiInputPolicy", 60_000, 12))
