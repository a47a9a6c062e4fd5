"""Evaluates an agent as it learns, and keeps the best.

It borrows the training's own instances, since a system may allow no others. That drops the
episodes under way in them, so by default it waits until several times as many have ended.
"""

import math
from collections.abc import Callable
from pathlib import Path

from iv4xrl.training.agent import Agent
from iv4xrl.training.evaluation import Evaluation, Policy
from iv4xrl.training.folder import Table

_FIRST_SEED = 2_000_000
"""Apart from those of `iv4xrl evaluate`, which would else flatter the model that was picked."""
_LEAST_STEPS, _LEAST_STEPS_EACH = 5000, 80
_EPISODES_PER_EVALUATION = 4
_SPACING, _SPACING_FOR_A_TARGET = 4, 1.2
"""The steps between evaluations, over the geometric mean of the run's steps and the last one's.

Their share of the time then falls as the run goes on, and so does the share by which it overshoots.
"""

Measure = Callable[[Callable[[], Policy], range], Evaluation]
"""`evaluate`, bound to its instances."""


class Selection:
    def __init__(
        self,
        agent: Agent,
        measure: Measure,
        best: Path,
        episodes: Table,
        *,
        instances: int,
        count: int,
        every: int | None,
        required: bool,
        trust: bool,
    ) -> None:
        """`every` is in steps: 0 for never. If `required`, it waits for no episode to end."""
        self._agent, self._measure, self._path, self._episodes = agent, measure, best, episodes
        self._instances, self._trust = instances, trust
        self._seeds = range(_FIRST_SEED, _FIRST_SEED + count)
        self._every, self._required = every, required or bool(every)
        self._step, self._ended, self._cost = agent.steps, len(episodes), 0
        self.best: tuple[int, Evaluation] | None = None
        """The step of the best model, and its result."""

    def is_due(self, *, last: bool) -> bool:
        steps = self._agent.steps - self._step
        if self._every == 0 or not steps:
            return False
        if last:
            return self._required or bool(self._episodes)
        if self._every:
            return steps >= self._every
        episodes = _EPISODES_PER_EVALUATION * max(len(self._seeds), self._instances)
        waited = self._required or len(self._episodes) - self._ended >= episodes
        spacing = _SPACING_FOR_A_TARGET if self._required else _SPACING
        least = max(_LEAST_STEPS, _LEAST_STEPS_EACH * self._agent.model.n_envs)
        return waited and steps >= max(least, spacing * math.sqrt(self._step * self._cost))

    def evaluate(self) -> Evaluation:
        """The instances need a reset afterwards."""
        if self.best is None and self._path.exists():
            # Measured anew, since a resumed run may have another config.
            earlier = Agent.load(self._path, trust=self._trust)
            self.best = earlier.steps, self._measure(earlier.player, self._seeds)
        result = self._measure(self._agent.player, self._seeds)
        self._step, self._ended = self._agent.steps, len(self._episodes)
        self._cost = result.steps
        if self.best is None or result.mean_return >= self.best[1].mean_return:
            self._agent.save(self._path)
            self.best = self._step, result
        return result
