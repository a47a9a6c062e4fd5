"""What TensorBoard shows of a run."""

import math
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from stable_baselines3.common.callbacks import BaseCallback
from torch.utils.tensorboard import SummaryWriter

from iv4xrl import files

_NOT_FROM_JAVA = {"TimeLimit.truncated", "episode", "terminal_observation"}
_MOST_TAGS = 1000
"""An info's keys may be identifiers, which never repeat."""


class Events(BaseCallback):
    """Each point is the mean since the one before."""

    def __init__(self, folder: Path, first_step: int) -> None:
        super().__init__()
        self._folder = folder
        with files.writing(folder):
            # This hides what a killed run wrote after its checkpoint.
            self._writer = SummaryWriter(str(folder), purge_step=first_step + 1)
        self._sums: dict[str, list[float]] = {}
        self.last_step, self._last_time = first_step, time.perf_counter()

    def _on_step(self) -> bool:
        for info, done in zip(self.locals["infos"], self.locals["dones"].tolist(), strict=True):
            if done:
                self._add("rollout/ep_rew_mean", info["episode"]["r"])
                self._add("rollout/ep_len_mean", info["episode"]["l"])
            for key, value in info.items():
                if key not in _NOT_FROM_JAVA:
                    self._add(f"info/{key}", value)
                    if done:
                        self._add(f"final_info/{key}", value)
        return True

    def _add(self, tag: str, value: Any) -> None:
        if isinstance(value, dict):
            for key, part in value.items():
                self._add(f"{tag}/{key}", part)
        elif isinstance(value, int | float) and math.isfinite(value):
            if tag not in self._sums:
                if len(self._sums) >= _MOST_TAGS and not tag.startswith("rollout/"):
                    return
                self._sums[tag] = [0, 0]
            self._sums[tag][0] += value
            self._sums[tag][1] += 1

    def write_means(self, step: int) -> None:
        """With the losses of the latest update."""
        if step == self.last_step:
            return
        now = time.perf_counter()
        means = {tag: total / count for tag, (total, count) in self._sums.items() if count}
        speed = {"time/fps": (step - self.last_step) / (now - self._last_time)}
        self._sums = {tag: [0, 0] for tag in self._sums}
        self.last_step, self._last_time = step, now
        self.write(step, {**self.logger.name_to_value, **means, **speed})

    def write(self, step: int, values: Mapping[str, float]) -> None:
        with files.writing(self._folder):
            for tag, value in values.items():
                self._writer.add_scalar(tag, value, step)
            self._writer.flush()

    def close(self) -> None:
        with files.writing(self._folder):
            self._writer.close()
