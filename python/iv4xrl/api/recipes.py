"""Turns a caller's keywords, whose names have been checked, into recipes."""

import dataclasses
import numbers
import os
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from iv4xrl.jvm import coverage
from iv4xrl.jvm.program import PathLike, resolve
from iv4xrl.session.recipe import Recipe
from iv4xrl.session.servers import Connect, Launch, SharedJvm

_DEBUG_PORT = 5005
_PASSED_ON = (
    "max_episode_steps",
    "timeout",
    "transport",
    "on_error",
    "invariants",
    "num_threads",
    "copy",
)


def recipe(server: Launch | Connect | SharedJvm, keywords: Mapping[str, Any]) -> Recipe:
    given = {k: keywords[k] for k in _PASSED_ON if k in keywords}
    if keywords.get("debug"):
        given["timeout"] = None
    return Recipe(server, _config(keywords.get("config")), **given)


def _config(config: Any) -> dict[str, Any]:
    if config is not None and not isinstance(config, Mapping):
        raise TypeError(
            f"config is {config!r:.80}; it must be a dict, or for a vector a list of dicts"
        )
    return dict(config or {})


def launching(environment: PathLike, keywords: Mapping[str, Any]) -> Launch:
    options = split_options(keywords.get("jvm_options", ()))
    if debug := keywords.get("debug"):
        address = f"127.0.0.1:{_DEBUG_PORT if debug is True else int(debug)}"
        options.append(f"-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address={address}")
    options += coverage.jvm_options(
        keywords.get("coverage", ()), keywords.get("coverage_reward", False)
    )
    share = keywords.get("share", ())
    program = resolve(environment, keywords.get("classpath", ()))
    shared = (share,) if isinstance(share, str) else tuple(share)
    return Launch(program, tuple(options), shared, _output(keywords.get("output")))


def _output(output: object) -> str | None:
    if output is None:
        return None
    if not (output and isinstance(output, str | os.PathLike)):
        raise ValueError(f"output is {output!r:.80}; give a file's name, or os.devnull to drop it")
    return os.path.abspath(os.path.expanduser(output))


def split_options(options: str | Iterable[str]) -> list[str]:
    """Text is split as a shell would, but the backslashes of a Windows path stay."""
    if not isinstance(options, str):
        return list(options)
    return shlex.split(options.replace("\\", "\\\\") if os.name == "nt" else options)


def connecting(address: str, environment: str | None, keywords: Mapping[str, Any]) -> Connect:
    if named := re.fullmatch(r"(tcp://[^/]+)/(.*)", address):
        address, environment = named[1], environment or named[2] or None
    key = keywords.get("key")
    return Connect(address, environment, None if key is None else os.path.abspath(key))


def batch_size(num_envs: int) -> int:
    if not isinstance(num_envs, numbers.Integral) or not 0 < num_envs < 2**31:
        raise ValueError(f"num_envs is {num_envs!r}; it must be a positive integer")
    return int(num_envs)


def spread(
    servers: Sequence[Launch | Connect], size: int, keywords: Mapping[str, Any]
) -> list[Recipe]:
    """Equal shares of `size` instances. A server that would get none gets no recipe."""
    servers = servers[:size]
    edges = [index * size // len(servers) for index in range(len(servers) + 1)]
    config = keywords.get("config")
    each = [_config(one) for one in config] if isinstance(config, list | tuple) else None
    if each is not None and len(each) != size:
        raise ValueError(f"there are {len(each)} configs for {size} instances")
    shares = []
    for server, start, stop in zip(servers, edges, edges[1:], strict=False):
        common = recipe(server, {**keywords, "config": None} if each else keywords)
        own = each[start:stop] if each else common.config
        shares.append(dataclasses.replace(common, config=own, first=start, count=stop - start))
    return shares
