"""The info of a batch: an array for each key, and a mask under `_key`, as Gymnasium has it."""

from typing import Any

import numpy as np

from iv4xrl.wire.packed import Packed


def from_columns(
    size: int, columns: dict[str, Any], endings: list[Any], observation: Packed
) -> dict[str, Any]:
    info: dict[str, Any] = {}
    for key, (present, values) in columns.items():
        mask = np.frombuffer(b"\1" * size if present is None else present, bool).copy()
        if len(values) != size or len(mask) != size:
            raise ValueError(f"the info column {key!r} does not have {size} rows")
        if type(values) is list:
            values = _column(size, {row: values[row] for row in np.flatnonzero(mask).tolist()})
        info[key], info["_" + key] = values, mask
    if endings:
        finals = {row: observation.unpack(data) for row, data, _ in endings}
        ended = _mask(size, finals)
        info["final_obs"], info["_final_obs"] = _objects(size, finals), ended
        info["final_info"] = _from_rows(size, {row: each for row, _, each in endings if each})
        info["_final_info"] = ended.copy()
    return info


def _from_rows(size: int, rows: dict[int, dict[Any, Any]]) -> dict[Any, Any]:
    by_key: dict[Any, dict[int, Any]] = {}
    for row, info in rows.items():
        for key, value in info.items():
            by_key.setdefault(key, {})[row] = value
    batched = {}
    for key, values in by_key.items():
        batched[key], batched[f"_{key}"] = _column(size, values), _mask(size, values)
    return batched


def _column(size: int, values: dict[int, Any]) -> Any:
    """By Gymnasium's rules, except that it casts every value to the type of the first."""
    kinds = set(map(type, values.values()))
    if kinds == {dict}:
        return _from_rows(size, values)
    alike = kinds == {np.ndarray} and len({(v.shape, v.dtype) for v in values.values()}) == 1
    if alike or kinds == {bool} or (kinds and kinds <= {int, float} and _fit(values)):
        present = np.array(list(values.values()))
        column = np.zeros((size, *present.shape[1:]), present.dtype)
        column[list(values)] = present
        return column
    return _objects(size, values)


def _fit(numbers: dict[int, Any]) -> bool:
    return all(type(each) is float or -(2**63) <= each < 2**63 for each in numbers.values())


def _objects(size: int, values: dict[int, Any]) -> np.ndarray:
    column = np.empty(size, object)
    for row, value in values.items():
        column[row] = value
    return column


def _mask(size: int, rows: dict[int, Any]) -> np.ndarray:
    mask = np.zeros(size, bool)
    for row in rows:
        mask[row] = True
    return mask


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
