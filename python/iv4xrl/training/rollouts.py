"""PPO's turn: a rollout, and the update from it."""

from typing import Any

import numpy as np
import torch
from sb3_contrib.common.recurrent.type_aliases import RNNStates

from iv4xrl.training.agent import Agent
from iv4xrl.training.instances import Instances
from iv4xrl.training.statistics import Standardising


class Rollouts:
    """For PPO and MaskablePPO."""

    def __init__(self, agent: Agent, instances: Instances) -> None:
        self._model: Any = agent.model
        self._instances = instances
        self._statistics = Standardising(agent.model, self._model.gamma)
        self._model.rollout_buffer = type(self._model.rollout_buffer)(
            self._model.n_steps,
            self._model.observation_space,
            self._model.action_space,
            device=self._model.device,
            gamma=self._model.gamma,
            gae_lambda=self._model.gae_lambda,
            n_envs=instances.count,
            **self._buffer_keywords(),
        )

    def update(self) -> None:
        untrained = not self._model.num_timesteps
        self._model.policy.set_training_mode(False)
        with torch.no_grad():
            self._statistics.apply()
            self._collect()
            if untrained:
                # Its outputs hardly depend on its inputs yet, and it must not learn on raw ones.
                self._statistics.apply()
        self._model.train()

    def _collect(self) -> None:
        instances, buffer = self._instances, self._model.rollout_buffer
        buffer.reset()
        forgone = np.zeros_like(buffer.rewards)
        for index in range(buffer.buffer_size):
            rows, starting = instances.rows, instances.starting
            actions, values, log_probabilities, extras = self._decide()
            outputs = actions.cpu().numpy()
            step = instances.step(outputs)
            buffer.add(rows, outputs, step.rewards, starting, values, log_probabilities, **extras)
            if step.cut_rows:
                worth = self._values(np.stack(step.cut_rows), step.cut, np.zeros(len(step.cut)))
                forgone[index, step.cut] = worth.cpu().numpy().ravel()
        self._statistics.see(buffer.observations, buffer.rewards, buffer.episode_starts > 0)
        buffer.rewards = self._statistics.scaled(buffer.rewards) + buffer.gamma * forgone
        last = self._values(instances.rows, np.arange(instances.count), instances.starting)
        buffer.compute_returns_and_advantage(last, instances.starting)

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.as_tensor(array, device=self._model.device)

    def _buffer_keywords(self) -> dict[str, Any]:
        return {}

    def _decide(self) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor, dict[str, Any]]:
        """The actions, values and log-probabilities, and what else the buffer keeps."""
        masks = self._instances.masks
        extras = {} if masks is None else {"action_masks": masks}
        rows = self._tensor(self._instances.rows)
        actions, values, log_probabilities = self._model.policy(rows, **extras)
        return actions, values, log_probabilities, extras

    def _values(self, rows: np.ndarray, ids: np.ndarray, starting: np.ndarray) -> torch.Tensor:
        """Of the rows that come next for the instances `ids`."""
        values: torch.Tensor = self._model.policy.predict_values(self._tensor(rows))
        return values


class RememberingRollouts(Rollouts):
    """For RecurrentPPO."""

    def __init__(self, agent: Agent, instances: Instances) -> None:
        layers, _, width = agent.model.policy.lstm_hidden_state_shape
        self._shape = layers, instances.count, width
        super().__init__(agent, instances)
        blank = (torch.zeros(self._shape, device=self._model.device),) * 2
        self._states = RNNStates(blank, blank)

    def _buffer_keywords(self) -> dict[str, Any]:
        return {"hidden_state_shape": (self._model.n_steps, *self._shape)}

    def _decide(self) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor, dict[str, Any]]:
        rows, starting = self._tensor(self._instances.rows), self._tensor(self._instances.starting)
        before = self._states
        actions, values, log_probabilities, self._states = self._model.policy(
            rows, before, starting.float()
        )
        return actions, values, log_probabilities, {"lstm_states": before}

    def _values(self, rows: np.ndarray, ids: np.ndarray, starting: np.ndarray) -> torch.Tensor:
        states = tuple(each[:, ids].contiguous() for each in self._states.vf)
        values: torch.Tensor = self._model.policy.predict_values(
            self._tensor(rows), states, self._tensor(starting).float()
        )
        return values
