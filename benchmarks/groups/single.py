"""One environment, a step."""

import contextlib
import statistics
import sys
import time
from collections.abc import Iterator
from functools import partial

import gymnasium as gym
import psutil

from benchmarks import contenders as c
from benchmarks import loops
from benchmarks.measure import OURS, Case, Contender, Gauge, Loop

USUAL, TUNED, PY4J = "JPype, usual", "JPype, hand-tuned", "Py4J, tuned"


@contextlib.contextmanager
def thinking(contender: Contender) -> Iterator[Loop]:
    with contender() as loop:
        # At a millisecond a step, the JIT would take minutes to see enough calls.
        loop(50_000)
        yield loops.after_thinking(loop, 1e-3)


@contextlib.contextmanager
def eight(contender: Contender) -> Iterator[Loop]:
    with contextlib.ExitStack() as stack:
        inners = [stack.enter_context(contender()) for _ in range(8)]
        for inner in inners:
            inner(30_000)
        yield loops.in_turn(inners)


@contextlib.contextmanager
def crowded(contender: Contender) -> Iterator[Loop]:
    """With a busy process for each core, which runs only during this contender's turns."""
    hog = [sys.executable, "-c", "import os\np = os.getppid()\nwhile os.getppid() == p: pass"]
    hogs = [psutil.Popen(hog) for _ in range(psutil.cpu_count() or 1)]

    def loop(calls: int) -> None:
        for each in hogs:
            each.resume()
        inner(calls)
        for each in hogs:
            each.suspend()

    try:
        for each in hogs:
            each.suspend()
        with contender() as inner:
            inner(20_000)
            yield loop
    finally:
        for each in hogs:
            each.kill()
            each.wait()


@contextlib.contextmanager
def our_start() -> Iterator[Loop]:
    def once() -> float:
        started = time.perf_counter()
        with gym.make("iv4xrl/CartPole-v1") as env:
            env.reset()
            return time.perf_counter() - started

    yield lambda calls: sum(once() for _ in range(calls))


@contextlib.contextmanager
def bare_start() -> Iterator[Loop]:
    def once() -> float:
        started = time.perf_counter()
        with c.bare_socket() as socket:
            socket.send(b"")
            socket.recv()
            return time.perf_counter() - started

    yield lambda calls: sum(once() for _ in range(calls))


def resident_megabytes(steps: int) -> float:
    with gym.make("iv4xrl/CartPole-v1") as env:
        loops.episodes(env.step, env.reset, loops.random_actions(2))(steps)
        return psutil.Process(env.get_wrapper_attr("server_pid")).memory_info().rss / 1e6


def idle_percent() -> float:
    with gym.make("iv4xrl/CartPole-v1") as env:
        loops.episodes(env.step, env.reset, loops.random_actions(2))(10_000)
        time.sleep(1)
        both = [psutil.Process(), psutil.Process(env.get_wrapper_attr("server_pid"))]
        for process in both:
            process.cpu_percent()
        time.sleep(5)
        return statistics.fsum(process.cpu_percent() for process in both)


def against_usual(
    name: str, subject: c.Subject, target: float, size: int | None = None
) -> Iterator[Case]:
    for label, used in c.as_used(name, subject).items():
        both = {OURS: partial(c.ours, used, size), USUAL: partial(c.jpype_usual, used, size)}
        yield Case(label, both, {USUAL: target})


def cases() -> Iterator[Case | Gauge]:
    ours, usual = partial(c.ours, c.CARTPOLE), partial(c.jpype_usual, c.CARTPOLE)
    python = "Gymnasium's CartPole"
    yield Case(
        "CartPole",
        {OURS: ours, USUAL: usual, TUNED: c.jpype_tuned, PY4J: c.py4j_tuned}
        | {python: c.gymnasium_cartpole},
        {USUAL: 2, PY4J: 15, python: 3},
    )
    yield from against_usual("GridWorld (Dict, info)", c.GRID_WORLD, 2)
    yield from against_usual("84×84×3 image", c.pixels(84, 84), 2)
    yield from against_usual("256×256×3 image", c.pixels(256, 256), 1.5)
    three: dict[str, Contender] = {OURS: ours, PY4J: c.py4j_tuned, USUAL: usual}
    yield Case(
        "1 ms of Python between steps",
        {name: partial(thinking, each) for name, each in three.items()},
        {PY4J: 1 / 0.6},
    )
    yield Case("both sides on one core", three, {PY4J: 1}, one_core=True)
    yield Case(
        "8 environments in turn",
        {name: partial(eight, each) for name, each in three.items()},
        {PY4J: 1},
    )
    bare = "bare pyzmq to JeroMQ"
    zeromq: dict[str, Contender] = {OURS: partial(ours, transport="zmq"), bare: c.bare_zmq}
    yield Case('transport="zmq"', zeromq, {bare: 1 / 1.3}, warm_up_seconds=6)
    busy = {name: partial(crowded, each) for name, each in three.items()}
    yield Case("every core busy", busy)
    busy = {name: partial(crowded, each) for name, each in zeromq.items()}
    yield Case('every core busy, transport="zmq"', busy, warm_up_seconds=4)
    yield Case("gym.make to first observation", {OURS: our_start, bare: bare_start}, {bare: 1 / 3})
    yield Gauge("resident memory at the start", partial(resident_megabytes, 1), "MB", 100)
    yield Gauge("resident memory, 10⁶ steps on", partial(resident_megabytes, 10**6), "MB", 100)
    yield Gauge("idle, both sides", idle_percent, "% of a core", 1)
