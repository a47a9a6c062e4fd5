"""The running moments by which training scales observations and rewards."""

import numpy as np
import torch
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.running_mean_std import RunningMeanStd

from iv4xrl.training.features import Features
from iv4xrl.training.inputs import Numbers

_STORED = "iv4xrl_moments"
"""The model's attribute that holds them as lists: the returns' first, then each part's."""
_LARGEST_REWARD = 10


class Standardising:
    def __init__(self, model: BaseAlgorithm, gamma: float) -> None:
        self._model, self._gamma = model, gamma
        modules = list(model.policy.modules())
        self._extractors = [each for each in modules if isinstance(each, Features)]
        parts = (part for part in modules if isinstance(part, Numbers))
        self._seen = {part: _in_use(part, model.num_timesteps) for part in parts}
        self._returns = RunningMeanStd()
        self._all = [self._returns, *self._seen.values()]
        stored = getattr(model, _STORED, ())
        for moments, (mean, variance, count) in zip(self._all, stored, strict=False):
            moments.mean, moments.var, moments.count = np.array(mean), np.array(variance), count
        self._running = np.zeros(())

    def apply(self) -> None:
        """Changes the network. A rollout and its update must see the same one."""
        for part, seen in self._seen.items():
            part.mean.copy_(torch.from_numpy(seen.mean))
            part.deviation.copy_(torch.from_numpy(np.sqrt(seen.var + 1e-8)))

    def see(self, rows: np.ndarray, rewards: np.ndarray, starting: np.ndarray) -> None:
        """Each has an axis of steps, and then one of instances."""
        for features in self._extractors:
            for part, values in features.samples(rows.reshape(-1, rows.shape[-1])):
                if len(values):
                    self._seen[part].update(values.astype(np.float64))
        returns = np.empty(rewards.shape)
        for index, kept in enumerate(self._gamma * ~starting):
            returns[index] = self._running = self._running * kept + rewards[index]
        self._returns.update(returns.ravel())
        stored = [[each.mean.tolist(), each.var.tolist(), each.count] for each in self._all]
        setattr(self._model, _STORED, stored)

    def scaled(self, rewards: np.ndarray) -> np.ndarray:
        """By the deviation of the discounted returns, as `VecNormalize` does it."""
        scaled: np.ndarray = rewards / np.sqrt(self._returns.var + 1e-8)
        return scaled.clip(-_LARGEST_REWARD, _LARGEST_REWARD).astype(np.float32)


def _in_use(part: Numbers, steps: int) -> RunningMeanStd:
    """What the network itself holds, which is all that some files have."""
    moments = RunningMeanStd(shape=(part.width,))
    moments.mean = part.mean.cpu().double().numpy()
    moments.var = part.deviation.cpu().double().numpy() ** 2
    moments.count += steps
    return moments
