"""Ours and each peer, as loops over the same Java classes. All return fresh NumPy arrays."""

import contextlib
import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, get_args

import gymnasium as gym
import numpy as np
import zmq

import iv4xrl
from benchmarks import loops, peers
from benchmarks.measure import CLASSPATH, Loop


@dataclass(frozen=True)
class Subject:
    """An environment class with a `Discrete` action space."""

    java_class: str
    config: Mapping[str, Any] = field(default_factory=dict)
    choices: int = 2
    form: str = "floats"
    """Which field of the peers' result object holds the observation: floats, bytes or grid."""
    shape: tuple[int, ...] = (-1,)
    use: loops.Use | None = None
    classpath: Sequence[str] = tuple(CLASSPATH)


CARTPOLE = Subject("eu.iv4xr.rl.environment.cartpole.CartPole")
GRID_WORLD = Subject("eu.iv4xr.rl.environment.grid.GridWorld", choices=4, form="grid")
_SIGNALS = struct.Struct("<d??")


def pixels(height: int, width: int) -> Subject:
    config = {"height": height, "width": width}
    return Subject("bench.Pixels", config, form="bytes", shape=(height, width, 3))


def as_used(name: str, subject: Subject) -> dict[str, Subject]:
    """The cases of a subject, by name. A picture is timed only as a trainer uses it."""
    if subject.shape[2:] != (3,):
        return {name: subject}
    return {f"{name}, {use}": replace(subject, use=use) for use in get_args(loops.Use)}


def driven(
    subject: Subject,
    size: int | None,
    step: Callable[[Any], Any],
    reset: Callable[[], Any] | None = None,
) -> Loop:
    """Random actions for a batch that resets itself, or for one environment and its `reset`."""
    actions = loops.random_actions(subject.choices, size)
    if subject.use:
        if reset:
            reset()
        step = loops.using(step, subject.use, step(actions[-1])[0])
    return loops.episodes(step, reset, actions) if reset else loops.repeat(step, actions)


def _keywords(subject: Subject) -> dict[str, Any]:
    return {"classpath": list(subject.classpath), "config": subject.config}


def open_single(subject: Subject, **keywords: Any) -> Any:
    return iv4xrl.launch(subject.java_class, **_keywords(subject) | keywords)


@contextlib.contextmanager
def open_vector(subject: Subject, size: int, **keywords: Any) -> Iterator[Any]:
    """Reset with the seeds that the peers use."""
    keywords = _keywords(subject) | keywords
    with contextlib.closing(iv4xrl.launch_vec(subject.java_class, size, **keywords)) as envs:
        envs.reset(seed=0)
        yield envs


@contextlib.contextmanager
def ours(subject: Subject, size: int | None = None, **keywords: Any) -> Iterator[Loop]:
    if size is None:
        with open_single(subject, **keywords) as env:
            yield driven(subject, size, env.step, env.reset)
    else:
        with open_vector(subject, size, **keywords) as envs:
            yield driven(subject, size, envs.step)


def jpype_peer(subject: Subject, size: int | None = None) -> Any:
    config = peers.jpype_class("java.util.HashMap", subject.classpath)(dict(subject.config))
    if size is None:
        return peers.jpype_class("bench.Peer")(subject.java_class, config)
    return peers.jpype_class("bench.BatchPeer")(subject.java_class, config, size)


@contextlib.contextmanager
def jpype_usual(subject: Subject, size: int | None = None) -> Iterator[Loop]:
    """One call a step or a batch, a result object, and `np.array` of its fields."""
    if size is None:
        yield driven(subject, size, *jpype_calls(subject))
    else:
        yield driven(subject, size, jpype_batch_step(subject, size))


def jpype_batch_step(subject: Subject, size: int) -> Callable[[np.ndarray], Any]:
    return _usual_batch(jpype_peer(subject, size).step, subject, size)


def jpype_calls(subject: Subject) -> tuple[Callable[[int], Any], Callable[[], Any]]:
    """The usual `step` and `reset` of one environment."""
    peer = jpype_peer(subject)

    def floats(action: int) -> Any:
        r = peer.step(action)
        return np.array(r.floats), r.reward, r.terminated, r.truncated, {}

    def image(action: int) -> Any:
        r = peer.step(action)
        picture = np.array(r.bytes).view(np.uint8).reshape(subject.shape)
        return picture, r.reward, r.terminated, r.truncated, {}

    def grid(action: int) -> Any:
        r = peer.step(action)
        observation = {"agent": np.array(r.agent), "target": np.array(r.target)}
        return observation, r.reward, r.terminated, r.truncated, {"distance": r.distance}

    def reset() -> Any:
        r = peer.reset()
        if subject.form == "grid":
            return {"agent": np.array(r.agent), "target": np.array(r.target)}, r.distance
        if subject.form == "bytes":
            return np.array(r.bytes).view(np.uint8).reshape(subject.shape)
        return np.array(r.floats)

    return {"floats": floats, "bytes": image, "grid": grid}[subject.form], reset


