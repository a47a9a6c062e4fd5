"""Makes a trace's calls again, and compares what comes of them."""

import collections
import contextlib
import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium.error import CustomSpaceError, Error
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array, iterate

from iv4xrl.errors import BridgeError, JavaError
from iv4xrl.proxies.env import Env
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.traces import values
from iv4xrl.traces.file import Event, Trace, TraceError

_STEPS = ("step", "recv")
_REFUSALS = (BridgeError, Error, CustomSpaceError, ValueError, TypeError, LookupError)
"""The bridge's, and those of Gymnasium's functions when a sent batch does not fit its space."""
_SIGNALS = (("reward", "<f8"), ("terminated", "?"), ("truncated", "?"))


@dataclass(frozen=True)
class Verdict:
    steps: int
    """How many steps matched."""
    difference: str | None
    """The first call that went otherwise, in words; None if all matched."""
    failures: tuple[str, ...]
    """The recorded errors that happened again."""


def replay(
    trace: Trace, env: Env | VectorEnv, on_event: Callable[[Event], object] | None = None
) -> Verdict:
    """Plays a trace on an environment that was opened as `trace.header` says.

    `on_event` is called after each event that has matched.
    """
    size = env.num_envs if isinstance(env, VectorEnv) else None
    if size != trace.header.num_envs:
        raise TraceError(f"the trace's num_envs is {trace.header.num_envs}, not {size}")
    player = _Vector(env) if isinstance(env, VectorEnv) else _Single(env, trace)
    steps, failures = 0, []
    for event in trace:
        stepping = event.kind in _STEPS
        where = f"step {steps + 1}" if stepping else f"the {event.kind} after step {steps}"
        try:
            outcome = player.play(event)
        except values.FAILURES as error:
            outcome = values.failure(error)
            failures.append(f"{where}: {_words(outcome)}")
        except TraceError:
            raise
        except _REFUSALS as error:
            return Verdict(steps, f"{where} was refused: {error}", tuple(failures))
        if outcome != event.outcome:
            failures = failures[:-1] if isinstance(outcome, dict) else failures
            why = _difference(event.outcome, outcome, vector=size is not None)
            return Verdict(steps, f"{where} differs: {why}", tuple(failures))
        steps += stepping
        if on_event:
            on_event(event)
    return Verdict(steps, None, tuple(failures))


class _Single:
    def __init__(self, env: Env, trace: Trace) -> None:
        self._env = env
        self._trace = trace
        self._snapshots: dict[int, Any] = {}

    @functools.cached_property
    def _restores_left(self) -> collections.Counter[int]:
        """A tree search takes more snapshots than a server would keep at once."""
        events = Trace(self._trace.path)
        return collections.Counter(e.arguments[0] for e in events if e.kind == "restore")

    def play(self, event: Event) -> Any:
        match event.kind, event.arguments:
            case "reset", [seed, options, _]:
                return values.outcome(self._env.reset(seed=seed, options=options))
            case "step", [action]:
                return values.outcome(self._env.step(action))
            case "call", [name, arguments, _]:
                self._env.call(name, *arguments)
            case "snapshot", [number] if self._restores_left[number] or event.outcome:
                self._snapshots[number] = self._env.snapshot()
            case "restore", [number]:
                self._restores_left[number] -= 1
                snapshot = self._snapshots.pop(number)
                if self._restores_left[number]:
                    self._snapshots[number] = snapshot
                self._env.restore(snapshot)
        return None


class _Vector:
    """Holds each sent action back until its `recv`, so that the same instances finish first."""

    def __init__(self, env: VectorEnv) -> None:
        self._env = env
        self._held: dict[int, Any] = {}

    def play(self, event: Event) -> Any:
        env = self._env
        if event.kind == "send":
            actions, ids = event.arguments
            self._drop(ids)
            each = iterate(batch_space(env.single_action_space, 1), actions)
            self._held.update(zip(ids, each, strict=True))
            return None
        if event.kind == "recv":
            failed = event.outcome["instances"] if isinstance(event.outcome, dict) else []
            return values.outcome(self._finish(event.arguments[0] or failed or list(self._held)))
        if event.kind == "call":
            name, arguments, ids = event.arguments
            self._drop(range(env.num_envs) if ids is None else ids)
            env.call(name, *arguments, ids=ids)
            return None
        if self._held:
            self._drop(range(env.num_envs))
        if event.kind == "step":
            return values.outcome(env.step(*event.arguments))
        seed, options, mode = event.arguments
        if mode != env.autoreset_mode.value:
            env.autoreset_mode = mode
        return values.outcome(env.reset(seed=seed, options=options))

    def _drop(self, ids: Iterable[int]) -> None:
        """Takes the steps whose outcomes the recorded run never saw."""
        if held := [each for each in ids if each in self._held]:
            with contextlib.suppress(JavaError):
                self._finish(held)

    def _finish(self, ids: list[int]) -> tuple[Any, ...]:
        env = self._env
        env.send(_batch(env.single_action_space, [self._held.pop(each) for each in ids]), ids)
        observations, *signals, _, finished = env.recv()
        space = env.single_observation_space
        rows = list(iterate(batch_space(space, len(ids)), observations))
        order = np.argsort(finished)[np.searchsorted(np.sort(finished), ids)]
        return _batch(space, [rows[row] for row in order]), *(each[order] for each in signals)


def _batch(space: Any, rows: list[Any]) -> Any:
    return concatenate(space, rows, create_empty_array(space, len(rows)))


def _words(outcome: Any) -> str:
    if not isinstance(outcome, dict):
        return "no error"
    if outcome["error"] == "lost":
        return "a crash or a hang"
    return ascii(outcome["error"])[1:-1] + "".join(
        f", instance {each!a}" for each in outcome["instances"][:1]
    )


def _difference(recorded: Any, now: Any, *, vector: bool) -> str:
    if not (isinstance(recorded, list) and isinstance(now, list)):
        return f"the trace has {_words(recorded)}, and now there is {_words(now)}"
    for (name, dtype), old, new in zip(_SIGNALS, recorded[1:], now[1:], strict=False):
        pairs = zip(np.frombuffer(old, dtype), np.frombuffer(new, dtype), strict=False)
        for row, (was, value) in enumerate(pairs):
            if was.tobytes() != value.tobytes():
                return f"{name}{f'[{row}]' if vector else ''} was {was}, and now is {value}"
    return "the observation is not the recorded one"
