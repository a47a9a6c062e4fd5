"""Opens Stable-Baselines3's zips. They hold pickles, which can run code."""

import contextlib
import io
import os
import zipfile
from collections.abc import Iterator
from typing import Any

from stable_baselines3.common.save_util import load_from_zip_file

from iv4xrl.errors import BridgeError

_WITHOUT_TRAINING: dict[str, Any] = {
    "buffer_size": 1,
    "replay_buffer_class": None,
    "replay_buffer_kwargs": {},
    "learning_rate": 0.0,
    "lr_schedule": None,
    "clip_range": 0.0,
}
"""Replaces what is large, needs the environment, or is a function of another Python version."""


def saved_attributes(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Among them `policy_class`. There are none if the file is no model."""
    if not zipfile.is_zipfile(path):
        return {}
    with _opened(path) as file:
        saved = load_from_zip_file(file, custom_objects=_WITHOUT_TRAINING, device="cpu")[0]
    return saved if saved and "policy_class" in saved else {}


def load_as(algorithm: Any, path: str | os.PathLike[str], *, for_training: bool = False) -> Any:
    replaced = None if for_training else _WITHOUT_TRAINING
    with _opened(path) as file:
        return algorithm.load(file, device="cpu", custom_objects=replaced)


@contextlib.contextmanager
def _opened(path: str | os.PathLike[str]) -> Iterator[io.BufferedReader]:
    """Given a name, Stable-Baselines3 would try other suffixes. A pickle can raise anything."""
    try:
        with open(path, "rb") as file:
            yield file
    except Exception as error:
        raise BridgeError(
            f"cannot load {os.fspath(path)}: it is damaged, or needs code that is not installed "
            f"({error.__cause__ or error!r:.300})"
        ) from error
