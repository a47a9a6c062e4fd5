"""Other shapes and interfaces."""

import asyncio
import contextlib
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.spaces import GraphInstance
from gymnasium.vector import SyncVectorEnv

import iv4xrl
from benchmarks import contenders as c
from benchmarks import loops, peers
from benchmarks.groups.single import USUAL, against_usual
from benchmarks.measure import CLASSPATH, OURS, Case, Contender, Gauge, Loop

KEYS = [f"key{index}" for index in range(50)]


def nested(java_map: Any, depth: int = 8) -> dict[str, Any]:
    below = java_map.get("below")
    inner = np.array(below) if depth == 1 else nested(below, depth - 1)
    return {"below": inner, "here": np.array(java_map.get("here"))}


def keyed(java_map: Any) -> dict[str, Any]:
    return {key: np.array(java_map.get(key)) for key in KEYS}


@dataclass(frozen=True)
class Shape:
    """A class of `Shapes`, and the Python that a user of JPype writes for it."""

    name: str
    observe: Callable[[Any], Any] = lambda r: np.array(r.floats)
    inform: Callable[[Any], dict[str, Any]] | None = None
    act: Callable[[Any], Callable[[Any], Any]] = lambda peer: peer.step


SHAPES = {
    "a Dict of 50 keys": Shape("FiftyKeys", lambda r: keyed(r.map)),
    "Dicts 8 deep": Shape("Deep", lambda r: nested(r.map)),
    "a Dict action": Shape(
        "DictAction", act=lambda peer: lambda a: peer.stepOrder(a["gear"], a["pedals"])
    ),
    "a MultiDiscrete action": Shape("MultiAction", act=lambda peer: peer.stepInts),
    "a Box action": Shape("BoxAction", act=lambda peer: peer.stepFloats),
    "info of 30 changing keys": Shape(
        "Informative", inform=lambda r: {str(key): float(value) for key, value in r.info.items()}
    ),
    "10 KB of Text": Shape("LongText", lambda r: str(r.text)),
    "a Sequence of 1000": Shape("Points", lambda r: np.array(r.rows)),
    "a Graph of 600 edges": Shape(
        "Network",
        lambda r: GraphInstance(
            np.array(r.rows), np.array(r.edges), np.array(r.links).reshape(-1, 2)
        ),
    ),
    "episodes of two steps": Shape("Brief"),
    "masks in info": Shape("Masked", inform=lambda r: {"action_mask": np.array(r.mask)}),
    "a loop-owning system": Shape("Looping"),
}


def open_ours(name: str, size: int | None = None, **keywords: Any) -> Any:
    java_class = f"bench.Shapes${name}"
    if size is None:
        return iv4xrl.launch(java_class, classpath=CLASSPATH, **keywords)
    return contextlib.closing(iv4xrl.launch_vec(java_class, size, classpath=CLASSPATH, **keywords))


def samples(space: Any) -> list[Any]:
    space.seed(0)
    drawn = [space.sample() for _ in range(64)]
    return [int(each) if isinstance(each, np.integer) else each for each in drawn]


@contextlib.contextmanager
def ours(name: str, size: int | None = None, **keywords: Any) -> Iterator[Loop]:
    with open_ours(name, size, **keywords) as env:
        actions = samples(env.action_space)
        env.reset()
        yield (
            loops.repeat(env.step, actions)
            if size
            else loops.episodes(env.step, env.reset, actions)
        )


def jpype_env(label: str, spaces: tuple[Any, Any]) -> Any:
    shape = SHAPES[label]
    peer = peers.jpype_class("bench.ShapePeer")(f"bench.Shapes${shape.name}")
    call, observe, inform = shape.act(peer), shape.observe, shape.inform

    def step(action: Any) -> Any:
        r = call(action)
        return observe(r), r.reward, r.terminated, r.truncated, inform(r) if inform else {}

    def reset(**_: Any) -> Any:
        r = peer.reset()
        return observe(r), inform(r) if inform else {}

    env: Any = gym.Env()
    env.observation_space, env.action_space = spaces
    env.step, env.reset = step, reset
    return env


@contextlib.contextmanager
def usual(label: str, size: int | None = None) -> Iterator[Loop]:
    with open_ours(SHAPES[label].name) as model:
        make = partial(jpype_env, label, (model.observation_space, model.action_space))
    if size is None:
        env = make()
        yield loops.episodes(env.step, env.reset, samples(env.action_space))
    else:
        envs = SyncVectorEnv([make] * size)
        envs.reset()
        yield loops.repeat(envs.step, samples(envs.action_space))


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
    yield against_usual("a 1080p frame", c.pixels(1080, 1920), 2)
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
