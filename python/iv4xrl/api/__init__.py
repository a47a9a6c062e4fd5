"""The ways to get an environment: launched or connected, single or vector."""

import dataclasses
import re
from collections.abc import Sequence

from gymnasium.envs.registration import EnvSpec
from gymnasium.vector import AutoresetMode
from typing_extensions import Unpack

from iv4xrl import specs
from iv4xrl.api import recipes
from iv4xrl.api.keywords import (
    ConnectKeywords,
    ConnectVecKeywords,
    InstanceKeywords,
    LaunchKeywords,
    LaunchVecKeywords,
    ServerKeywords,
    VectorKeywords,
    require_known,
)
from iv4xrl.jvm.program import PathLike
from iv4xrl.jvm.progress import stage
from iv4xrl.proxies.env import Env
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.session.recipe import Recipe
from iv4xrl.session.servers import SharedJvm


@stage("Starting")
def launch(environment: PathLike, **keywords: Unpack[LaunchKeywords]) -> Env:
    """Starts a JVM for one environment, and ends it on `close`.

    Args:
        environment: a class name, a bundled environment's name, a `.java` file or a folder of
            them, a Maven project's folder, or jars or a folder of classes.
        classpath: jars, folders of classes, `.java` files and Maven projects, with wildcards.
        config: the fields of the environment's config record.
        jvm_options: such as `["-Xmx2g"]`.
        output: a file to which the system's output is appended; `os.devnull` drops it.
        coverage: the classes, such as `"com.acme.*"`, of which info reports `new_coverage`.
        coverage_reward: makes `new_coverage` the reward.
        debug: makes the JVM wait for a debugger on port 5005, or this port; lifts `timeout`.
        render_mode: "human", "rgb_array" or "ansi", as far as the environment offers them.
        max_episode_steps: replaces the environment's own step limit; -1 lifts it.
        on_error: "truncate" makes an exception in a step end only its episode; by default "raise".
        invariants: False leaves the `@Invariant` methods unchecked.
        timeout: seconds to wait for any one reply, by default 60; None waits for ever.
        transport: "shm" for shared memory, "zmq" for ZeroMQ; "auto", the default, prefers "shm".
    """
    require_known("launch", keywords, LaunchKeywords)
    return _single(recipes.recipe(recipes.launching(environment, keywords), keywords), keywords)


def connect(
    address: str = "tcp://127.0.0.1:5555",
    environment: str | None = None,
    **keywords: Unpack[ConnectKeywords],
) -> Env:
    """Opens an environment on a running server: by default, the first that it serves.

    `key` is a client's file from `iv4xrl keygen`. `config`, `render_mode`, `max_episode_steps`,
    `timeout` and `transport` are as for `launch`.
    """
    require_known("connect", keywords, ConnectKeywords)
    server = recipes.connecting(address, environment, keywords)
    return _single(recipes.recipe(server, keywords), keywords)


@stage("Starting")
def launch_vec(
    environment: PathLike, num_envs: int = 1, **keywords: Unpack[LaunchVecKeywords]
) -> VectorEnv:
    """Starts a JVM for `num_envs` instances, which step in one crossing.

    Besides the keywords of `launch`:
        autoreset_mode: one of Gymnasium's three, by default next-step.
        config: may also be a list, with one for each instance.
        copy: False returns observations as read-only views, valid until the next call.
        num_threads: how many instances of a JVM may step at once; by default the server chooses.
        on_crash: "truncate" restarts a lost JVM and truncates its episodes; by default "raise".
        isolation: "auto", the default, gives each instance its own static fields; "process" gives
            each a JVM.
        share: classes and packages (`"com.acme.*"`) whose static fields all instances share.
    """
    require_known("launch_vec", keywords, LaunchVecKeywords)
    size, isolation = recipes.batch_size(num_envs), keywords.get("isolation", "auto")
    servers = [recipes.launching(environment, keywords)] * (size if isolation == "process" else 1)
    return _vector(recipes.spread(servers, size, keywords), keywords)


def connect_vec(
    addresses: str | Sequence[str],
    environment: str | None = None,
    *,
    num_envs: int = 1,
    **keywords: Unpack[ConnectVecKeywords],
) -> VectorEnv:
    """Spreads `num_envs` instances evenly over running servers, which step at the same time.

    The keywords are those of `connect`, with `autoreset_mode` and `on_crash` of `launch_vec`.
    """
    require_known("connect_vec", keywords, ConnectVecKeywords)
    listed = [addresses] if isinstance(addresses, str) else addresses
    servers = [recipes.connecting(address, environment, keywords) for address in listed]
    if not servers:
        raise ValueError("there are no addresses to connect to")
    return _vector(recipes.spread(servers, recipes.batch_size(num_envs), keywords), keywords)


class Server:
    """One launched JVM that holds many single environments, each with a session of its own.

    `classpath`, `jvm_options`, `output`, `share` and `timeout` are as for `launch_vec`. It is
    thread-safe, and a dead JVM is started again.
    """

    def __init__(self, environment: PathLike, **keywords: Unpack[ServerKeywords]) -> None:
        require_known("Server", keywords, ServerKeywords)
        launched = recipes.launching(environment, keywords)
        usual = recipes.recipe(launched, keywords)
        self._timeout = usual.timeout
        self._jvm = SharedJvm(launched, usual.seconds)

    def connect(self, **keywords: Unpack[InstanceKeywords]) -> Env:
        """`config`, `render_mode`, `max_episode_steps` and `transport` are as for `launch`."""
        require_known("Server.connect", keywords, InstanceKeywords)
        recipe = recipes.recipe(self._jvm, {**keywords, "timeout": self._timeout})
        return Env(recipe, keywords.get("render_mode"))

    def close(self) -> None:
        self._jvm.close()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _vector(shares: list[Recipe], keywords: VectorKeywords) -> VectorEnv:
    mode = keywords.get("autoreset_mode", AutoresetMode.NEXT_STEP)
    return VectorEnv(shares, mode, keywords.get("render_mode"), keywords.get("on_crash", "raise"))


def _single(recipe: Recipe, keywords: InstanceKeywords) -> Env:
    env = Env(recipe, keywords.get("render_mode"))
    # Gymnasium's checker and data collectors make more of an environment through its spec.
    env.spec = EnvSpec(
        "iv4xrl/" + re.sub(r"[^\w.]", "_", env.name),
        entry_point="iv4xrl.api.entry_points:remake",
        max_episode_steps=env.max_episode_steps,
        kwargs={"recipe": dataclasses.asdict(recipe), "render_mode": env.render_mode},
        order_enforce=False,
        disable_env_checker=True,
        additional_wrappers=specs.OPENING,
    )
    return env
