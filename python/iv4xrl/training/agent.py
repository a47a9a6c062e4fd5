"""A trained policy that takes and gives the environment's own values, and its file."""

import os
from typing import Any

import numpy as np
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3 import PPO

from iv4xrl import files
from iv4xrl.errors import BridgeError
from iv4xrl.training.actions import ActionRows
from iv4xrl.training.observations import ObservationRows
from iv4xrl.training.zips import load_as, saved_attributes

SPACES = "iv4xrl_spaces"


class Agent:
    """Its file is Stable-Baselines3's zip, with the environment's spaces as one more attribute."""

    def __init__(
        self,
        model: PPO | MaskablePPO,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
    ) -> None:
        self.model = model
        self.observation_space, self.action_space = observation_space, action_space
        self.observations = ObservationRows(observation_space)
        self.actions = ActionRows(action_space)

    def act(
        self, observation: Any, mask: np.ndarray | None = None, *, deterministic: bool = True
    ) -> Any:
        """For one observation. A policy that was trained with masks needs `info["action_mask"]`."""
        row = self.observations.encode(observation)
        if not isinstance(self.model, MaskablePPO):
            outputs, _ = self.model.predict(row, deterministic=deterministic)
        elif mask is None:
            raise BridgeError("this policy was trained with action masks, but got none")
        else:
            outputs, _ = self.model.predict(row, deterministic=deterministic, action_masks=mask)
        return self.actions.decode(outputs)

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
            self.model.save(file)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Agent":
        """The file holds pickles, which can run code: load only what you trust."""
        saved = saved_attributes(path)
        if SPACES not in saved:
            raise BridgeError(f"{os.fspath(path)} is not a model that `iv4xrl train` saved")
        masked = issubclass(saved["policy_class"], MaskableActorCriticPolicy)
        model = load_as(MaskablePPO if masked else PPO, path, for_training=True)
        return cls(model, *saved[SPACES])
