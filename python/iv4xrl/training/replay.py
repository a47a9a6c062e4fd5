"""SAC's and DQN's memory of earlier steps, and its file."""

import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.buffers import ReplayBuffer
from stable_baselines3.common.type_aliases import ReplayBufferSamples

from iv4xrl import files
from iv4xrl.errors import BridgeError

_MOST_STEPS, _MOST_BYTES = 1_000_000, 2**29
_ARRAYS = ("observations", "next_observations", "actions", "rewards", "dones")


def capacity(rows: spaces.Box) -> int:
    return max(1, min(_MOST_STEPS, _MOST_BYTES // (2 * rows.low.nbytes)))


class Replay(ReplayBuffer):
    """One ring for all instances, so that their number may change. It keeps the true rewards."""

    scaled: Callable[[np.ndarray], np.ndarray]

    def __init__(self, model: Any) -> None:
        space = model.observation_space
        super().__init__(capacity(space), space, model.action_space, model.device)

    def append(self, *columns: np.ndarray) -> None:
        """Steps, as one array for each of `_ARRAYS`."""
        count = min(len(columns[0]), self.buffer_size)
        places = (self.pos + np.arange(count)) % self.buffer_size
        for name, column in zip(_ARRAYS, columns, strict=True):
            ring = getattr(self, name)
            ring[places] = column[len(column) - count :].reshape(count, *ring.shape[1:])
        self.full |= self.pos + count >= self.buffer_size
        self.pos = (self.pos + count) % self.buffer_size

    def sample(self, batch_size: int, env: Any = None) -> ReplayBufferSamples:
        steps = super().sample(batch_size)
        return steps._replace(rewards=self.to_torch(self.scaled(steps.rewards.cpu().numpy())))

    def save(self, path: Path) -> None:
        oldest_first = np.arange(self.pos - self.size(), self.pos)
        arrays = {name: getattr(self, name)[oldest_first, 0] for name in _ARRAYS}
        with files.replacing(path) as draft, draft.open("wb") as file:
            np.savez(file, **arrays)

    def load(self, path: Path) -> None:
        try:
            with np.load(path, allow_pickle=False) as arrays:
                columns = [arrays[name] for name in _ARRAYS]
            for name, column in zip(_ARRAYS, columns, strict=True):
                if column.shape != (len(columns[0]), *getattr(self, name).shape[2:]):
                    raise ValueError(f"its {name} have the shape {column.shape}")
            self.append(*columns)
        except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
            raise BridgeError(
                f"cannot read {path}: {error}. Remove it to go on without the earlier steps"
            ) from None
