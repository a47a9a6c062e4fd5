"""The options that say how to launch or reach an environment, the same for every command."""

from collections.abc import Callable
from typing import Any

import click

OPTIONS: dict[str, tuple[str, Callable[[Any], Any]]] = {}
"""For each keyword, its option's name and what adds that to a command."""


def _option(keyword: str, *names: str, **settings: Any) -> Callable[[Any], Any]:
    OPTIONS[keyword] = names[0], click.option(*names, keyword, **settings)
    return OPTIONS[keyword][1]


classpath_option = _option(
    "classpath",
    "--classpath",
    "-c",
    multiple=True,
    help="A jar or a folder of classes; wildcards work.",
)
jvm_option = _option("jvm_options", "--jvm-option", "-J", multiple=True, help="Such as -J-Xmx2g.")
_option("config", "--config", multiple=True, metavar="KEY=VALUE", help="A field of the config.")
_option(
    "max_episode_steps",
    "--max-episode-steps",
    type=click.IntRange(1, 2**31 - 1),
    help="Replaces the step limit.",
)
_option(
    "timeout",
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=60.0,
    show_default=True,
    help="Seconds to wait for Java.",
)
share_option = _option(
    "share",
    "--share",
    multiple=True,
    metavar="PATTERN",
    help="Classes whose static state all instances may share.",
)
_option(
    "isolation",
    "--isolation",
    type=click.Choice(["auto", "process"]),
    help="With process, each instance has a JVM.",
)
_option(
    "num_threads",
    "--num-threads",
    type=click.IntRange(1),
    help="The most instances that step at once.",
)
_option(
    "on_error",
    "--on-error",
    type=click.Choice(["raise", "truncate"]),
    help="With truncate, an exception ends only its episode.",
)
_option(
    "invariants",
    "--invariants/--no-invariants",
    default=None,
    help="Whether @Invariant methods are checked.",
)
_option(
    "output",
    "--log",
    metavar="FILE|none|-",
    help="Where the system's output goes; - shows it.  [default: a new file in the cache]",
)
key_option = _option("key", "--key", help="For an address: a client's file from `iv4xrl keygen`.")
