"""Opens saved models. They hold pickles, which can run code: open only what you trust."""

import pickle
import zipfile
from pathlib import Path
from typing import Any

from sb3_contrib import ARS, QRDQN, TQC, CrossQ, MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO, SAC, TD3
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.save_util import load_from_zip_file
from stable_baselines3.common.vec_env import VecNormalize

from iv4xrl.errors import BridgeError
from iv4xrl.training.agent import Agent

_ALGORITHMS: tuple[Any, ...] = (
    RecurrentPPO,
    MaskablePPO,
    PPO,
    QRDQN,
    DQN,
    TQC,
    CrossQ,
    SAC,
    TD3,
    ARS,
)
"""The zip names only the policy's class. PPO also opens A2C and TRPO, and TD3 opens DDPG."""

_WITHOUT_TRAINING: dict[str, Any] = {
    "buffer_size": 1,
    "replay_buffer_class": None,
    "replay_buffer_kwargs": {},
    "learning_rate": 0.0,
    "lr_schedule": None,
    "clip_range": 0.0,
}
"""Replaces what is large, needs the environment, or is a function of another Python version."""


def load_model(path: Path) -> Agent | BaseAlgorithm:
    saved = None
    if zipfile.is_zipfile(path):
        with path.open("rb") as file:
            saved = load_from_zip_file(file, custom_objects=_WITHOUT_TRAINING, device="cpu")[0]
    if not saved or "policy_class" not in saved:
        raise BridgeError(f"{path} is not a model that `iv4xrl train` or Stable-Baselines3 saved")
    if "iv4xrl_spaces" in saved:
        return Agent.load(path)
    for algorithm in _ALGORITHMS:
        if issubclass(saved["policy_class"], tuple(algorithm.policy_aliases.values())):
            with path.open("rb") as file:
                model: BaseAlgorithm = algorithm.load(
                    file, device="cpu", custom_objects=_WITHOUT_TRAINING
                )
            return model
    raise BridgeError(
        f"{path} holds a {saved['policy_class'].__name__}, of no algorithm that is known here; "
        "load it yourself, and call iv4xrl.policies.export.export"
    )


def load_normalizer(path: Path) -> VecNormalize:
    try:
        normalizer = pickle.loads(path.read_bytes())
    except Exception as error:
        raise BridgeError(f"{path} is not a file that VecNormalize.save wrote: {error}") from None
    if not isinstance(normalizer, VecNormalize):
        raise BridgeError(f"{path} holds a {type(normalizer).__name__}, not a VecNormalize")
    return normalizer
