"""The ways to get an environment: launched or connected, single or vector."""

import dataclasses
import numbers
import os
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from gymnasium.envs.registration import EnvSpec
from gymnasium.vector import AutoresetMode

from iv4xrl.jvm.coverage import jvm_options as coverage_options
from iv4xrl.jvm.program import Classpath, PathLike, resolve
from iv4xrl.proxies.env import Env
from iv4xrl.proxies.vector import OnCrash, VectorEnv
from iv4xrl.session.recipe import Recipe, Transport
from iv4xrl.session.servers import Connect, Launch, SharedJvm

_DEBUG_PORT = 5005


def launch(
    environment: PathLike,
    *,
    classpath: Classpath = (),
    config: Mapping[str, Any] | None = None,
    jvm_options: str | Iterable[str] = (),
    coverage: str | Iterable[str] = (),
    coverage_reward: bool = False,
    debug: bool | int = False,
    render_mode: str | None = None,
    max_episode_steps: int | None = None,
    timeout: float | None = 60.0,
    transport: Transport = "auto",
) -> Env:
    """Starts a JVM for one environment, and ends it on `close`.

    Args:
        environment: a class name, a bundled environment's name, a `.java` file, jars, or a Maven
            project's folder.
        classpath: jars, folders of classes, `.java` files and Maven projects, with wildcards.
        config: the fields of the environment's config record.
        jvm_options: such as `["-Xmx2g"]`.
        coverage: the classes, such as `"com.acme.*"`, of which info reports `new_coverage`.
        coverage_reward: makes `new_coverage` the reward.
        debug: makes the JVM wait for a debugger on port 5005, or this port; lifts `timeout`.
        render_mode: "human", "rgb_array" or "ansi", as far as the environment offers them.
        max_episode_steps: replaces the environment's own step limit; -1 lifts it.
        timeout: seconds to wait for any one reply; None waits for ever.
        transport: "auto" takes shared memory ("shm") where it can, and else ZeroMQ ("zmq").
    """
    measuring = coverage_options(coverage, coverage_reward)
    server = _launch(environment, classpath, jvm_options, (), debug, measuring)
    timeout = None if debug else timeout
    recipe = Recipe(server, dict(config or {}), max_episode_steps, timeout, transport)
    return _single(recipe, render_mode)


def connect(
    address: str = "tcp://127.0.0.1:5555",
    environment: str | None = None,
    *,
    key: PathLike | None = None,
    config: Mapping[str, Any] | None = None,
    render_mode: str | None = None,
    max_episode_steps: int | None = None,
    timeout: float | None = 60.0,
    transport: Transport = "auto",
) -> Env:
    """Opens an environment on a running server: by default, the first that it serves.

    `key` is a client's file from `iv4xrl keygen`. The other keywords are those of `launch`.
    """
    server = _connect(address, environment, key)
    recipe = Recipe(server, dict(config or {}), max_episode_steps, timeout, transport)
    return _single(recipe, render_mode)


def launch_vec(
    environment: PathLike,
    num_envs: int = 1,
    *,
    classpath: Classpath = (),
    config: Mapping[str, Any] | None = None,
    jvm_options: str | Iterable[str] = (),
    coverage: str | Iterable[str] = (),
    coverage_reward: bool = False,
    debug: bool | int = False,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    on_crash: OnCrash = "raise",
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
        on_crash: "truncate" restarts a lost JVM and truncates its episodes, and does not raise.
        isolation: "auto" gives each instance its own copy of classes whose static fields can
            change; "process" gives each a JVM.
        share: classes and packages (`"com.acme.*"`) that need no copies.
    """
    if isolation not in ("auto", "process"):
        raise ValueError(f"isolation is {isolation!r}; use 'auto' or 'process'")
    measuring = coverage_options(coverage, coverage_reward)
    server = _launch(environment, classpath, jvm_options, share, debug, measuring)
    timeout = None if debug else timeout
    recipe = Recipe(server, dict(config or {}), max_episode_steps, timeout, transport)
    servers = [server] * (_checked(num_envs) if isolation == "process" else 1)
    return VectorEnv(_spread(recipe, servers, num_envs), autoreset_mode, render_mode, on_crash)


def connect_vec(
    addresses: str | Sequence[str],
    environment: str | None = None,
    *,
    num_envs: int = 1,
    key: PathLike | None = None,
    config: Mapping[str, Any] | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    on_crash: OnCrash = "raise",
    render_mode: str | None = None,
    max_episode_steps: int | None = None,
    timeout: float | None = 60.0,
    transport: Transport = "auto",
) -> VectorEnv:
    """Spreads `num_envs` instances evenly over running servers, which step at the same time.

    The keywords are those of `connect` and `launch_vec`.
    """
    listed = [addresses] if isinstance(addresses, str) else addresses
    servers = [_connect(address, environment, key) for address in listed]
    if not servers:
        raise ValueError("there are no addresses to connect to")
    recipe = Recipe(servers[0], dict(config or {}), max_episode_steps, timeout, transport)
    return VectorEnv(_spread(recipe, servers, num_envs), autoreset_mode, render_mode, on_crash)


class Server:
    """One launched JVM that holds many single environments, each with a session of its own.

    The keywords are those of `launch_vec`. It is thread-safe, and a dead JVM is started again.
    """

    def __init__(
        self,
        environment: PathLike,
        *,
        classpath: Classpath = (),
        jvm_options: str | Iterable[str] = (),
        share: str | Iterable[str] = (),
        timeout: float | None = 60.0,
    ) -> None:
        launched = _launch(environment, classpath, jvm_options, share, debug=False)
        self._timeout = timeout
        self._jvm = SharedJvm(launched, Recipe(launched, timeout=timeout).seconds)

    def connect(
        self,
        *,
        config: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        transport: Transport = "auto",
    ) -> Env:
        recipe = Recipe(self._jvm, dict(config or {}), max_episode_steps, self._timeout, transport)
        return Env(recipe, render_mode)

    def close(self) -> None:
        self._jvm.close()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _connect(address: str, environment: str | None, key: PathLike | None) -> Connect:
    if named := re.fullmatch(r"(tcp://[^/]+)/(.*)", address):
        address, environment = named[1], environment or named[2] or None
    return Connect(address, environment, None if key is None else os.path.abspath(key))


def _launch(
    environment: PathLike,
    classpath: Classpath,
    jvm_options: str | Iterable[str],
    share: str | Iterable[str],
    debug: bool | int,
    measuring: Sequence[str] = (),
) -> Launch:
    options = _split(jvm_options) if isinstance(jvm_options, str) else jvm_options
    if debug:
        address = f"127.0.0.1:{_DEBUG_PORT if debug is True else int(debug)}"
        agent = f"-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address={address}"
        options = [*options, agent]
    patterns = [share] if isinstance(share, str) else share
    return Launch(resolve(environment, classpath), (*options, *measuring), tuple(patterns))


def _split(options: str) -> list[str]:
    """As a shell would, but the backslashes of a Windows path stay."""
    return shlex.split(options.replace("\\", "\\\\") if os.name == "nt" else options)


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
