"""A trained policy that takes and gives the environment's own values, and its file."""

import os
import warnings
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, SAC

from iv4xrl import files
from iv4xrl.errors import BridgeError
from iv4xrl.training.actions import ActionRows
from iv4xrl.training.evaluation import Policy
from iv4xrl.training.observations import ObservationRows
from iv4xrl.training.replay import Replay
from iv4xrl.training.vectors import Vector
from iv4xrl.training.zips import ModelZip

SPACES = "iv4xrl_spaces"
_UNUSED = ("train_freq", "replay_buffer_class", "_last_lstm_states")
"""Attributes for Stable-Baselines3's own loops, whose pickles would name further classes."""


class Agent:
    """Its file is Stable-Baselines3's zip, with the environment's spaces as one more attribute."""

    def __init__(
        self,
        model: Any,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
    ) -> None:
        self.model = model
        """A PPO, MaskablePPO, RecurrentPPO, SAC or DQN."""
        self.observation_space, self.action_space = observation_space, action_space
        self.observations = ObservationRows(observation_space)
        self.actions = ActionRows(action_space)
        self.envs: Vector | None = None
        """What it learns on."""

    @property
    def algorithm(self) -> str:
        return type(self.model).__name__.lower() if isinstance(self.model, SAC | DQN) else "ppo"

    @property
    def steps(self) -> int:
        """How many it has taken in training, over all instances."""
        return int(self.model.num_timesteps)

    @property
    def has_memory(self) -> bool:
        return isinstance(self.model, RecurrentPPO)

    @property
    def replay(self) -> Replay | None:
        """The steps that SAC and DQN learn from again. The model's file does not hold them."""
        if self.algorithm == "ppo":
            return None
        if not isinstance(self.model.replay_buffer, Replay):
            self.model.replay_buffer = Replay(self.model)
        replay: Replay = self.model.replay_buffer
        return replay

    @property
    def masked(self) -> bool:
        return isinstance(self.model, MaskablePPO)

    def act(
        self, observation: Any, mask: np.ndarray | None = None, *, deterministic: bool = True
    ) -> Any:
        """For one observation or a batch. An agent with masks needs `info["action_mask"]`."""
        if self.has_memory:
            raise BridgeError(
                "this policy was trained with --memory, so it cannot answer an observation alone. "
                "It plays whole episodes: in `evaluate`, in `play`, or through agent.player()"
            )
        return self.player(deterministic=deterministic)(observation, mask)

    def player(self, *, deterministic: bool = True) -> Policy:
        """As `act`, for one episode or for a batch that begins together, with any memory."""
        state = None

        def act(observation: Any, mask: np.ndarray | None = None) -> Any:
            nonlocal state
            if self.masked and mask is None:
                raise BridgeError("this policy was trained with action masks, but got none")
            action, state = self.predict(observation, state, None, deterministic, mask)
            return action

        return act

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: np.ndarray | None = None,
        deterministic: bool = False,
        action_masks: np.ndarray | None = None,
    ) -> tuple[Any, Any]:
        """As Stable-Baselines3's models do it: the action or a batch of them, and the state."""
        if self.masked and action_masks is None:
            warnings.warn(
                "this agent was trained with action masks, and without them may choose a forbidden "
                "action. Give action_masks=, as sb3_contrib's evaluate_policy does",
                stacklevel=2,
            )
        batch = self.observations.batch_of(observation)
        masks: dict[str, Any] = {"action_masks": action_masks} if self.masked else {}
        rows = self.observations.encode(observation, batch)
        if self.algorithm == "ppo" and not self.has_memory:
            outputs = self._outputs(rows, deterministic, masks)
        else:
            outputs, state = self.model.predict(rows, state, episode_start, deterministic)
        return self.actions.decode(outputs, batch), state

    @torch.no_grad()
    def _outputs(self, rows: np.ndarray, deterministic: bool, masks: dict[str, Any]) -> np.ndarray:
        """The model's `predict` without its walk over all modules, which evaluations feel."""
        policy = self.model.policy
        if policy.training:
            policy.set_training_mode(False)
        batch = torch.as_tensor(rows.reshape(-1, rows.shape[-1]), device=self.model.device)
        chosen = policy.get_distribution(batch, **masks).get_actions(deterministic=deterministic)
        outputs: np.ndarray = chosen.cpu().numpy()
        return outputs

    def require_spaces(
        self, observation_space: spaces.Space[Any], action_space: spaces.Space[Any], name: str
    ) -> None:
        """Raises unless the environment of this name has the spaces of training."""
        for role, own, given in (
            ("observation_space", self.observation_space, observation_space),
            ("action_space", self.action_space, action_space),
        ):
            if own != given:
                raise BridgeError(
                    f"the model was trained on the {role} {own}, but {name} has {given}. "
                    "Give the same environment and config as then"
                )

    def save(self, path: str | os.PathLike[str]) -> None:
        setattr(self.model, SPACES, (self.observation_space, self.action_space))
        with files.replacing(path) as draft, draft.open("wb") as file:
            self.model.save(file, exclude=_UNUSED)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, trust: bool = False) -> "Agent":
        """Runs no code from the file. One that needs unknown classes opens only with `trust`."""
        saved = ModelZip(path, trust=trust)
        if SPACES not in saved.attributes:
            raise BridgeError(f"{os.fspath(path)} is not a model that `iv4xrl train` saved")
        model = saved.load(for_training=True)
        match getattr(model, SPACES):
            case (spaces.Space() as observation_space, spaces.Space() as action_space):
                return cls(model, observation_space, action_space)
        raise BridgeError(f"cannot load {os.fspath(path)}: its spaces are damaged")
