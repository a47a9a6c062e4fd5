"""Opens Stable-Baselines3's files. Only one that is trusted can run code."""

import base64
import contextlib
import io
import json
import os
import pickle
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from iv4xrl.errors import BridgeError
from iv4xrl.training import pickles

_PICKLED = ":serialized:"

_OUTSIDE = {"env": None, "tensorboard_log": None}
"""Stable-Baselines3 would import the module that the first names, and write to the second."""

_WITHOUT_TRAINING: dict[str, Any] = {
    **dict.fromkeys(["action_noise", "clip_range_vf", "replay_buffer_class", "_last_lstm_states"]),
    **dict.fromkeys(["lr_schedule", "exploration_schedule", "delta_std_schedule", "weights"]),
    **dict.fromkeys(["learning_rate", "clip_range", "delta_std"], 0.0),
    "buffer_size": 1,
    "replay_buffer_kwargs": {},
    "train_freq": 1,
}
"""Replaces what is large, needs the environment, or is often a function."""


class ModelZip:
    """Reads the file once, so that a checkpoint may replace it meanwhile."""

    def __init__(self, path: str | os.PathLike[str], *, trust: bool) -> None:
        self.path, self._trust = os.fspath(path), trust
        self.attributes: dict[str, Any] = {}
        """Still pickled. There are none if the file is no model."""
        if zipfile.is_zipfile(path):
            with _explaining(path):
                self._content = Path(path).read_bytes()
                with zipfile.ZipFile(io.BytesIO(self._content)) as archive:
                    data = json.loads(archive.read("data")) if "data" in archive.namelist() else {}
                self.attributes = dict(data) if "policy_class" in data else {}

    def algorithm(self) -> Any:
        with _explaining(self.path):
            policy = self._value(self.attributes["policy_class"])
            for algorithm in pickles.ALGORITHMS:
                if issubclass(policy, tuple(algorithm.policy_aliases.values())):
                    return algorithm
        raise BridgeError(
            f"{self.path} holds a {policy.__name__}, of no algorithm that is known here; "
            "load it yourself, and call iv4xrl.policies.export.export"
        )

    def load(self, *, for_training: bool) -> Any:
        replaced = _OUTSIDE if for_training else _OUTSIDE | _WITHOUT_TRAINING
        algorithm = self.algorithm()
        with _explaining(self.path):
            # Given every attribute, Stable-Baselines3 unpickles none.
            every = {
                name: replaced[name] if name in replaced else self._value(stored)
                for name, stored in self.attributes.items()
            }
            return algorithm.load(io.BytesIO(self._content), device="cpu", custom_objects=every)

    def _value(self, stored: Any) -> Any:
        if isinstance(stored, dict) and _PICKLED in stored:
            return _unpickle(base64.b64decode(stored[_PICKLED]), self._trust)
        return stored


def load_pickle(path: Path, *, trust: bool) -> Any:
    with _explaining(path):
        return _unpickle(path.read_bytes(), trust)


def _unpickle(content: bytes, trust: bool) -> Any:
    return pickle.loads(content) if trust else pickles.loads(content)


@contextlib.contextmanager
def _explaining(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except pickles.UnknownNameError as error:
        name = error.args[0]
        needed = "Python code of its own" if name.startswith("cloudpickle.") else f"{name!r:.200}"
        raise BridgeError(
            f"{os.fspath(path)} was not opened: it needs {needed}, and so could run any code. "
            "If you trust its author, give --trust (trust=True)"
        ) from None
    except Exception as error:
        raise BridgeError(
            f"cannot load {os.fspath(path)}: it is damaged, or needs code that is not installed "
            f"({error.__cause__ or error!r:.300})"
        ) from error
