"""A run of `iv4xrl train`: learning, with its checkpoints, evaluations and reports."""

import contextlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from torch.distributions import Distribution

from iv4xrl import files
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.training import matches, progress
from iv4xrl.training.agent import Agent
from iv4xrl.training.borrowed import Borrowed
from iv4xrl.training.evaluation import evaluate
from iv4xrl.training.events import Events
from iv4xrl.training.folder import (
    BEST,
    CURVE,
    EPISODES,
    EVALUATIONS,
    EVENTS,
    MODEL,
    REPLAY,
    WINS,
    Table,
)
from iv4xrl.training.intervals import Interval
from iv4xrl.training.learning import Learner
from iv4xrl.training.progress import Progress
from iv4xrl.training.selection import Measure, Selection
from iv4xrl.training.selfplay import SelfPlay
from iv4xrl.training.shapes import FRUGAL
from iv4xrl.training.vectors import Vector

_CURVE_SECONDS = 10
_EVENT_SECONDS = 5
_EVENTS_IN_A_SHORT_RUN = 100


@dataclass(frozen=True)
class Plan:
    """By the command's options."""

    seed: int
    checkpoint_seconds: float
    evaluate_steps: int | None
    evaluate_episodes: int
    evaluate_against: str
    target_return: float | None


class Run:
    """Goes on from the agent's own count of steps, and from what the folder holds up to it."""

    def __init__(self, agent: Agent, folder: Path, plan: Plan, *, trust: bool) -> None:
        envs = agent.envs
        assert envs is not None
        self._games = games = envs if isinstance(envs, SelfPlay) else None
        self._match: matches.Match | None = None
        self._agent, self._folder, self._plan = agent, folder, plan
        self._title = (
            f"{type(agent.model).__name__} on {envs.name}{' by self-play' if games else ''}"
        )
        self._episodes = Table(folder / EPISODES, self._step)
        self._evaluations = Table(folder / EVALUATIONS, self._step)
        self._wins = Table(folder / WINS, self._step)
        evaluated: Vector = envs
        enough = max(FRUGAL.instances, plan.evaluate_episodes)
        if isinstance(envs, VectorEnv) and envs.num_envs > enough:
            evaluated = Borrowed(envs, enough)
        self._borrowed = evaluated.num_envs
        measure: Measure = partial(evaluate, evaluated)
        if games:
            measure = partial(matches.play, games.games, matches.OPPONENTS[plan.evaluate_against])
        self._selection = Selection(
            agent,
            measure,
            folder / BEST,
            self._episodes,
            instances=self._borrowed,
            count=plan.evaluate_episodes,
            every=plan.evaluate_steps,
            required=plan.target_return is not None,
            trust=trust,
        )
        self._reached = False

    @property
    def _step(self) -> int:
        return self._agent.steps

    def learn(self, last_step: int) -> None:
        """Until `last_step` or the target. However it ends, the caller saves afterwards."""
        # PyTorch would check each distribution's arguments, at every step and minibatch.
        Distribution.set_default_validate_args(False)
        seconds = self._plan.checkpoint_seconds
        saving, drawing = Interval(seconds), Interval(min(seconds, _CURVE_SECONDS))
        logging, stride = Interval(_EVENT_SECONDS), last_step / _EVENTS_IN_A_SHORT_RUN
        # What a policy earns against itself says nothing of its strength.
        status = "" if self._games else None
        with (
            contextlib.closing(Events(self._folder / EVENTS, self._step)) as events,
            contextlib.closing(
                Progress(self._title, self._step, last_step, self._episodes, status)
            ) as bar,
        ):
            learner = Learner(self._agent, 0, last_step, [bar.see, events.see])
            learner.restart(self._plan.seed)
            while self._step < last_step:
                learner.update()
                last = self._step >= last_step
                if not last and saving.is_over():
                    self._checkpoint()
                due = self._selection.is_due(last=last)
                if last or due or logging.is_over() or self._step - events.last_step >= stride:
                    events.write_means(self._step, self._agent.model.logger.name_to_value)
                if due:
                    self._evaluate(events, bar)
                    learner.restart(self._plan.seed, self._borrowed)
                if self._reached:
                    break
                if not last and drawing.is_over():
                    # On Windows a viewer may hold the file, which is no reason to stop learning.
                    with contextlib.suppress(files.WriteError):
                        self._draw()

    def _evaluate(self, events: Events, bar: Progress) -> None:
        result = self._selection.evaluate()
        mean, error = result.mean_return, result.standard_error
        self._evaluations.append(self._step, mean, error, len(result.returns), result.unfinished)
        self._evaluations.flush()
        events.write(self._step, {"eval/mean_reward": mean, "eval/standard_error": error})
        if isinstance(result, matches.Match):
            self._match, bar.status, rates = result, result.headline(), result.rates()
            self._wins.append(self._step, *rates.values())
            self._wins.flush(durably=True)
            events.write(self._step, {f"eval/{name}": rate for name, rate in rates.items()})
        target = self._plan.target_return
        self._reached = target is not None and mean >= target

    def _checkpoint(self) -> None:
        """The tables come first, so that a kill leaves them no shorter than the model's steps."""
        try:
            self._episodes.flush(durably=True)
            self._evaluations.flush(durably=True)
        finally:
            self._agent.save(self._folder / MODEL)
        if self._agent.replay is not None:
            self._agent.replay.save(self._folder / REPLAY)

    def _draw(self) -> None:
        progress.draw_curve(self._folder / CURVE, self._title, self._episodes, self._evaluations)

    def save(self) -> None:
        self._checkpoint()
        if self._step:
            self._draw()

    def summary(self) -> str:
        lines = [] if self._games and self._episodes else [progress.summary(self._episodes)]
        if self._match:
            lines.append(f"The last evaluation had {self._match}.")
            if self._match.seems_cooperative():
                lines.append(
                    "All agents earned alike. To judge a team, give --evaluate-against self."
                )
        if self._selection.best:
            step, result = self._selection.best
            lines.append(f"{BEST} is from step {step:,}, with {result}.")
        if (target := self._plan.target_return) is not None:
            outcome = "was reached" if self._reached else "was not reached"
            lines.append(f"The target return of {target:g} {outcome} in {self._step:,} steps.")
        return "\n".join(lines)
