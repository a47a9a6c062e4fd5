"""The return of a policy over fixed seeds. This needs no PyTorch."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from iv4xrl.errors import BridgeError
from iv4xrl.training.vectors import Vector

STEPS_WITHOUT_A_LIMIT = 1000

Policy = Callable[[Any, Any], Any]
"""From a batch of observations, and their action masks or None, to a batch of actions."""


@dataclass(frozen=True)
class Evaluation:
    returns: list[float]
    lengths: list[int]
    unfinished: int
    """The episodes that were stopped because the environment has no step limit."""
    steps: int
    """What it cost, over all instances."""

    @property
    def mean_return(self) -> float:
        return float(np.mean(self.returns))

    @property
    def standard_error(self) -> float:
        return float(np.std(self.returns, ddof=1)) / math.sqrt(len(self.returns))

    def __str__(self) -> str:
        stopped = (
            f"; {self.unfinished} stopped after {STEPS_WITHOUT_A_LIMIT:,} steps, "
            "and --max-episode-steps allows more"
        )
        return (
            f"mean return {self.mean_return:.4g} ± {self.standard_error:.2g} "
            f"({len(self.returns):,} episodes of mean length {np.mean(self.lengths):.4g}"
            f"{stopped if self.unfinished else ''})"
        )


def evaluate(
    envs: Vector,
    new_policy: Callable[[], Policy],
    seeds: range,
    on_end: Callable[[int], object] = int,
) -> Evaluation:
    """One episode for each seed, however many instances there are. They autoreset in the same step.

    Counting the first episodes to end would favour short ones, so each group runs to its last.
    Each group gets a new policy, since one may have memory.
    """
    returns: list[float] = []
    lengths: list[int] = []
    unfinished = steps = 0
    limit = envs.max_episode_steps or STEPS_WITHOUT_A_LIMIT
    for first in range(0, len(seeds), envs.num_envs):
        group = seeds[first : first + envs.num_envs]
        running = np.arange(envs.num_envs) < len(group)
        totals, counts = np.zeros(envs.num_envs), np.zeros(envs.num_envs, int)
        observations, info = envs.reset(seed=group[0])
        policy = new_policy()
        for _ in range(limit):
            actions = policy(observations, info.get("action_mask"))
            observations, rewards, terminated, truncated, info = envs.step(actions)
            totals[running] += rewards[running]
            counts += running
            steps += envs.num_envs
            ended = running & (terminated | truncated)
            on_end(int(ended.sum()))
            running &= ~ended
            if not running.any():
                break
        on_end(int(running.sum()))
        if not (finite := np.isfinite(totals)).all():
            raise BridgeError(f"a reward is {totals[~finite][0]}; a mean needs finite ones")
        unfinished += int(running.sum())
        returns += totals[: len(group)].tolist()
        lengths += counts[: len(group)].tolist()
    return Evaluation(returns, lengths, unfinished, steps)
