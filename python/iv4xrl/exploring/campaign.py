"""Drives Java's search, and adds what needs Python: a policy as the player, and the traces."""

import contextlib
import functools
import json
import math
import os
import signal
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from tqdm import tqdm

from iv4xrl import files
from iv4xrl.api import launch
from iv4xrl.api.keywords import LaunchKeywords, LaunchVecKeywords, require_known
from iv4xrl.api.recipes import batch_size, launching
from iv4xrl.coverage import source_folders
from iv4xrl.exploring import results
from iv4xrl.exploring.actions import from_plain
from iv4xrl.exploring.supervisor import Supervisor
from iv4xrl.jvm.command import memory_options, server_command
from iv4xrl.jvm.coverage import AGENT
from iv4xrl.jvm.logs import Log
from iv4xrl.jvm.program import Classpath, PathLike
from iv4xrl.jvm.progress import is_watched
from iv4xrl.policies.server import serve_policy
from iv4xrl.proxies.env import Env
from iv4xrl.traces import record
from iv4xrl.traces.values import FAILURES

Policy = Callable[[Any, np.ndarray | None], Any]
"""From an observation and its `info["action_mask"]`, if there is one, to an action."""

_STAGES = ("exploring", "shrinking", "confirming")
_SYSTEM_MAIN = "eu.iv4xr.rl.search.ArenaServer"
_SYSTEM_OPTIONS = (
    # Else the JIT drops the stack trace of an exception that is thrown often.
    "-XX:-OmitStackTraceInFastThrow",
    "-enableassertions",
    "-disableassertions:eu.iv4xr.rl...",
)
_KILL = getattr(signal, "SIGKILL", signal.SIGTERM)
_YEAR = 365 * 24 * 3600


def explore(
    environment: PathLike,
    out: PathLike,
    *,
    seconds: float,
    policy: Literal["guided", "random"] | Policy = "guided",
    coverage: Sequence[str] | None = None,
    sources: PathLike | Iterable[PathLike] = (),
    num_envs: int | None = None,
    seed: int = 0,
    depth: int = 1000,
    hang_seconds: float = 5.0,
    shrink_seconds: float = 10.0,
    max_findings: int | None = None,
    progress: bool = False,
    classpath: Classpath = (),
    config: Mapping[str, Any] | None = None,
    jvm_options: str | Iterable[str] = (),
    timeout: float = 60.0,
    **others: Any,
) -> results.Exploration:
    """What `iv4xrl explore` does; its help describes the keywords. `coverage=[]` turns that off.

    Any other keyword is one of `launch_vec`.
    """
    if not callable(policy) and policy not in ("guided", "random"):
        raise ValueError(f"policy is {policy!r}; use 'guided', 'random' or a function")
    if not (0 < seconds < math.inf and 0 < hang_seconds < math.inf and depth > 0):
        raise ValueError("seconds, hang_seconds and depth must be positive and finite")
    if others.get("on_error") == "truncate":
        raise ValueError("truncating on errors would hide the faults that explore seeks")
    if not isinstance(config or {}, Mapping):
        raise TypeError(f"config is {config!r:.80}; it must be a dict")
    require_known("explore", others, LaunchVecKeywords)
    patterns = [coverage] if isinstance(coverage, str) else coverage and list(coverage)
    if policy == "guided" and patterns is not None and not patterns:
        raise ValueError("guided play needs coverage; turn that on, or play at random")
    roots, folder = source_folders(sources), Path(out)
    with files.claimed(folder), contextlib.ExitStack() as stack:
        if files.contents(folder):
            raise ValueError(f"{folder} is in use; name a new or empty folder for the results")
        server = launching(
            environment, {**others, "classpath": classpath, "jvm_options": jvm_options}
        )
        options = [*_SYSTEM_OPTIONS, *server.jvm_options]
        paths = [*server.program.classpath, str(AGENT)]
        player = _Player(policy, stack) if callable(policy) else None
        counts = [batch_size(n) for n in (num_envs, others.get("num_threads")) if n is not None]
        request = {
            "environment": server.program.environment,
            "config": config or {},
            "command": server_command(paths, _for_searching(options), [], _SYSTEM_MAIN),
            "jvm_each": others.get("isolation") == "process",
            "out": folder.absolute(),
            "policy": "trained" if player else policy,
            "policy_address": player and player.address,
            "coverage": patterns,
            "sources": [Path(root).absolute() for root in roots],
            "share": server.share,
            "instances": min(counts, default=None),
            "seed": seed,
            "depth": depth,
            "seconds": seconds,
            "hang_seconds": min(hang_seconds, _YEAR),
            "shrink_seconds": shrink_seconds,
            "timeout": min(timeout, _YEAR),
            "max_findings": max_findings,
            "max_episode_steps": others.get("max_episode_steps"),
        }
        single = {
            name: each for name, each in others.items() if name in LaunchKeywords.__annotations__
        }
        single |= {"classpath": server.program.classpath, "config": config, "jvm_options": options}
        recorder = _Recorder(
            functools.partial(launch, server.program.environment, **single),
            folder,
            timeout,
            hang_seconds,
        )
        supervisor = Supervisor(
            paths, request, None if server.output is None else Log(server.output)
        )
        stack.callback(supervisor.close)
        if player:
            player.supervisor = supervisor
        try:
            _follow(supervisor, recorder, shown=progress and is_watched())
        finally:
            if player and player.error:
                raise player.error
        summary = json.loads((folder / "findings.json").read_text("utf-8"))
        return results.read(summary, recorder.action)


