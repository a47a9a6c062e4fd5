"""What TensorBoard shows of a run."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from torch.utils.tensorboard import SummaryWriter

from iv4xrl import files
from iv4xrl.training.instances import Step

_NOT_NUMBERS = {"action_mask", "final_info", "final_obs"}
_MOST_TAGS = 1000
"""An info's keys may be identifiers, which never repeat."""


class Events:
    """Each point is the mean since the one before."""

    def __init__(self, folder: Path, first_step: int) -> None:
        self._folder = folder
        with files.writing(folder):
            # This hides what a killed run wrote after its checkpoint.
            self._writer = SummaryWriter(str(folder), purge_step=first_step + 1)
        self._sums: dict[str, list[float]] = {}
        self.last_step, self._last_time = first_step, time.perf_counter()

    def see(self, _: int, step: Step) -> None:
        # An instance whose episode has ended already shows the info of the next one's reset.
        self._add_info(("info",), step.info, ~step.ended)
        if len(step.returns):
            self._add("rollout/ep_rew_mean", step.returns)
            self._add("rollout/ep_len_mean", step.lengths)
            self._add_info(("info", "final_info"), step.info.get("final_info", {}), step.ended)

    def _add_info(self, prefixes: Sequence[str], info: dict[Any, Any], rows: np.ndarray) -> None:
        for key, column in info.items():
            if key in _NOT_NUMBERS or (present := info.get(f"_{key}")) is None:
                continue
            tags = [f"{prefix}/{key}" for prefix in prefixes]
            if isinstance(column, dict):
                self._add_info(tags, column, rows)
            elif column.ndim == 1 and len(values := _numbers(column[present & rows])):
                for tag in tags:
                    self._add(tag, values)

    def _add(self, tag: str, values: np.ndarray) -> None:
        if tag not in self._sums:
            if len(self._sums) >= _MOST_TAGS and not tag.startswith("rollout/"):
                return
            self._sums[tag] = [0, 0]
        self._sums[tag][0] += values.sum(dtype=float)
        self._sums[tag][1] += len(values)

    def write_means(self, step: int, losses: Mapping[str, float]) -> None:
        if step == self.last_step:
            return
        now = time.perf_counter()
        means = {tag: total / count for tag, (total, count) in self._sums.items() if count}
        speed = {"time/fps": (step - self.last_step) / (now - self._last_time)}
        self._sums = {tag: [0, 0] for tag in self._sums}
        self.last_step, self._last_time = step, now
        self.write(step, {**losses, **means, **speed})

    def write(self, step: int, values: Mapping[str, float]) -> None:
        with files.writing(self._folder):
            for tag, value in values.items():
                self._writer.add_scalar(tag, value, step)
            self._writer.flush()

    def close(self) -> None:
        with files.writing(self._folder):
            self._writer.close()


def _numbers(values: np.ndarray) -> np.ndarray:
    """The finite ones."""
    if values.dtype == object:
        values = np.array([each for each in values if isinstance(each, int | float)], float)
    return values[np.isfinite(values)] if values.dtype.kind == "f" else values
