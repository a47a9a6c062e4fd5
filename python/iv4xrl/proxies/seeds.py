"""Seeds and options as Gymnasium's `reset` takes them."""

import numbers
from collections.abc import Mapping
from typing import Any

from gymnasium.error import Error


def checked(seed: Any) -> int | None:
    if seed is None:
        return None
    if not isinstance(seed, numbers.Integral) or int(seed) < 0:
        raise Error(f"the seed is {seed!r}; it must be a non-negative integer or None")
    return int(seed)


def for_batch(seed: Any, size: int) -> list[int | None]:
    """One for each instance, counting up from a single seed; none at all for None."""
    if seed is None:
        return []
    if not isinstance(seed, numbers.Number | str):
        if len(seed) != size:
            raise ValueError(f"there are {len(seed)} seeds for {size} instances")
        return [checked(each) for each in seed]
    first = checked(seed) or 0
    return list(range(first, first + size))


def checked_options(options: Any) -> dict[str, Any]:
    if options is not None and not isinstance(options, Mapping):
        raise TypeError(f"options is {options!r:.80}; it must be a dict or None")
    return dict(options or {})
