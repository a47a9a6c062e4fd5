"""The loops that drive every contender alike."""

import itertools
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from benchmarks.measure import Loop


def random_actions(choices: int, size: int | None = None) -> list[Any]:
    """The same for every contender: integers, or arrays of `size`."""
    random = np.random.default_rng(0)
    if size is None:
        return list(random.integers(choices, size=4096).tolist())
    return list(random.integers(choices, size=(64, size)))


def episodes(step: Callable[[Any], Any], reset: Callable[[], Any], actions: Sequence[Any]) -> Loop:
    """Steps, with a reset whenever an episode ends."""
    stream = itertools.cycle(actions)
    reset()

    def loop(calls: int) -> None:
        for action in itertools.islice(stream, calls):
            _, _, terminated, truncated, _ = step(action)
            if terminated or truncated:
                reset()

    return loop


def repeat(call: Callable[[Any], Any], arguments: Sequence[Any]) -> Loop:
    stream = itertools.cycle(arguments)

    def loop(calls: int) -> None:
        for argument in itertools.islice(stream, calls):
            call(argument)

    return loop


def after_thinking(inner: Loop, seconds: float) -> Loop:
    """Keeps Python busy before each call, and counts only the calls."""

    def loop(calls: int) -> float:
        counted = 0.0
        for _ in range(calls):
            until = time.perf_counter() + seconds
            while (started := time.perf_counter()) < until:
                pass
            inner(1)
            counted += time.perf_counter() - started
        return counted

    return loop


def in_turn(inners: Sequence[Loop]) -> Loop:
    return repeat(lambda inner: inner(1), inners)
