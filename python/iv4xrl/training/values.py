"""Between the values of a nested space and an array for each of its leaves.

A batch is as a vector environment has it: arrays get an axis, and a OneOf or a Sequence becomes
a tuple with a value for each instance.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from iv4xrl.training.leaves import MAX_ITEMS
from iv4xrl.wire.packed import children
from iv4xrl.wire.spaces import LEAVES

_PRODUCTS = (spaces.Dict, spaces.Tuple)


def arrays_of(space: spaces.Space[Any]) -> Callable[[Any, tuple[int, ...]], list[np.ndarray]]:
    """From a value and its batch's shape to its arrays. Unused options and places are zero."""
    if isinstance(space, LEAVES):
        return lambda value, _: [np.asarray(value)]
    if isinstance(space, _PRODUCTS):
        parts = [(key, arrays_of(part)) for key, part in children(space).items()]
        return lambda value, batch: [each for key, of in parts for each in of(value[key], batch)]
    return lambda value, batch: list(_stacked(space, value if batch else [value]))


def _stacked(space: Any, values: Sequence[Any]) -> Iterator[np.ndarray]:
    if isinstance(space, LEAVES):
        yield np.array(values).reshape(len(values), *(space.shape or ()))
    elif isinstance(space, _PRODUCTS):
        for key, part in children(space).items():
            yield from _stacked(part, [value[key] for value in values])
    elif isinstance(space, spaces.OneOf):
        yield (indices := np.array([index for index, _ in values]))
        for number, option in enumerate(space.spaces):
            chosen = [value for index, value in values if index == number]
            yield from _spread(option, chosen, indices == number)
    else:
        lists = [_items(space, value) for value in values]
        lengths = np.array(list(map(len, lists)))
        if (lengths > MAX_ITEMS).any():
            warnings.warn(
                f"a Sequence has more than {MAX_ITEMS} items, and the network sees only the "
                f"first {MAX_ITEMS}. In Java, put those first that matter most",
                stacklevel=1,
            )
        yield (present := np.arange(MAX_ITEMS) < lengths[:, None])
        items = [each for listed in lists for each in listed[:MAX_ITEMS]]
        yield from _spread(space.feature_space, items, present)


def _spread(space: Any, values: Sequence[Any], places: np.ndarray) -> Iterator[np.ndarray]:
    for array in _stacked(space, values):
        whole = np.zeros((*places.shape, *array.shape[1:]), array.dtype)
        whole[places] = array
        yield whole


def _items(space: spaces.Sequence, value: Any) -> Any:
    element = space.feature_space
    if not space.stack or not isinstance(element, _PRODUCTS):
        return value
    count = len(next(_ends(element, value), (None, ()))[1])
    return [_item(element, value, index) for index in range(count)]


def _ends(space: Any, value: Any) -> Iterator[tuple[Any, Any]]:
    """The spaces and values that are reached through Dicts and Tuples."""
    if isinstance(space, _PRODUCTS):
        for key, part in children(space).items():
            yield from _ends(part, value[key])
    else:
        yield space, value


def _item(space: Any, batch: Any, index: int) -> Any:
    if isinstance(space, _PRODUCTS):
        parts = {key: _item(part, batch[key], index) for key, part in children(space).items()}
        return parts if isinstance(space, spaces.Dict) else tuple(parts.values())
    return batch[index, ...] if isinstance(space, spaces.Box) else batch[index]


def batch_of(space: spaces.Space[Any], value: Any) -> tuple[int, ...]:
    """The length of a batch, or nothing for a single value."""
    ends = list(_ends(space, value))
    for part, own in ends:
        if isinstance(part, LEAVES) and 0 not in (shape := part.shape or ()):
            return np.shape(own)[:1] if np.ndim(own) > len(shape) else ()
    part, own = next(end for end in ends if not isinstance(end[0], LEAVES))
    return () if _is_one(part, own) else (len(own),)


def _is_one(space: Any, value: Any) -> bool:
    """Whether it is nested as one value is. A batch is nested deeper, and is never empty."""
    try:
        if isinstance(space, LEAVES):
            return bool(np.shape(value) == space.shape)
        if isinstance(space, _PRODUCTS):
            parts = children(space).items()
            keyed = isinstance(value, dict) == isinstance(space, spaces.Dict)
            return keyed and all(_is_one(part, value[key]) for key, part in parts)
        if isinstance(space, spaces.OneOf):
            return isinstance(value[0], int | np.integer)
        return all(_is_one(space.feature_space, each) for each in _items(space, value)[:1])
    except (IndexError, KeyError, TypeError, ValueError):
        return False


def nest(space: spaces.Space[Any], arrays: Iterator[Any]) -> Any:
    """The value, or the batch, whose leaves have these arrays. It holds no Sequence."""
    if isinstance(space, spaces.Dict):
        return {key: nest(part, arrays) for key, part in space.spaces.items()}
    if isinstance(space, spaces.Tuple):
        return tuple(nest(part, arrays) for part in space.spaces)
    if not isinstance(space, spaces.OneOf):
        return next(arrays)
    indices = next(arrays)
    options = [nest(option, arrays) for option in space.spaces]
    if not np.ndim(indices):
        return indices, options[indices]
    return tuple(
        (index, _item(space.spaces[index], options[index], row))
        for row, index in enumerate(indices)
    )
