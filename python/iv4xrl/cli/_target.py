"""The ENV argument that subcommands share, and its options."""

import functools
import inspect
import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import click

import iv4xrl
from iv4xrl.api.keywords import (
    ConnectKeywords,
    ConnectVecKeywords,
    LaunchKeywords,
    LaunchVecKeywords,
)
from iv4xrl.cli._options import OPTIONS
from iv4xrl.jvm import logs
from iv4xrl.jvm.program import resolve

_KINDS = (
    "ENV is a name from `iv4xrl list`, a .java file or a folder of them, a Maven project, jars, "
    "a class on --classpath, or a server's tcp://HOST:PORT/NAME."
)


@dataclass(frozen=True)
class Target:
    """ENV with its options. It can be pickled, and opened any number of times."""

    name: str
    options: Mapping[str, Any]
    """By the keywords of `launch_vec`, or for an address those of `connect_vec`."""

    @property
    def address(self) -> str | None:
        return self.name if self.name.startswith("tcp://") else None

    def open(self, **keywords: Any) -> "iv4xrl.Env":
        """The options on how several instances run together hold of one anyway."""
        if self.address:
            return iv4xrl.connect(self.address, **self.keywords(ConnectKeywords) | keywords)
        return iv4xrl.launch(self.name, **self.keywords(LaunchKeywords) | keywords)

    def open_vec(self, num_envs: int, **keywords: Any) -> "iv4xrl.VectorEnv":
        keywords = {**self.options, **keywords}
        if self.address:
            return iv4xrl.connect_vec(self.address, num_envs=num_envs, **keywords)
        return iv4xrl.launch_vec(self.name, num_envs, **keywords)

    def keywords(self, group: type) -> dict[str, Any]:
        return {name: each for name, each in self.options.items() if name in group.__annotations__}

    def built(self) -> "Target":
        """The class and its class path, which open with no further build."""
        program = resolve(self.name, self.options.get("classpath", ()))
        return Target(program.environment, self.changed(classpath=program.classpath).options)

    def changed(self, **options: Any) -> "Target":
        return Target(self.name, {**self.options, **options})


def _setting(text: str) -> tuple[str, Any]:
    """A value is JSON if it can be, and else text."""
    key, equals, value = text.partition("=")
    if not equals:
        raise click.BadParameter(f"{text!r} is not KEY=VALUE", param_hint="--config")
    try:
        return key, json.loads({"True": "true", "False": "false"}.get(value, value))
    except json.JSONDecodeError:
        return key, value


def with_target(function: Callable[..., Any]) -> Callable[..., Any]:
    """Adds ENV and its options to a command, which gets them as its first parameter."""

    @functools.wraps(function)
    def wrapper(env: str, **others: Any) -> Any:
        given = {keyword: others.pop(keyword) for keyword in OPTIONS}
        return function(_target(env, given), **others)

    wrapper.__doc__ = f"{inspect.getdoc(function)}\n\n{_KINDS}"
    for _, add in reversed(OPTIONS.values()):
        add(wrapper)
    return click.argument("env")(wrapper)


def _target(env: str, given: Mapping[str, Any]) -> Target:
    target = Target(env, {name: each for name, each in given.items() if each not in (None, ())})
    taken = target.keywords(ConnectVecKeywords if target.address else LaunchVecKeywords)
    for name in (OPTIONS[keyword][0] for keyword in target.options if keyword not in taken):
        raise click.UsageError(
            f"{name} cannot change the server that runs at {env}"
            if target.address
            else f"{name} is for a server's address, and {env} is launched here"
        )
    target = target.changed(config=dict(map(_setting, given["config"])))
    if target.address:
        return target
    default = logs.new_log(str(click.get_current_context().command.name))
    places = {None: default, "none": os.devnull, "-": None}
    return target.changed(output=places.get(given["output"], given["output"]))