def _usual_batch(call: Any, subject: Subject, size: int) -> Callable[[np.ndarray], Any]:
    def step(actions: np.ndarray) -> Any:
        r, info = call(actions), {}
        observations: Any
        if subject.form == "floats":
            observations = np.array(r.floats)
        elif subject.form == "flat":
            observations = np.array(r.flatFloats).reshape(size, -1)
        elif subject.form == "bytes":
            observations = np.array(r.bytes).view(np.uint8).reshape(size, *subject.shape)
        else:
            observations = {"agent": np.array(r.agents), "target": np.array(r.targets)}
            info = {"distance": np.array(r.distances), "_distance": np.ones(size, bool)}
        return (
            observations,
            np.array(r.rewards),
            np.array(r.terminated),
            np.array(r.truncated),
            info,
        )

    return step


@contextlib.contextmanager
def jpype_flat(size: int) -> Iterator[Loop]:
    """As usual, but Java flattens CartPole's observations into one array."""
    step = _usual_batch(jpype_peer(CARTPOLE, size).stepFlat, Subject("", form="flat"), size)
    yield loops.repeat(step, loops.random_actions(2, size))


@contextlib.contextmanager
def java_loop(subject: Subject, size: int) -> Iterator[Loop]:
    """One thread in Java, timed there."""
    import jpype

    plain_loop = jpype_peer(subject, size).plainLoop
    actions = jpype.JArray.of(np.array(loops.random_actions(subject.choices, size)))
    yield lambda calls: float(plain_loop(actions, calls))


def _columns(raw: Any, size: int) -> tuple[np.ndarray, ...]:
    return (
        np.ndarray((size, 4), np.float32, raw),
        np.ndarray(size, np.float64, raw, 16 * size),
        np.ndarray(size, bool, raw, 24 * size),
        np.ndarray(size, bool, raw, 25 * size),
    )


@contextlib.contextmanager
def jpype_tuned(size: int | None = None) -> Iterator[Loop]:
    """CartPole through direct buffers, with no result object."""
    import jpype.nio

    peer, raw = jpype_peer(CARTPOLE, size), bytearray(26 * (size or 1))
    direct, step_into = jpype.nio.convertToDirectBuffer, peer.stepInto
    if size is None:
        peer.share(direct(raw))
        copy, unpack = np.ndarray(4, np.float32, raw).copy, _SIGNALS.unpack_from

        def step(action: int) -> Any:
            step_into(action)
            reward, terminated, truncated = unpack(raw, 16)
            return copy(), reward, terminated, truncated, {}

        yield loops.episodes(step, lambda: step(-1), loops.random_actions(2))
        return
    chosen = bytearray(size)
    peer.share(direct(chosen), direct(raw))
    view = np.frombuffer(chosen, np.uint8)
    observations, rewards, terminated, truncated = _columns(raw, size)

    def step_batch(actions: np.ndarray) -> Any:
        view[:] = actions
        step_into()
        return observations.copy(), rewards.copy(), terminated.copy(), truncated.copy(), {}

    yield loops.repeat(step_batch, loops.random_actions(2, size))


def _over_bytes(exchange: Callable[[int], bytes]) -> Loop:
    def step(action: int) -> Any:
        raw = exchange(action)
        return np.frombuffer(raw, np.float32, 4).copy(), *_SIGNALS.unpack_from(raw, 16), {}

    return loops.episodes(step, lambda: step(-1), loops.random_actions(2))


@contextlib.contextmanager
def py4j_tuned(size: int | None = None) -> Iterator[Loop]:
    """CartPole in one call that returns bytes."""
    with peers.py4j_jvm() as jvm:
        config = jvm.java.util.HashMap()
        if size is None:
            yield _over_bytes(jvm.bench.Peer(CARTPOLE.java_class, config).stepBytes)
            return
        step_bytes = jvm.bench.BatchPeer(CARTPOLE.java_class, config, size).stepBytes

        def step(actions: np.ndarray) -> Any:
            return _columns(bytearray(step_bytes(actions.astype(np.uint8).tobytes())), size)

        yield loops.repeat(step, loops.random_actions(2, size))


@contextlib.contextmanager
def bare_socket(*arguments: str) -> Iterator[zmq.Socket[bytes]]:
    with (
        peers.java_program("bench.BareServer", *arguments) as address,
        zmq.Context() as context,
        context.socket(zmq.REQ) as socket,
    ):
        socket.connect(address)
        yield socket


@contextlib.contextmanager
def bare_zmq() -> Iterator[Loop]:
    """CartPole from pyzmq's REQ to JeroMQ's REP."""
    with bare_socket(CARTPOLE.java_class) as socket:

        def exchange(action: int) -> bytes:
            socket.send(action.to_bytes(1, "little", signed=True))
            return socket.recv()

        yield _over_bytes(exchange)


@contextlib.contextmanager
def gymnasium_cartpole(size: int | None = None) -> Iterator[Loop]:
    """Python's CartPole with no wrapper, or for a batch its NumPy version."""
    if size is None:
        env = gym.make("CartPole-v1").unwrapped
        yield loops.episodes(env.step, env.reset, loops.random_actions(2))
        return
    envs = gym.make_vec("CartPole-v1", size, vectorization_mode="vector_entry_point")
    envs.reset(seed=0)
    yield loops.repeat(envs.step, loops.random_actions(2, size))


@contextlib.contextmanager
def envpool_cartpole(size: int, threads: int) -> Iterator[Loop]:
    import envpool

    gym.logger.min_level = gym.logger.ERROR
    envs = envpool.make_gymnasium("CartPole-v1", num_envs=size, num_threads=threads)
    envs.reset()
    yield loops.repeat(envs.step, [each.astype(np.int32) for each in loops.random_actions(2, size)])
