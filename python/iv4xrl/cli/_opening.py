"""Opens the instances that `iv4xrl train` learns on."""

import contextlib
import dataclasses
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import click

from iv4xrl.api import recipes
from iv4xrl.cli._models import importing
from iv4xrl.cli._target import Target
from iv4xrl.jvm.command import memory_options
from iv4xrl.jvm.progress import stage
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.session.servers import SharedJvm
from iv4xrl.training.shapes import FRUGAL
from iv4xrl.training.vectors import Vector

if TYPE_CHECKING:
    from iv4xrl.training.agent import Agent

_TRAINING = "iv4xrl.training.run"
_MODE = "SameStep"


def counted(stack: contextlib.ExitStack, target: Target, count: int) -> Vector:
    with importing(_TRAINING):
        return stack.enter_context(target.open_vec(count, autoreset_mode=_MODE))


def sized(
    stack: contextlib.ExitStack,
    target: Target,
    steps: int | None,
    new_agent: Callable[[Vector], "Agent"],
) -> tuple[Vector, float | None]:
    """As many as pay, and the seconds of a step if they were measured to choose."""
    if target.options.get("isolation") == "process":
        return counted(stack, target, FRUGAL.instances), None
    with importing(_TRAINING), stage("Starting"):
        open_vec = _on_one_server(stack, target)
        envs: Vector = stack.enter_context(open_vec(FRUGAL.instances))
    from iv4xrl.training import learning, sizing
    from iv4xrl.training.selfplay import SelfPlay

    counts = sizing.candidates(steps)
    if not counts or not learning.gains_from_width(agent := new_agent(envs)):
        return envs, None
    if games := isinstance(agent.envs, SelfPlay):
        # The network's time for the other agents is no cost of the system's.
        agent.envs.others = None
    step = sizing.step_seconds(agent)
    envs = sizing.widened(
        envs, lambda count: stack.enter_context(open_vec(count)), counts, step, games=games
    )
    click.echo(
        f"A step takes about {step * 1e6:,.0f} µs, and this run has {envs.num_envs} instances. "
        f"To repeat it exactly, give --num-envs {envs.num_envs}.",
        err=True,
    )
    return envs, step


def _on_one_server(stack: contextlib.ExitStack, target: Target) -> Callable[[int], VectorEnv]:
    """A further vector then needs no new JVM, and finds the system's code compiled."""
    if target.address:
        return partial(target.open_vec, autoreset_mode=_MODE)
    launch = recipes.launching(target.name, target.options)
    for_many = (*memory_options(launch.jvm_options, FRUGAL.instances), *launch.jvm_options)
    seconds = recipes.recipe(launch, target.options).seconds
    jvm = SharedJvm(dataclasses.replace(launch, jvm_options=for_many), seconds)
    stack.callback(jvm.close)
    recipe = recipes.recipe(jvm, target.options)
    return lambda count: VectorEnv([dataclasses.replace(recipe, count=count)], _MODE)
