"""Opens saved models. They hold pickles, which can run code: open only what you trust."""

import pickle
from pathlib import Path
from typing import Any

from sb3_contrib import ARS, QRDQN, TQC, CrossQ, MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO, SAC, TD3
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.vec_env import VecNormalize

from iv4xrl.errors import BridgeError
from iv4xrl.training.agent import SPACES, Agent
from iv4xrl.training.zips import load_as, saved_attributes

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


def load_model(path: Path) -> Agent | BaseAlgorithm:
    saved = saved_attributes(path)
    if not saved:
        raise BridgeError(f"{path} is not a model that `iv4xrl train` or Stable-Baselines3 saved")
    if SPACES in saved:
        return Agent.load(path)
    for algorithm in _ALGORITHMS:
        if issubclass(saved["policy_class"], tuple(algorithm.policy_aliases.values())):
            model: BaseAlgorithm = load_as(algorithm, path)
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
