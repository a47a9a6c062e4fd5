"""Chooses the number of instances from what a step costs, and what it costs to make one."""

import contextlib
import statistics
import time
from collections.abc import Callable
from typing import Any, TypeVar

from iv4xrl.errors import BridgeError
from iv4xrl.training.agent import Agent
from iv4xrl.training.shapes import FRUGAL, MEDIUM, WIDE
from iv4xrl.training.vectors import Vector
from iv4xrl.wire.masks import KEY

T = TypeVar("T")

_DEAREST_STEP = {WIDE: 10e-6, MEDIUM: 250e-6}
"""In seconds, in a new JVM. Past this, the further steps that a shape needs outweigh its saving."""
_LEAST_UPDATES = {WIDE: 100, MEDIUM: 24}
_TIMED_INSTANCES, _MOST_MAKING_SECONDS = 4, 10
_LEAST_STEPS, _MOST_STEPS, _MOST_TIMING_SECONDS = 32, 256, 1.5
_MOST_UNEVEN, _MOST_WARMING = 20, 4
_USUAL_EPISODE = 100


def candidates(steps: int | None) -> list[int]:
    """The numbers of instances past the frugal one at which so many steps give enough updates."""
    return [
        each.instances
        for each, updates in _LEAST_UPDATES.items()
        if steps is None or steps >= updates * each.instances * each.steps_each
    ]


def step_seconds(agent: Agent) -> float:
    """Of one instance, under the agent's actions, with a share of a reset.

    It takes the quickest step, since the compiler and other programs slow many of the others.
    Where a rare step is very dear, a fraction of the mean is more than that.
    """
    envs, act = agent.envs, agent.player(deterministic=False)
    assert envs is not None
    (observations, info), resetting = _timed(envs.reset)
    deadline, spent = time.perf_counter() + _MOST_TIMING_SECONDS, list[float]()
    while not spent or (time.perf_counter() < deadline and not _settled(spent)):
        batch, seconds = _timed(envs.step, act(observations, info.get(KEY)))
        observations, info = batch[0], batch[-1]
        spent.append(seconds / envs.num_envs)
    stepping = max(min(spent), statistics.fmean(spent[len(spent) // 2 :]) / _MOST_UNEVEN)
    return stepping + min(resetting, _timed(envs.reset)[1]) / envs.num_envs / _USUAL_EPISODE


def _settled(spent: list[float]) -> bool:
    """Whether further compiling is unlikely to change the choice."""
    if len(spent) < _LEAST_STEPS:
        return False
    wide, medium = _DEAREST_STEP[WIDE], _DEAREST_STEP[MEDIUM]
    clear = min(spent) < wide / 2 or _MOST_WARMING * wide < min(spent) < medium / 2
    return clear or len(spent) >= _MOST_STEPS


def _timed(work: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    began = time.perf_counter()
    return work(*arguments), time.perf_counter() - began


def widened(
    envs: Vector,
    open_envs: Callable[[int], Vector],
    counts: list[int],
    step: float,
    *,
    games: bool = False,
) -> Vector:
    """The most of `counts` that pay and can be had, in place of `envs`; or else as many as before.

    `step` is in seconds. A system may hold a licence, a port or much memory, so each vector is
    closed before the next is opened.
    """
    paying = [each.instances for each, dearest in _DEAREST_STEP.items() if step <= dearest]
    if games and paying:
        # A step of self-play is mostly calls for the others' moves, which more games do not repeat.
        paying = counts
    if not (counts := [count for count in counts if count in paying]):
        return envs
    envs.close()
    # The first vector's time would count the loading of classes, which is not repeated.
    sample, making = _timed(_tried, open_envs, _TIMED_INSTANCES)
    if sample:
        sample.close()
    for count in counts:
        quick = making * count / _TIMED_INSTANCES <= _MOST_MAKING_SECONDS
        if quick and (wider := _tried(open_envs, count)):
            return wider
    return open_envs(FRUGAL.instances)


def _tried(open_envs: Callable[[int], Vector], count: int) -> Vector | None:
    """None if the server, the system or its memory does not allow so many."""
    with contextlib.suppress(BridgeError), contextlib.ExitStack() as stack:
        envs = stack.enter_context(contextlib.closing(open_envs(count)))
        envs.reset()
        stack.pop_all()
        return envs
    return None
