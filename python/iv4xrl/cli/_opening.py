"""Opens the instances that `iv4xrl train` learns on."""

import contextlib
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from iv4xrl.cli._models import importing
from iv4xrl.cli._target import Target
from iv4xrl.training.shapes import FRUGAL
from iv4xrl.training.vectors import Vector

if TYPE_CHECKING:
    from iv4xrl.training.agent import Agent

_LEARNING, _RUN = "iv4xrl.training.learning", "iv4xrl.training.run"


def counted(stack: contextlib.ExitStack, target: Target, count: int) -> Vector:
    with importing(_RUN):
        return _open(stack, target, count)


def _open(stack: contextlib.ExitStack, target: Target, count: int) -> Vector:
    return stack.enter_context(target.open_vec(count, autoreset_mode="SameStep"))


def sized(
    stack: contextlib.ExitStack,
    target: Target,
    steps: int | None,
    new_agent: Callable[[Vector], "Agent"],
) -> tuple[Vector, dict[str, Any] | None]:
    """As many as pay, and what was measured to choose them."""
    with importing(_LEARNING):
        target = target if target.address else target.built()
        began = time.perf_counter()
        envs = _open(stack, target, FRUGAL.instances)
        opening = time.perf_counter() - began
    from iv4xrl.training import learning, sizing
    from iv4xrl.training.selfplay import SelfPlay

    counts = sizing.candidates(steps)
    if not counts or target.options.get("isolation") == "process":
        return envs, None
    if not learning.gains_from_width(agent := new_agent(envs)):
        return envs, None
    if games := isinstance(agent.envs, SelfPlay):
        # The network's time for the other agents is no cost of the system's.
        agent.envs.others = None
    step = sizing.step_seconds(agent)
    envs = sizing.widened(
        envs,
        lambda count: counted(stack, target, count),
        counts,
        step=step,
        opening=opening,
        games=games,
    )
    click.echo(
        f"A step takes {step * 1e6:,.1f} µs, and {FRUGAL.instances} instances opened in "
        f"{opening:.1f} s, so this run has {envs.num_envs}. "
        f"To repeat it exactly, give --num-envs {envs.num_envs}.",
        err=True,
    )
    return envs, {"step_seconds": step, "opening_seconds": opening}
