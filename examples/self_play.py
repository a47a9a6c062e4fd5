"""MaskablePPO learns Connect Four by playing itself, and then meets a random player.

Needs the `train` and `multi` extras: `python examples/self_play.py [STEPS]`.
"""

import sys
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

import iv4xrl
from iv4xrl.multi import to_pettingzoo

Player = Callable[[dict[str, np.ndarray]], int]
RANDOM = np.random.default_rng(0)


class Seat(gym.Env[np.ndarray, int]):
    """One side of a two-player game, drawn anew for each game. `opponent` plays the other."""

    def __init__(self, game: Any, opponent: Player) -> None:
        self.game, self.opponent = game, opponent
        self.observation_space = game.observation_space("player_0")["observation"]
        self.action_space = game.action_space("player_0")

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, Any]:
        super().reset(seed=seed)
        self.game.reset(seed=seed)
        if self.np_random.integers(2):
            self.game.step(self.opponent(self.game.last()[0]))
        self.agent = self.game.agent_selection
        return self.game.observe(self.agent)["observation"], {}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, Any]:
        game, agent = self.game, self.agent
        game.step(action)
        if not game.terminations[agent]:
            game.step(self.opponent(game.last()[0]))
        board = game.observe(agent)["observation"]
        return board, game.rewards[agent], game.terminations[agent], False, {}

    def action_masks(self) -> np.ndarray:
        return np.asarray(self.game.observe(self.agent)["action_mask"], bool)


def random_move(view: dict[str, np.ndarray]) -> int:
    return int(RANDOM.choice(np.flatnonzero(view["action_mask"])))


def policy_move(model: MaskablePPO, view: dict[str, np.ndarray], noise: float) -> int:
    """A noise of 1 samples from the policy, and 0 takes its best move."""
    with torch.inference_mode():
        board = torch.from_numpy(view["observation"]).flatten().float()
        logits = model.policy.action_net(model.policy.mlp_extractor.forward_actor(board)).numpy()
    logits = logits + noise * RANDOM.gumbel(size=len(logits))
    return int(np.where(view["action_mask"], logits, -np.inf).argmax())


def win_rate(model: MaskablePPO, seat: Seat, games: int) -> float:
    wins = 0
    for number in range(games):
        seat.reset(seed=number)
        reward, over = 0.0, False
        while not over:
            move = policy_move(model, seat.game.observe(seat.agent), noise=0)
            _, reward, over, _, _ = seat.step(move)
        wins += reward > 0
    return wins / games


def main(steps: int = 150_000) -> None:
    torch.set_num_threads(1)
    with iv4xrl.Server("ConnectFour") as server:

        def against_itself() -> Seat:
            # Extra noise shows the learner positions that good play would never reach.
            return Seat(to_pettingzoo(server.connect()), lambda view: policy_move(model, view, 2))

        model = MaskablePPO(
            "MlpPolicy",
            DummyVecEnv([against_itself] * 16),
            learning_rate=1e-3,
            n_steps=128,
            batch_size=256,
            n_epochs=4,
            gamma=0.9,
            ent_coef=0.02,
            policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
            seed=0,
            device="cpu",
        )
        model.learn(steps)
        rate = win_rate(model, Seat(to_pettingzoo(server.connect()), random_move), games=1000)
    print(f"Wins against a random player, in 1,000 games from either side: {rate:.1%}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
