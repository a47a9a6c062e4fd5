"""A meta-RL loop across a vector of KrazyWorlds: several episodes on one task, then a new task.

The agent adapts within a trial by remembering what it has tried. A recurrent policy would take
its place, with its hidden state kept between episodes and cleared between trials.
"""

import gymnasium as gym
import numpy as np

import iv4xrl  # noqa: F401  (registers the environments)

NUM_ENVS, TRIALS, EPISODES = 64, 4, 6
CELLS, ACTIONS, AGENT = 100, 4, 3
NEW_TASK = {"reset_board": True, "reset_dynamics": True}
Envs = gym.vector.VectorEnv[np.ndarray, np.ndarray, np.ndarray]


class Explorer:
    """Prefers what has paid, then what it has tried least, and avoids what has killed it."""

    def __init__(self, random: np.random.Generator) -> None:
        self.appeal = random.random((NUM_ENVS, CELLS, ACTIONS))

    def act(self, cells: np.ndarray) -> np.ndarray:
        return np.asarray(self.appeal[np.arange(NUM_ENVS), cells].argmax(axis=1))

    def learn(self, cells: np.ndarray, actions: np.ndarray, change: np.ndarray) -> None:
        self.appeal[np.arange(NUM_ENVS), cells, actions] += change


def episode(envs: Envs, agent: Explorer, boards: np.ndarray) -> np.ndarray:
    """One episode of each instance. Those that end early play on, unheeded, until all have."""
    returns, playing = np.zeros(NUM_ENVS), np.ones(NUM_ENVS, bool)
    while playing.any():
        cells = (boards == AGENT).argmax(axis=1)
        actions = agent.act(cells)
        boards, rewards, ended, _, info = envs.step(actions)
        killed = ended & (info["energy"] >= 1) & (info["goals_left"] > 0)
        agent.learn(cells, actions, playing * (2 * rewards - 1 - 1000 * killed))
        returns += playing * rewards
        playing &= ~ended
    return returns


def main() -> None:
    envs = gym.make_vec("iv4xrl/KrazyWorld-v0", NUM_ENVS, image_obs=False)
    envs.reset(seed=0)
    random = np.random.default_rng(0)
    returns = np.zeros((TRIALS, EPISODES))
    for trial in range(TRIALS):
        agent = Explorer(random)
        for number in range(EPISODES):
            # A reset without options plays each instance's task again.
            boards, _ = envs.reset(options=NEW_TASK if number == 0 else None)
            returns[trial, number] = episode(envs, agent, boards).mean()
    envs.close()
    for number, goals in enumerate(returns.mean(axis=0), 1):
        print(f"episode {number} of a task: {goals:.2f} goals")


if __name__ == "__main__":
    main()
