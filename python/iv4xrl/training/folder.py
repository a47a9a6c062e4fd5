"""The folder of a training run, as protocol/run.md specifies. This needs no PyTorch."""

import importlib.metadata
import json
import os
import platform
from array import array
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import numpy as np

from iv4xrl import files
from iv4xrl.errors import BridgeError

FORMAT = 1
MODEL, BEST, EXPORTED = "model.zip", "best.zip", "model.onnx"
RECORD, EVENTS, CURVE = "run.json", "tensorboard", "curve.png"
EPISODES, EVALUATIONS, REPLAY = "episodes.csv", "evaluations.csv", "replay.npz"
WINS = "wins.csv"
RESULTS = (MODEL, BEST, EXPORTED, RECORD, EVENTS, CURVE, EPISODES, EVALUATIONS, REPLAY, WINS)

_COLUMNS = {
    EPISODES: ("step", "return", "length"),
    EVALUATIONS: ("step", "mean_return", "standard_error", "episodes", "unfinished"),
    WINS: ("step", "win_rate", "draw_rate", "loss_rate"),
}
_PACKAGES = ("iv4xrl", "gymnasium", "numpy", "torch", "stable-baselines3", "sb3-contrib")


def stages(folder: Path) -> list[dict[str, Any]]:
    """One for each time that `train` started here. The first release kept no record."""
    path = folder / RECORD
    if not path.exists():
        return []
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise BridgeError(f"cannot read {path}: {error}") from None
    match record:
        case {"format": int(number)} if number > FORMAT:
            raise BridgeError(f"{path} has format {number}; it needs a later release of iv4xrl")
        case {
            "format": 1,
            "stages": [
                *_,
                {
                    "last_step": int(),
                    "launch": {"config": dict()},
                    "options": {"num_envs": int(count)},
                },
            ],
        } if count > 0:
            return list(record["stages"])
    raise BridgeError(f"{path} is not the record of a training run")


def add_stage(folder: Path, java: str | None, **stage: Any) -> None:
    versions = {name: importlib.metadata.version(name) for name in _PACKAGES}
    stage = {
        "started": datetime.now(timezone.utc).isoformat(timespec="seconds"),
        **stage,
        "versions": versions | {"python": platform.python_version(), "java": java},
        "platform": platform.platform(),
    }
    record = {"format": FORMAT, "stages": [*stages(folder), stage]}
    files.replace(folder / RECORD, f"{json.dumps(record, indent=2, default=str)}\n".encode())


class Table:
    """A CSV file of numbers that only grows. Its first column is the step."""

    def __init__(self, path: Path, last_step: int) -> None:
        """Keeps the file's rows up to `last_step`, since a kill has lost the learning after it."""
        self._path, self._width = path, len(_COLUMNS[path.name])
        self._numbers = array("d")
        self._written = 0
        self._pending = bytearray(f"{','.join(_COLUMNS[path.name])}\r\n".encode())
        if path.exists():
            self._read(last_step)

    def _read(self, last_step: int) -> None:
        with files.writing(self._path), self._path.open("rb") as file:
            for number, line in enumerate(file):
                if not line.endswith(b"\n"):
                    break
                if number:
                    row = self._parse(line, number)
                    if row[0] > last_step:
                        break
                    self._numbers.extend(row)
                self._written += len(line)
                self._pending.clear()

    def _parse(self, line: bytes, number: int) -> list[float]:
        try:
            row = [float(cell) for cell in line.split(b",")]
        except ValueError:
            row = []
        if len(row) != self._width:
            raise BridgeError(f"line {number + 1} of {self._path} is not {self._width} numbers")
        return row

    def __len__(self) -> int:
        return len(self._numbers) // self._width

    def rows(self, first: int = 0, stop: int | None = None) -> np.ndarray:
        part = slice(first * self._width, None if stop is None else stop * self._width)
        return np.asarray(self._numbers[part]).reshape(-1, self._width)

    def append(self, *row: float) -> None:
        self._numbers.extend(row)
        self._pending += f"{','.join(map(str, row))}\r\n".encode()

    def flush(self, *, durably: bool = False) -> None:
        """A write that was cut short, by a full disk or by Ctrl-C, is made again by the next."""
        with files.writing(self._path), self._path.open("ab") as file:
            file.truncate(self._written)
            file.write(self._pending)
            file.flush()
            self._written, self._pending = self._written + len(self._pending), bytearray()
            if durably:
                os.fsync(file)
