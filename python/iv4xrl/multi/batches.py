"""Batches of values of a fixed size: arrays with a row for each value, in dicts and tuples."""

from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces

from iv4xrl.choices import choices
from iv4xrl.wire.packed import children


def leaves(space: spaces.Space[Any]) -> list[Any]:
    """The spaces that are no Dict or Tuple, depth first."""
    if isinstance(space, spaces.Dict | spaces.Tuple):
        return [leaf for part in children(space).values() for leaf in leaves(part)]
    return [space]


def build(space: spaces.Space[Any], make: Callable[[Any], Any]) -> Any:
    """A value with what `make` gives for each leaf, depth first."""
    if isinstance(space, spaces.Dict):
        return {key: build(part, make) for key, part in space.spaces.items()}
    if isinstance(space, spaces.Tuple):
        return tuple(build(part, make) for part in space.spaces)
    return make(space)


def filler(leaf: Any) -> np.ndarray:
    """A plain value of the space, for where there is nothing to say."""
    is_box = isinstance(leaf, spaces.Box)
    values = np.clip(0, leaf.low, leaf.high) if is_box else choices(leaf)[0]
    return np.asarray(values, leaf.dtype).reshape(leaf.shape)


def fillers(space: spaces.Space[Any]) -> Any:
    """A batch of one, which `repeat` makes as long as needed."""
    return build(space, lambda leaf: filler(leaf)[None])


def apply(function: Callable[..., Any], value: Any, *others: Any) -> Any:
    """Applies `function` to each array of `value`, and to its like in each of `others`."""
    if isinstance(value, dict):
        return {k: apply(function, value[k], *(other[k] for other in others)) for k in value}
    if isinstance(value, tuple):
        return tuple(apply(function, *parts) for parts in zip(value, *others, strict=True))
    return function(value, *others)


def repeat(batch: Any, count: int) -> Any:
    return apply(lambda array: array.repeat(count, 0), batch)


def take(batch: Any, rows: Any) -> Any:
    """Indexes each array: a number gives that row's value, and None makes a value a batch."""
    return apply(lambda array: np.asarray(array)[rows], batch)


def put(batch: Any, rows: Any, values: Any) -> None:
    apply(lambda array, new: array.__setitem__(rows, new), batch, values)
