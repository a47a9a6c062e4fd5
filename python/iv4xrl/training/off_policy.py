"""SAC's and DQN's turn: a few steps, and updates from all that are remembered."""

import math
from typing import Any

import numpy as np
import torch
from stable_baselines3 import DQN

from iv4xrl.training.agent import Agent
from iv4xrl.training.instances import Instances
from iv4xrl.training.replay import Replay
from iv4xrl.training.statistics import Standardising

_STEPS_IN_A_TURN = 64
_UPDATES_PER_STEP = 0.5
_FIRST_RANDOM_STEPS = 256
_LEAST_CHANCE = 0.05
_EXPLORING_SHARE, _MOST_EXPLORING_STEPS = 0.2, 20_000
"""DQN's chance of a random action falls over this share of the run, or over so many steps."""


class OffPolicy:
    def __init__(self, agent: Agent, instances: Instances, last_step: int) -> None:
        self._model: Any = agent.model
        self._instances, self._owed = instances, 0.0
        self._exploring_steps = min(_EXPLORING_SHARE * last_step, _MOST_EXPLORING_STEPS)
        self._statistics = Standardising(agent.model, self._model.gamma)
        assert agent.replay is not None
        self._replay: Replay = agent.replay
        self._replay.scaled, self._replay.device = self._statistics.scaled, self._model.device

    def update(self) -> None:
        model, instances = self._model, self._instances
        turn = [self._step() for _ in range(math.ceil(_STEPS_IN_A_TURN / instances.count))]
        self._statistics.see(*map(np.stack, zip(*turn, strict=True)))
        self._statistics.apply()
        if isinstance(model, DQN):
            model.q_net_target.load_state_dict(model.q_net.state_dict())

    def _train(self) -> None:
        """This runs while Java steps."""
        if self._replay.size() >= min(_FIRST_RANDOM_STEPS, self._replay.buffer_size):
            updates, self._owed = divmod(self._owed + _UPDATES_PER_STEP * self._instances.count, 1)
            if updates:
                self._model.train(gradient_steps=int(updates), batch_size=self._model.batch_size)
                self._model.policy.set_training_mode(False)

    def _step(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rows, starting, outputs = self._instances.rows, self._instances.starting, self._decide()
        step = self._instances.step(outputs, meanwhile=self._train)
        following, over = self._instances.rows.copy(), step.ended.copy()
        if step.cut_rows:
            following[step.cut], over[step.cut] = step.cut_rows, False
        self._replay.append(rows, following, outputs, step.rewards, over)
        return rows, step.rewards, starting

    @torch.no_grad()
    def _decide(self) -> np.ndarray:
        model, count = self._model, self._instances.count
        rows = torch.as_tensor(self._instances.rows, device=model.device)
        outputs: np.ndarray = model.policy(rows, deterministic=False).cpu().numpy()
        starting = model.num_timesteps < _FIRST_RANDOM_STEPS
        if not isinstance(model, DQN):
            return np.random.uniform(-1, 1, outputs.shape) if starting else outputs
        model.exploration_rate = max(_LEAST_CHANCE, 1 - model.num_timesteps / self._exploring_steps)
        model.logger.record("rollout/exploration_rate", model.exploration_rate)
        chance = np.random.random(count) < (1 if starting else model.exploration_rate)
        return np.where(chance, np.random.randint(self._model.action_space.n, size=count), outputs)
