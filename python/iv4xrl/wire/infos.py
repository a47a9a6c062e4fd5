"""The info of a batch: an array for each key, and a mask under `_key`, as Gymnasium has it."""

from types import SimpleNamespace
from typing import Any

import numpy as np
from gymnasium.vector import VectorEnv

from iv4xrl.wire.packed import Packed


class _Collector(SimpleNamespace):
    """Gymnasium's own rules for values that are not plain columns. They need only `num_envs`."""

    _add_info: Any = VectorEnv._add_info


def from_columns(
    size: int, columns: dict[str, Any], endings: list[Any], observation: Packed
) -> dict[str, Any]:
    info: dict[str, Any] = {}
    for key, (present, values) in columns.items():
        mask = np.frombuffer(b"\1" * size if present is None else present, bool).copy()
        if len(values) != size or len(mask) != size:
            raise ValueError(f"the info column {key!r} does not have {size} rows")
        if type(values) is not list:
            info[key], info["_" + key] = values, mask
        elif all(value is None or type(value) is str for value in values):
            info[key], info["_" + key] = np.array(values, dtype=object), mask
        else:
            collector = _Collector(num_envs=size)
            for row in np.flatnonzero(mask).tolist():
                collector._add_info(info, {key: values[row]}, row)
    if endings:
        info.update(_finals(size, endings, observation))
    return info


def _finals(size: int, endings: list[Any], observation: Packed) -> dict[str, Any]:
    ended = np.zeros(size, bool)
    observations = np.empty(size, object)
    final_info: dict[str, Any] = {}
    for row, data, info in endings:
        ended[row] = True
        observations[row] = observation.unpack(data)
        if info:
            _Collector(num_envs=size)._add_info(final_info, info, row)
    return {
        "final_obs": observations,
        "_final_obs": ended,
        "final_info": final_info,
        "_final_info": ended.copy(),
    }


def join(parts: list[dict[str, Any]], sizes: list[int]) -> dict[str, Any]:
    """The info of several batches laid end to end."""
    joined: dict[str, Any] = {}
    for key in dict.fromkeys(key for part in parts for key in part):
        model = next(part[key] for part in parts if key in part)
        if isinstance(model, dict):
            joined[key] = join([part.get(key, {}) for part in parts], sizes)
            continue
        fill = None if model.dtype == object else 0
        joined[key] = np.concatenate(
            [
                part[key] if key in part else np.full((size, *model.shape[1:]), fill, model.dtype)
                for part, size in zip(parts, sizes, strict=True)
            ]
        )
    return joined
