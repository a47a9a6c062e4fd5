"""How a row is timed: every contender in a fresh process, in turns, by medians."""

import contextlib
import multiprocessing
import os
import statistics
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

TARGET = Path(__file__).parent / "target"
CLASSPATH = [str(TARGET / "benchmarks.jar"), str(TARGET / "dependency" / "*")]
OURS = "iv4xrl"

WARM_UP_SECONDS = 2.0
TURNS = 5
TURN_SECONDS = 0.2
SETTLE_SECONDS = 0.02
"""Lets the last contender's threads stop spinning before the next is timed."""

Loop = Callable[[int], float | None]
"""Makes so many calls. It returns their seconds if only a part of its own time counts."""
Contender = Callable[[], AbstractContextManager[Loop]]
"""Picklable, such as a `functools.partial` of a module-level context manager."""


@dataclass(frozen=True)
class Case:
    name: str
    contenders: Mapping[str, Contender]
    """Ours is under `OURS`."""
    targets: Mapping[str, float] = field(default_factory=dict)
    """For a peer, the least that its time divided by ours should be."""
    warm_up_seconds: float = WARM_UP_SECONDS
    one_core: bool = False
    turns: int = TURNS


@dataclass(frozen=True)
class Gauge:
    """A figure that is not a time per call."""

    name: str
    measure: Callable[[], float]
    unit: str
    at_most: float | None = None


@dataclass(frozen=True)
class Report:
    """Several rows that come from one run."""

    name: str
    rows: Callable[[], list[str]]


def spawn(
    cleanup: contextlib.ExitStack, work: Callable[..., None], *arguments: Any
) -> tuple[int | None, Connection]:
    """Runs `work(*arguments, pipe)` in a fresh process, and returns its id and the other end."""
    context = multiprocessing.get_context("spawn")
    near, far = context.Pipe()
    process = context.Process(target=work, args=(*arguments, far))
    process.start()
    far.close()
    cleanup.callback(process.join)
    cleanup.callback(near.close)
    return process.pid, near


def time_case(case: Case) -> dict[str, float]:
    """The median microseconds a call of each contender."""
    pipes: dict[str, Connection] = {}
    with contextlib.ExitStack() as cleanup:
        for name, contender in case.contenders.items():
            _, pipes[name] = spawn(cleanup, _work, contender, case)
            pipes[name].recv()
        turns: dict[str, list[float]] = {name: [] for name in pipes}
        for _ in range(case.turns):
            for name, pipe in pipes.items():
                time.sleep(SETTLE_SECONDS)
                pipe.send(None)
                turns[name].append(pipe.recv())
    return {name: statistics.median(seconds) * 1e6 for name, seconds in turns.items()}


def _work(contender: Contender, case: Case, pipe: Connection) -> None:
    if case.one_core:
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with contender() as loop, contextlib.suppress(EOFError):
        calls, until = 1, time.perf_counter() + case.warm_up_seconds
        while time.perf_counter() < until:
            started = time.perf_counter()
            loop(calls)
            fitting = calls * TURN_SECONDS / (time.perf_counter() - started)
            calls = max(1, int(min(fitting, 4 * calls)))
        pipe.send(None)
        while True:
            pipe.recv()
            started = time.perf_counter()
            counted = loop(calls)
            pipe.send((time.perf_counter() - started if counted is None else counted) / calls)
