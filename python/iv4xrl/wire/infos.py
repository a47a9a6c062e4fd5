"""The info of a batch: an array for each key, and a mask under `_key`, as Gymnasium has it.

`_column` alone decides what a column is. A server sends one as an array only where its values are
all of one kind, which loses nothing, and the rules apply once every server's part is there.
"""

import itertools
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from iv4xrl.wire.packed import Packed

Values = np.ndarray | dict[int, Any]
"""One array with zeros for the absent, or the values that are present by their rows."""


class Infos(NamedTuple):
    """As the instances gave them."""

    columns: dict[str, tuple[np.ndarray, Values]]
    """For each key, its mask and its values."""
    endings: dict[int, tuple[Any, dict[Any, Any]]]
    """By row, the last observation and info of an episode that same-step autoreset has left."""


NONE = Infos({}, {})


def read(size: int, columns: dict[str, Any], endings: list[Any], observation: Packed) -> Infos:
    for key, (present, values) in columns.items():
        mask = np.frombuffer(b"\1" * size if present is None else present, bool).copy()
        if len(values) != size or len(mask) != size:
            raise ValueError(f"the info column {key!r} does not have {size} rows")
        if type(values) is not np.ndarray:
            values = {row: values[row] for row in np.flatnonzero(mask).tolist()}
        columns[key] = mask, values
    ended = {}
    for row, data, info in endings:
        if type(row) is not int or not 0 <= row < size or type(info) is not dict:
            raise ValueError(f"an ending is not that of one of {size} rows")
        ended[row] = observation.unpack(data), info
    return Infos(columns, ended)


def join(parts: Sequence[Infos], sizes: Sequence[int]) -> Infos:
    """Several batches laid end to end."""
    starts = [0, *itertools.accumulate(sizes)]
    by_key: dict[str, dict[int, tuple[np.ndarray, Values]]] = {}
    endings: dict[int, tuple[Any, dict[Any, Any]]] = {}
    for start, part in zip(starts, parts, strict=False):
        for key, column in part.columns.items():
            by_key.setdefault(key, {})[start] = column
        endings |= {start + row: ending for row, ending in part.endings.items()}
    columns = {key: _join_column(starts[-1], pieces) for key, pieces in by_key.items()}
    return Infos(columns, endings)


def _join_column(
    size: int, pieces: dict[int, tuple[np.ndarray, Values]]
) -> tuple[np.ndarray, Values]:
    """`pieces` are by their first rows."""
    joined: dict[int, Any] = {}
    for start, (mask, values) in pieces.items():
        flat = isinstance(values, np.ndarray) and values.ndim == 1
        each: Any = np.asarray(values).tolist() if flat else values
        for row in np.flatnonzero(mask).tolist():
            joined[start + row] = each[row]
    return _mask(size, joined), joined


def batch(infos: Infos, size: int) -> dict[str, Any]:
    info: dict[str, Any] = {}
    if infos is NONE:
        return info
    columns, endings = infos
    for key, (mask, values) in columns.items():
        info[key] = _column(size, values) if type(values) is dict else values
        info[f"_{key}"] = mask
    if endings:
        ended = _mask(size, endings)
        info["final_obs"] = _objects(size, {row: last for row, (last, _) in endings.items()})
        info["_final_obs"] = ended
        info["final_info"] = _from_rows(size, {row: last for row, (_, last) in endings.items()})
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
    dtype = next(iter(values.values())).dtype if alike else _exact_dtype(kinds, values.values())
    if dtype is None:
        return _objects(size, values)
    present = np.array(list(values.values()), dtype)
    column = np.zeros((size, *present.shape[1:]), dtype)
    column[list(values)] = present
    return column


def _exact_dtype(kinds: set[type], values: Collection[Any]) -> type | None:
    """One that holds each of these booleans or numbers as it is."""
    if kinds == {bool}:
        return bool
    if kinds == {int}:
        return np.int64 if min(values) >= -(2**63) and max(values) < 2**63 else None
    if kinds == {float} or (
        kinds == {int, float} and all(abs(each) <= 2**53 for each in values if type(each) is int)
    ):
        return np.float64
    return None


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
