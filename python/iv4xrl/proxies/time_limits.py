"""The `TimeLimit` that `gym.make` adds counts steps too, so a restore must set its count."""

import gc
import weakref
from typing import Any

import gymnasium as gym


class TimeLimits:
    """Gymnasium tells an environment nothing of its wrappers, so they are searched for, once."""

    def __init__(self) -> None:
        self._found: weakref.WeakSet[Any] | None = None

    def set_elapsed(self, env: gym.Env[Any, Any], steps: int) -> None:
        if self._found is None:
            every = (each for each in gc.get_objects() if type(each) is gym.wrappers.TimeLimit)
            self._found = weakref.WeakSet(each for each in every if each.unwrapped is env)
        for wrapper in self._found:
            wrapper._elapsed_steps = steps
