"""What Stable-Baselines3's wrappers do to an observation: normalisation and image layout."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.preprocessing import is_image_space
from stable_baselines3.common.vec_env import VecNormalize

from iv4xrl.errors import BridgeError


class Entry:
    """One array that a model takes: the whole observation, or one key of its dict."""

    def __init__(
        self, seen: Any, key: str | None, normalizer: VecNormalize | None, channels_first: bool
    ) -> None:
        """`seen` is the model's space for it, which the wrappers have already changed."""
        self._normalizer = normalizer
        self._statistics = _statistics(normalizer, key)
        self.space = seen
        """The space before the wrappers."""
        if normalizer and self._statistics and _was_image(seen, key, normalizer):
            self.space = spaces.Box(0, 255, seen.shape, np.uint8)
        self._transposed = (
            is_image_space(self.space) and np.argmin(seen.shape) == 0 and not channels_first
        )
        if self._transposed:
            self.space = spaces.Box(0, 255, (*seen.shape[1:], seen.shape[0]), np.uint8)
        if self._statistics and self._statistics.mean.shape not in (seen.shape, self.space.shape):
            raise BridgeError(
                f"the normalisation statistics have shape {self._statistics.mean.shape}, but the "
                f"model takes {seen.shape}; give the statistics that were saved with this model"
            )

    def prepare(self, batch: torch.Tensor) -> torch.Tensor:
        statistics, normalizer = self._statistics, self._normalizer
        early = statistics and statistics.mean.shape == self.space.shape
        if self._transposed and not early:
            batch = batch.permute(0, 3, 1, 2)
        if statistics and normalizer:
            # In float64, as VecNormalize does it: a large mean would cancel in float32.
            mean = torch.tensor(statistics.mean)
            deviation = torch.tensor(np.sqrt(statistics.var + normalizer.epsilon))
            limit = float(normalizer.clip_obs)
            batch = ((batch.double() - mean) / deviation).clamp(-limit, limit).float()
        return batch.permute(0, 3, 1, 2) if self._transposed and early else batch


def _statistics(normalizer: VecNormalize | None, key: str | None) -> Any:
    if normalizer is None or not normalizer.norm_obs:
        return None
    statistics = normalizer.obs_rms
    if isinstance(statistics, dict) != (key is not None):
        raise BridgeError(
            "of the model and the normalisation statistics, only one is for Dict observations; "
            "give the statistics that were saved with this model"
        )
    return statistics.get(key) if isinstance(statistics, dict) and key is not None else statistics


def _was_image(seen: spaces.Box, key: str | None, normalizer: VecNormalize) -> bool:
    """VecNormalize overwrites a picture's space with its own limits, but keeps an observation."""
    if len(seen.shape) != 3:
        return False
    latest: Any = normalizer.old_obs
    limits = spaces.Box(-normalizer.clip_obs, normalizer.clip_obs, seen.shape)
    return seen == limits and (latest if key is None else latest[key]).dtype == np.uint8
