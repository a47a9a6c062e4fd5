"""Opens the files that `iv4xrl export` takes."""

from pathlib import Path

from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.vec_env import VecNormalize

from iv4xrl.errors import BridgeError
from iv4xrl.training.agent import SPACES, Agent
from iv4xrl.training.zips import ModelZip, load_pickle


def load_model(path: Path, *, trust: bool = False) -> Agent | BaseAlgorithm:
    saved = ModelZip(path, trust=trust)
    if not saved.attributes:
        raise BridgeError(f"{path} is not a model that `iv4xrl train` or Stable-Baselines3 saved")
    if SPACES in saved.attributes:
        return Agent.load(path, trust=trust)
    model: BaseAlgorithm = saved.load(for_training=False)
    return model


def load_normalizer(path: Path, *, trust: bool = False) -> VecNormalize:
    normalizer = load_pickle(path, trust=trust)
    if not isinstance(normalizer, VecNormalize):
        raise BridgeError(f"{path} holds a {type(normalizer).__name__}, not a VecNormalize")
    return normalizer
