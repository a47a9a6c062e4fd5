"""The four ways to get an environment: launched or connected, single or vector."""

import dataclasses
import numbers
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from gymnasium.envs.registration import EnvSpec
from gymnasium.vector import AutoresetMode

from iv4xrl.jvm.program import Classpath, PathLike, resolve
from iv4xrl.proxies.env import Env
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.session.recipe import Connect, Launch, Recipe, Transport


def launch(
    environment: PathLike,
    *,
    classpath: Classpath = (),
    config: Mapping[str, Any] | None = None,
    jvm_options: str | Iterable[str] = (),
    render_mode: str | None = None,
    max_episode_steps: int | None = None,
    timeout: float | None = 60.0,
    transport: Transport = "auto",
) -> Env:
    """Starts a JVM for one environment, and ends it on `close`.

    Args:
        environment: a class name, or a bundled environment's name.
        classpath: jars and folders, with wildcards.
        config: the fields of the environment's config record.
        jvm_options: such as `["-Xmx2g"]`.
        render_mode: "human", "rgb_array" or "ansi", as far as the environment offers them.
        max_episode_steps: replaces the environment's own step limit; -1 lifts it.
        timeout: seconds to wait for any one reply; None waits for ever.
        transport: "auto" takes shared memory ("shm") where it can, and else ZeroMQ ("zmq").
    """
    server = _launch(environment, classpath, jvm_options, ())
    recipe = Recipe(server, dict(config or {}), max_episode_steps, timeout, transport)
    return _single(recipe, render_mode)


def connect(
    address: str = "tcp://127.0.0.1:5555",
    environment: str | None = None,
    *,
    config: Mapping[str, Any] | None = None,
    render_mode: str | None = None,
    max_episode_steps: int | None = None,
    timeout: float | None = 60.0,
    transport: Transport = "auto",
) -> Env:
    """Opens an environment on a running server: by default, the first that it serves.

    The keywords are those of `launch`.
    """
    server = Connect(address, environment)
    recipe = Recipe(server, dict(config or {}), max_episode_steps, timeout, transport)
    return _single(recipe, render_mode)


def launch_vec(
    environment: PathLike,
    num_envs: int = 1,
    *,
    classpath: Classpath = (),
    config: Mapping[str, Any] | None = None,
    jvm_options: str | Iterable[str] = (),
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    isolation: Literal["auto", "process"] = "auto",
    share: str | Iterable[str] = (),
    render_mode: str | None = None,
    max_episode_steps: int | None = None,
    timeout: float | None = 60.0,
    transport: Transport = "auto",
) -> VectorEnv:
    """Starts a JVM for `num_envs` instances, which step in one crossing.

    Besides the keywords of `launch`:
        autoreset_mode: one of Gymnasium's three.
        isolation: "auto" gives each instance its own copy of classes whose static fields can
            change; "process" gives each a JVM.
        share: classes and packages (`"com.acme.*"`) that need no copies.
    """
    if isolation not in ("auto", "process"):
        raise ValueError(f"isolation is {isolation!r}; use 'auto' or 'process'")
    server = _launch(environment, classpath, jvm_options, share)
    recipe = Recipe(server, dict(config or {}), max_episode_steps, timeout, transport)
    servers = [server] * (_checked(num_envs) if isolation == "process" else 1)
    return VectorEnv(_spread(recipe, servers, num_envs), autoreset_mode, render_mode)


def connect_vec(
    addresses: str | Sequence[str],
    environment: str | None = None,
    *,
    num_envs: int = 1,
    config: Mapping[str, Any] | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    render_mode: str | None = None,
    max_episode_steps: int | None = None,
    timeout: float | None = 60.0,
    transport: Transport = "auto",
) -> VectorEnv:
    """Spreads `num_envs` instances evenly over running servers, which step at the same time.

    The keywords are those of `launch_vec`.
    """
    listed = [addresses] if isinstance(addresses, str) else addresses
    servers = [Connect(address, environment) for address in listed]
    if not servers:
        raise ValueError("there are no addresses to connect to")
    recipe = Recipe(servers[0], dict(config or {}), max_episode_steps, timeout, transport)
    return VectorEnv(_spread(recipe, servers, num_envs), autoreset_mode, render_mode)


def _launch(
    environment: PathLike,
    classpath: Classpath,
    jvm_options: str | Iterable[str],
    share: str | Iterable[str],
) -> Launch:
    options = shlex.split(jvm_options) if isinstance(jvm_options, str) else jvm_options
    patterns = [share] if isinstance(share, str) else share
    return Launch(resolve(environment, classpath), tuple(options), tuple(patterns))


def _single(recipe: Recipe, render_mode: str | None) -> Env:
    env = Env(recipe, render_mode)
    # Gymnasium's checker and data collectors make more of an environment through its spec.
    env.spec = EnvSpec(
        "iv4xrl/" + re.sub(r"[^\w.]", "_", env.name),
        entry_point="iv4xrl.api:from_spec",
        kwargs={"recipe": dataclasses.asdict(recipe), "render_mode": render_mode},
        order_enforce=False,
        disable_env_checker=True,
    )
    return env


def from_spec(recipe: dict[str, Any], render_mode: str | None) -> Env:
    """The entry point of the spec that `launch` and `connect` give their environments."""
    return Env(Recipe.from_dict(recipe), render_mode)


def _checked(num_envs: int) -> int:
    if not isinstance(num_envs, numbers.Integral) or not 0 < num_envs < 2**31:
        raise ValueError(f"num_envs is {num_envs!r}; it must be a positive integer")
    return int(num_envs)


def _spread(recipe: Recipe, servers: Sequence[Launch | Connect], num_envs: int) -> list[Recipe]:
    size = _checked(num_envs)
    servers = servers[:size]
    edges = [index * size // len(servers) for index in range(len(servers) + 1)]
    return [
        dataclasses.replace(recipe, server=server, first=start, count=stop - start)
        for server, start, stop in zip(servers, edges, edges[1:], strict=False)
    ]
