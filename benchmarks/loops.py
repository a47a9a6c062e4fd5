"""The loops that drive every contender alike."""

import collections
import itertools
import time
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np

from benchmarks.measure import Loop

ROLLOUT_STEPS, ROLLOUT_BYTES = 128, 256 << 20

Use = Literal["copied", "kept"]
"""What a trainer does with observations: it copies them into a rollout buffer, or holds them."""


def random_actions(choices: int, size: int | None = None) -> list[Any]:
    """The same for every contender: integers, or arrays of `size`."""
    random = np.random.default_rng(0)
    if size is None:
        return list(random.integers(choices, size=4096).tolist())
    return list(random.integers(choices, size=(64, size)))


def using(step: Callable[[Any], Any], use: Use, first: np.ndarray) -> Callable[[Any], Any]:
    """Adds the caller's work to a step whose observations are like `first`."""
    length = min(ROLLOUT_STEPS, ROLLOUT_BYTES // first.nbytes)
    held: collections.deque[np.ndarray] = collections.deque(maxlen=length)
    slots = itertools.cycle(np.empty((length, *first.shape), first.dtype))

    def step_and_keep(action: Any) -> Any:
        transition = step(action)
        held.append(transition[0])
        return transition

    def step_and_copy(action: Any) -> Any:
        transition = step(action)
        np.copyto(next(slots), transition[0])
        return transition

    return step_and_keep if use == "kept" else step_and_copy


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
