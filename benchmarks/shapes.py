"""The environments of `Shapes.java`, through iv4xrl and through JPype."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.spaces import GraphInstance
from gymnasium.vector import SyncVectorEnv

import iv4xrl
from benchmarks import loops, peers
from benchmarks.measure import CLASSPATH, Loop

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
    "state in a static field": Shape("Legacy"),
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


def jpype_maker(label: str) -> Callable[[], Any]:
    with open_ours(SHAPES[label].name) as model:
        return partial(jpype_env, label, (model.observation_space, model.action_space))


@contextlib.contextmanager
def usual(label: str, size: int | None = None) -> Iterator[Loop]:
    make = jpype_maker(label)
    if size is None:
        env = make()
        yield loops.episodes(env.step, env.reset, samples(env.action_space))
    else:
        envs = SyncVectorEnv([make] * size)
        envs.reset()
        yield loops.repeat(envs.step, samples(envs.action_space))
