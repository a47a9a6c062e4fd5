"""The ENV argument that subcommands share, and its options."""

import functools
import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import click

import iv4xrl

_KINDS = (
    "ENV is a name from `iv4xrl list`, a .java file or a folder of them, a Maven project, jars, "
    "a class on --classpath, or a server's tcp://HOST:PORT/NAME."
)


@dataclass(frozen=True)
class Target:
    """ENV with its options. It can be pickled, and opened any number of times."""

    name: str
    classpath: tuple[str, ...] = ()
    jvm_options: tuple[str, ...] = ()
    config: tuple[tuple[str, Any], ...] = ()
    max_episode_steps: int | None = None
    timeout: float = 60.0
    key: str | None = None

    @property
    def address(self) -> str | None:
        return self.name if self.name.startswith("tcp://") else None

    def open(self, **keywords: Any) -> "iv4xrl.Env":
        if self.address:
            return iv4xrl.connect(self.address, **self.keywords() | keywords)
        return iv4xrl.launch(self.name, **self.keywords() | keywords)

    def open_vec(self, num_envs: int, **keywords: Any) -> "iv4xrl.VectorEnv":
        if self.address:
            return iv4xrl.connect_vec(self.address, num_envs=num_envs, **self.keywords() | keywords)
        return iv4xrl.launch_vec(self.name, num_envs, **self.keywords() | keywords)

    def keywords(self) -> dict[str, Any]:
        """For `connect` if this is an address, and else for `launch`."""
        keywords: dict[str, Any] = {
            "config": dict(self.config),
            "max_episode_steps": self.max_episode_steps,
            "timeout": self.timeout,
        }
        if self.address:
            keywords["key"] = self.key
        else:
            keywords |= {"classpath": self.classpath, "jvm_options": self.jvm_options}
        return keywords


def _setting(text: str) -> tuple[str, Any]:
    """A value is JSON if it can be, and else text."""
    key, equals, value = text.partition("=")
    if not equals:
        raise click.BadParameter(f"{text!r} is not KEY=VALUE", param_hint="--config")
    try:
        return key, json.loads({"True": "true", "False": "false"}.get(value, value))
    except json.JSONDecodeError:
        return key, value


classpath_option = click.option(
    "--classpath", "-c", multiple=True, help="A jar or a folder of classes; wildcards work."
)
jvm_option = click.option("--jvm-option", "-J", multiple=True, help="Such as -J-Xmx2g.")
key_option = click.option("--key", help="For an address: a client's file from `iv4xrl keygen`.")


def with_target(function: Callable[..., Any]) -> Callable[..., Any]:
    """Adds ENV and its options to a command, which gets them as its first parameter."""

    @click.argument("env")
    @classpath_option
    @jvm_option
    @click.option("--config", multiple=True, metavar="KEY=VALUE", help="A field of the config.")
    @click.option(
        "--max-episode-steps", type=click.IntRange(1, 2**31 - 1), help="Replaces the step limit."
    )
    @click.option(
        "--timeout",
        type=click.FloatRange(0, min_open=True),
        default=60.0,
        show_default=True,
        help="Seconds to wait for Java.",
    )
    @key_option
    @functools.wraps(function)
    def wrapper(
        env: str,
        classpath: tuple[str, ...],
        jvm_option: tuple[str, ...],
        config: tuple[str, ...],
        max_episode_steps: int | None,
        timeout: float,
        key: str | None,
        **others: Any,
    ) -> Any:
        settings = tuple(map(_setting, config))
        target = Target(env, classpath, jvm_option, settings, max_episode_steps, timeout, key)
        if target.address and (classpath or jvm_option):
            raise click.UsageError(
                f"--classpath and --jvm-option cannot change the server that runs at {env}"
            )
        if key and not target.address:
            raise click.UsageError(f"--key is for a server's address, and {env} is launched here")
        return function(target, **others)

    wrapper.__doc__ = f"{inspect.getdoc(function)}\n\n{_KINDS}"
    return wrapper
