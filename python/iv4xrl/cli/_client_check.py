"""What `iv4xrl check` can find out as a client, with only `reset` and `step`."""

import contextlib
import itertools
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils.env_checker import data_equivalence

from iv4xrl.errors import BridgeError
from iv4xrl.playing.players import chance
from iv4xrl.proxies.env import Env

_RANDOM_STEPS = 2000
_COMPARED_STEPS = 300
_TIMED_SECONDS = 0.5
_PLAYS = 6
"""How many plays a comparison takes, those that only disturb an instance included."""

Moment = tuple[str, dict[str, Any]]
"""Which call it was, and what came of it."""


@dataclass
class Report:
    findings: dict[str, str] = field(default_factory=dict)
    """The first of each kind."""
    actions: list[Any] = field(default_factory=list)
    steps_a_second: float = 0.0
    endless_after: int = 0
    """The steps played, if no episode ended in them and there is no step limit."""

    def summary(self) -> str:
        count = len(self.findings)
        problems = {0: "No problem", 1: "1 problem"}.get(count, f"{count} problems")
        head = f"{problems} found in {len(self.actions):,} steps of random play."
        return "\n- ".join([head, *self.findings.values()])


def play_at_random(open_env: Callable[[], Env], seconds: float) -> Report:
    report = Report()
    with open_env() as env, _noting_failure(report):
        deadline, ended = time.monotonic() + seconds / 5, False
        for _, outcome in _play(env, 0, report):
            ended |= outcome["the end"]
            steps = len(report.actions)
            if steps >= _RANDOM_STEPS or (steps and time.monotonic() > deadline):
                break
        if not ended and not env.max_episode_steps:
            report.endless_after = len(report.actions)
        if not report.findings:
            report.steps_a_second = _speed(env, report.actions, min(_TIMED_SECONDS, seconds / 5))
    return report


def examine(open_env: Callable[[], Env], seconds: float) -> Report:
    """Plays at random, then plays one seed on new, used and accompanied instances."""
    report = play_at_random(open_env, seconds)
    if report.findings:
        return report
    length = max(3, min(_COMPARED_STEPS, len(report.actions) * 4 // _PLAYS))

    def moments(env: Env, seed: int = 1) -> Iterator[Moment]:
        return itertools.islice(_play(env, seed, report), length)

    with _noting_failure(report):
        with open_env() as env:
            expected = list(moments(env))
        with open_env() as env:
            if difference := _difference(expected, moments(env)):
                report.findings["seed"] = (
                    f"The same seed and actions do not give the same episode in a new instance; "
                    f"{difference}. Take all chance from random(), and share no state."
                )
                return report
            list(moments(env, seed=2))
            if difference := _difference(expected, moments(env)):
                report.findings["leak"] = (
                    f"State leaks across resets; {difference}. "
                    "Make reset() set every field that a step changes."
                )
        with open_env() as env, open_env() as other:
            in_turn = (own for own, _ in zip(moments(env), moments(other, 2), strict=True))
            if difference := _difference(expected, in_turn):
                report.findings["interference"] = (
                    f"Instances affect each other; {difference}. "
                    "Look for files, ports and other things that they share."
                )
    return report


def _speed(env: Env, actions: list[Any], seconds: float) -> float:
    """The fastest replay of seed 0's actions, so that masks hold and only the calls are timed."""
    deadline, fastest = time.perf_counter() + seconds, math.inf
    while (started := time.perf_counter()) < deadline or fastest == math.inf:
        env.reset(seed=0)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        fastest = min(fastest, time.perf_counter() - started)
    return len(actions) / fastest


@contextlib.contextmanager
def _noting_failure(report: Report) -> Iterator[None]:
    try:
        yield
    except BridgeError as error:
        report.findings["failure"] = f"A call failed: {error}"


def _play(env: Env, seed: int, report: Report) -> Iterator[Moment]:
    """Episodes without end."""
    choose = chance(env.action_space, seed)
    for episode in itertools.count(1):
        observation, info = env.reset(seed=seed if episode == 1 else None)
        reward, over = 0.0, False
        for step in itertools.count():
            when = f"{f'step {step}' if step else 'the reset'} of episode {episode} (seed {seed})"
            _inspect(env, when, observation, report)
            yield when, {"the observation": observation, "the reward": reward, "the end": over}
            if over:
                break
            action = choose(observation, info.get("action_mask"))
            try:
                observation, reward, terminated, truncated, info = env.step(action)
            except BridgeError as error:
                raise BridgeError(f"in the step after {when}, {error}") from error
            report.actions.append(action)
            over = terminated or truncated


def _inspect(env: Env, when: str, observation: Any, report: Report) -> None:
    if observation not in env.observation_space:
        fault = _fault(env.observation_space, observation)
        text = f"The observation of {when} is outside its space: {fault}."
        report.findings.setdefault("observation", text)


def _fault(space: spaces.Space[Any], value: Any) -> str:
    if isinstance(space, spaces.Dict | spaces.Tuple):
        parts = space.items() if isinstance(space, spaces.Dict) else enumerate(space.spaces)
        key, part = next((key, part) for key, part in parts if value[key] not in part)
        return f"key {key!r}: {_fault(part, value[key])}"
    if isinstance(space, spaces.Box) and space.shape:
        at = tuple(np.argwhere(~((space.low <= value) & (value <= space.high)))[0].tolist())
        return f"element {list(at)} is {value[at]}, not in [{space.low[at]}, {space.high[at]}]"
    return f"{value!s:.200} is not in {space!s:.200}"


def _difference(expected: list[Moment], actual: Iterator[Moment]) -> str | None:
    for (when, first), (_, second) in zip(expected, actual, strict=True):
        for name, once in first.items():
            if not data_equivalence(once, second[name], exact=True):
                then = second[name]
                return (
                    f"after {when}, {name} was {once!s:.200} once and {then!s:.200} the next time"
                )
    return None