def _for_searching(options: Sequence[str]) -> list[str]:
    return ["-XX:+ExitOnOutOfMemoryError", *memory_options(options, instances=2), *options]


class _Player:
    """Serves a policy to the search. What it raises ends the search, as Ctrl-C does."""

    def __init__(self, policy: Policy, stack: contextlib.ExitStack) -> None:
        self.supervisor: Supervisor | None = None
        self.error: Exception | None = None
        self._policy, self._stopped = policy, False
        self._action: Any = None
        server = serve_policy(
            self._act, "tcp://127.0.0.1:*", max_message_bytes=2**31 - 1, background=True
        )
        self.address = stack.enter_context(server).address

    def _act(self, observation: Any, mask: np.ndarray | None = None) -> Any:
        """Until the search has heard of a stop, it gets the last action again."""
        if not self._stopped:
            try:
                self._action = self._policy(
                    observation, mask if mask is None else mask.astype(np.int8)
                )
            except (Exception, KeyboardInterrupt) as error:
                self._stopped = True
                self.error = error if isinstance(error, Exception) else None
                assert self.supervisor
                self.supervisor.stop(0)
        return self._action


class _Recorder:
    """Records traces, each in a new JVM, and learns the action space from it."""

    def __init__(
        self, start: Callable[..., Env], folder: Path, timeout: float, hang_seconds: float
    ) -> None:
        self._start, self._folder = start, folder
        self._timeout, self._hang_seconds = timeout, hang_seconds
        self._space: Any = None

    def action(self, plain: Any) -> Any:
        if self._space is None:
            with self._start(timeout=self._timeout) as env:
                self._space = env.action_space
        return from_plain(self._space, plain)

    def record(self, finding: Mapping[str, Any], path: str) -> None:
        """Records replays up to the first that fails."""
        with self._start(timeout=self._timeout + self._hang_seconds) as env:
            self._space = env.action_space
            with record(env, self._folder / path), contextlib.suppress(*FAILURES):
                for _ in range(finding["replays"] if finding["flaky"] else 1):
                    self._play(env, finding)

    def _play(self, env: Env, finding: Mapping[str, Any]) -> None:
        steps: list[Callable[[], Any]] = [
            functools.partial(env.step, self.action(plain)) for plain in finding["actions"]
        ]
        steps.insert(0, functools.partial(env.reset, seed=finding["seed"]))
        *first, last = steps
        if any(any(call()[2:4]) for call in first):
            return
        # The session's own timeout must also leave the JVM time to start.
        hang = threading.Timer(self._hang_seconds, os.kill, [env.server_pid, _KILL])
        if finding["kind"] == "hang":
            hang.start()
        try:
            last()
        finally:
            hang.cancel()


def _follow(supervisor: Supervisor, recorder: _Recorder, *, shown: bool) -> None:
    """Answers events until the search is done. Each Ctrl-C cuts the next stage short."""
    stage, stopped = 0, -1
    layout = "{l_bar}{bar}| {n:.0f}/{total:.0f}{postfix}"
    with tqdm(desc=_STAGES[0], total=1, bar_format=layout, disable=not shown) as bar:
        while True:
            try:
                event = supervisor.next_event()
                if event["event"] == "done":
                    return
                if event["event"] == "trace":
                    recorder.record(event["finding"], event["path"])
                    supervisor.say_recorded()
                    continue
                stage, bar.n, bar.total = event["stage"], event["done"], event["total"]
                bar.set_description(_STAGES[stage], refresh=False)
                bar.set_postfix_str(f"{event['steps']:,} steps, {event['findings']} found")
            except KeyboardInterrupt:
                stopped = max(stage, stopped + 1)
                if stopped == len(_STAGES):
                    raise
                supervisor.stop(stopped)
