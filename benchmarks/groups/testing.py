"""What recording and coverage add to a step. The peer is the same step with neither."""

import contextlib
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import iv4xrl
from benchmarks import loops
from benchmarks.measure import CLASSPATH, OURS, Case, Loop
from iv4xrl.traces import record

_PLAIN = "with neither"
_TARGET = {_PLAIN: 1 / 1.5}


@contextlib.contextmanager
def _stepping(
    name: str, size: int | None, *, recorded: bool = False, **keywords: Any
) -> Iterator[Loop]:
    env: Any = (
        iv4xrl.launch_vec(name, size, **keywords) if size else iv4xrl.launch(name, **keywords)
    )
    actions = loops.random_actions(2, size)

    def loop(calls: int) -> float:
        # A file for each turn, or the run would fill the disk.
        with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
            if recorded:
                stack.enter_context(record(env, Path(folder, "run.trace")))
            if size is None:
                steps = loops.episodes(env.step, env.reset, actions)
            else:
                env.reset()
                steps = loops.repeat(env.step, actions)
            started = time.perf_counter()
            steps(calls)
            return time.perf_counter() - started

    with contextlib.closing(env):
        yield loop


def cases() -> Iterator[Case]:
    for size in (None, 256):
        plain = partial(_stepping, "CartPole", size)
        name, target = f"CartPole, {size or 'single'}", _TARGET if size else {}
        yield Case(
            f"{name}, recorded", {OURS: partial(plain, recorded=True), _PLAIN: plain}, target
        )
        measured = partial(plain, coverage="eu.iv4xr.rl.environment.cartpole.*")
        yield Case(f"{name}, with coverage", {OURS: measured, _PLAIN: plain}, target)
    plain = partial(_stepping, "bench.Boxes", 256, classpath=CLASSPATH, share="org.dyn4j.*")
    measured = partial(plain, coverage="org.dyn4j.*")
    yield Case("dyn4j, 256, with coverage", {OURS: measured, _PLAIN: plain}, _TARGET, 10)
