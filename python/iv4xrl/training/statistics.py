"""The running moments by which training scales observations and rewards."""

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.running_mean_std import RunningMeanStd

from iv4xrl.training.features import Numbers

_STORED = "iv4xrl_moments"
"""The model's attribute that holds them as lists: the returns' first, then each part's."""


class Standardising(BaseCallback):
    """Changes the statistics only before a rollout, so that its update sees the same policy."""

    model: PPO

    def _on_training_start(self) -> None:
        parts = (part for part in self.model.policy.modules() if isinstance(part, Numbers))
        self._seen = {part: _in_use(part, self.model.num_timesteps) for part in parts}
        rewards = self.model.get_vec_normalize_env()
        assert rewards is not None
        self._all = [rewards.ret_rms, *self._seen.values()]
        stored = getattr(self.model, _STORED, ())
        for moments, (mean, variance, count) in zip(self._all, stored, strict=False):
            moments.mean, moments.var, moments.count = np.array(mean), np.array(variance), count

    def _on_rollout_start(self) -> None:
        for part, seen in self._seen.items():
            part.mean.copy_(torch.from_numpy(seen.mean))
            part.deviation.copy_(torch.from_numpy(np.sqrt(seen.var + 1e-8)))

    def _on_step(self) -> bool:
        return True

    def _on_rollout_end(self) -> None:
        rows = self.model.rollout_buffer.observations
        for part, seen in self._seen.items():
            seen.update(rows[..., part.columns].reshape(-1, part.width).astype(np.float64))
        stored = [[each.mean.tolist(), each.var.tolist(), each.count] for each in self._all]
        setattr(self.model, _STORED, stored)


def _in_use(part: Numbers, steps: int) -> RunningMeanStd:
    """What the network itself holds, which is all that some files have."""
    moments = RunningMeanStd(shape=(part.width,))
    moments.mean = part.mean.cpu().double().numpy()
    moments.var = part.deviation.cpu().double().numpy() ** 2
    moments.count += steps
    return moments
