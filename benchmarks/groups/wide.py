"""Other shapes and interfaces."""

import asyncio
import contextlib
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import iv4xrl
from benchmarks import contenders as c
from benchmarks import loops, peers
from benchmarks.groups.single import USUAL, against_usual
from benchmarks.measure import OURS, Case, Contender, Gauge, Loop
from benchmarks.shapes import SHAPES, jpype_env, open_ours, ours, usual


@contextlib.contextmanager
def searching(jpype: bool) -> Iterator[Loop]:
    """A node of a tree search: restore, step and save."""
    with open_ours("Saving") as env:
        env.reset()
        root = env.snapshot()

        def expand(action: int) -> Any:
            env.restore(root)
            return env.step(action), env.snapshot()

        if jpype:
            peer = peers.jpype_class("bench.ShapePeer")("bench.Shapes$Saving")
            peer.reset()
            saved = peer.snapshot()

            def expand(action: int) -> Any:
                saved.restore()
                r = peer.step(action)
                return (
                    np.array(r.floats),
                    r.reward,
                    r.terminated,
                    r.truncated,
                    {},
                ), peer.snapshot()

        yield loops.repeat(expand, [0, 1])


@contextlib.contextmanager
def asking_masks() -> Iterator[Loop]:
    with open_ours("Masked") as env:
        yield loops.episodes(lambda a: (env.action_masks(), env.step(a))[1], env.reset, [0, 1])


@contextlib.contextmanager
def awaiting(jpype: bool) -> Iterator[Loop]:
    """JPype needs a thread to keep the loop running."""
    with open_ours("Saving", max_episode_steps=-1) as env:
        env.reset()
        step = env.step_async
        if jpype:
            theirs = jpype_env("episodes of two steps", (None, None))
            theirs.reset()
            step = partial(asyncio.to_thread, theirs.step)

        async def steps(calls: int) -> None:
            for _ in range(calls):
                await step(0)

        yield lambda calls: asyncio.run(steps(calls))


@contextlib.contextmanager
def halves(size: int) -> Iterator[Loop]:
    with contextlib.closing(iv4xrl.launch_vec("CartPole", size)) as envs:
        envs.reset(seed=0)
        envs.send(np.zeros(size, int))

        def turn(actions: np.ndarray) -> None:
            for _ in range(2):
                envs.send(actions, envs.recv(size // 2)[-1])

        yield loops.repeat(turn, loops.random_actions(2, size // 2))


@contextlib.contextmanager
def command(*arguments: str) -> Iterator[Loop]:
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    yield loops.repeat(run, [[sys.executable, *arguments]])


def pair(name: str, mine: Contender, theirs: Contender) -> Case:
    return Case(name, {OURS: mine, USUAL: theirs}, {USUAL: 2})


def cases() -> Iterator[Case | Gauge]:
    for label, shape in SHAPES.items():
        yield pair(label, partial(ours, shape.name), partial(usual, label))
    yield from against_usual("a 1080p frame", c.pixels(1080, 1920), 2)
    yield pair("action_masks() and a step", asking_masks, partial(usual, "masks in info"))
    yield pair("restore, step and snapshot", partial(searching, False), partial(searching, True))
    yield pair("step_async", partial(awaiting, False), partial(awaiting, True))
    synced = "JPype in SyncVectorEnv"
    for label, shape in SHAPES.items():
        both: dict[str, Contender] = {
            OURS: partial(ours, shape.name, 32),
            synced: partial(usual, label, 32),
        }
        yield Case(f"{label}, 32", both, {synced: 2})
    yield pair(
        "send and recv by halves, 256",
        partial(halves, 256),
        partial(c.jpype_usual, c.CARTPOLE, 256),
    )
    apart = partial(c.ours, c.CARTPOLE, 4, isolation="process")
    yield Case(
        'isolation="process", 4', {OURS: apart, USUAL: partial(c.jpype_usual, c.CARTPOLE, 4)}
    )
    for form in ("Flat", "Dict"):
        for size in (None, 256):
            written = "a hand-written space"
            both = {
                OURS: partial(ours, f"Derived{form}", size),
                written: partial(ours, f"Written{form}", size),
            }
            yield Case(
                f"a derived {form.lower()} space" + (f", {size}" if size else ""),
                both,
                {written: 0.8},
            )
    importing = "import gymnasium"
    both = {
        OURS: partial(command, "-m", "iv4xrl", "list"),
        importing: partial(command, "-c", importing),
    }
    yield Case("iv4xrl list", both)
