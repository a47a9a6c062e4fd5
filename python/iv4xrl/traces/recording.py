"""Writes down every call that changes an environment."""

import contextlib
import itertools
import weakref
from collections.abc import Callable, Iterator
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.error import ResetNeeded

from iv4xrl.errors import JavaError
from iv4xrl.jvm.program import PathLike
from iv4xrl.proxies.env import Env
from iv4xrl.proxies.snapshot import Snapshot
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.traces import values
from iv4xrl.traces.file import Header, TraceError, Writer


def record(
    env: gym.Env[Any, Any] | gym.vector.VectorEnv[Any, Any, Any], path: PathLike
) -> "Recording":
    """Records a Java environment from its next `reset` until it or the recording is closed.

    Go on using `env` itself. What is recorded is what Java sees, beneath any wrappers.
    """
    proxy = getattr(env, "unwrapped", env)
    if isinstance(proxy, Env):
        return _SingleRecording(proxy, path)
    if isinstance(proxy, VectorEnv):
        return _VectorRecording(proxy, path)
    raise TypeError(f"cannot record {env!r:.80}: it is not one of iv4xrl's environments")


def _header(env: Any, num_envs: int | None) -> Header:
    recipe = env.recipe
    config, configs = recipe.config, None
    if isinstance(config, list):
        config, configs = {}, [each for share in env.recipes for each in share.config]
    limit = recipe.max_episode_steps
    return Header(env.name, config, limit, num_envs, configs, recipe.on_error, recipe.invariants)


class Recording:
    """Stands in for the proxy's methods, since `env.unwrapped.call` would pass a wrapper by."""

    _TAPPED: tuple[str, ...] = ("reset", "reset_async", "step", "step_async", "call", "close")

    def __init__(self, env: Any, path: PathLike, num_envs: int | None) -> None:
        if "step" in vars(env):
            raise TraceError(f"{env.name} is being recorded already; close that recording first")
        self._writer = Writer(path, _header(env, num_envs))
        self._env = env
        self._stored = values.encode
        self._seeded = False
        """Whether the trace accounts for the state of every generator."""
        self._real = {name: getattr(env, name) for name in self._TAPPED}
        self._taps = {name: getattr(self, "_" + name) for name in self._real}
        vars(env).update(self._taps)

    def close(self) -> None:
        """Ends the recording, and leaves the environment open."""
        for name in self._taps:
            delattr(self._env, name)
        self._taps = {}
        self._writer.close()

    def __enter__(self) -> "Recording":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _close(self, **keywords: Any) -> None:
        try:
            self.close()
        finally:
            self._real["close"](**keywords)

    def _require_seeded(self) -> None:
        if not self._seeded:
            raise ResetNeeded("a recording begins with a reset, also after a crash; call reset()")

    def _note_error(self, kind: str, stored: Callable[[], list[Any]], error: BaseException) -> None:
        """`stored` is not asked of a call that was refused, whose arguments may be anything."""
        if isinstance(error, values.FAILURES):
            self._seeded &= isinstance(error, JavaError)
            self._writer.write([kind, stored(), values.failure(error)])
        elif not isinstance(error, Exception):
            # Interrupted or cancelled: nobody knows whether Java made the call.
            self._seeded = False

    @contextlib.contextmanager
    def _noting_errors(self, kind: str, stored: Callable[[], list[Any]]) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._note_error(kind, stored, error)
            raise

    def _step(self, action: Any) -> Any:
        # Few calls and no `with`: each would be a tenth of what recording costs.
        if not self._seeded:
            self._require_seeded()
        try:
            result = self._real["step"](action)
        except BaseException as error:
            self._note_error("step", lambda: [self._stored(action)], error)
            raise
        self._writer.write_step(self._stored(action), values.outcome(result))
        return result

    async def _step_async(self, action: Any) -> Any:
        self._require_seeded()
        with self._noting_errors("step", lambda: [self._stored(action)]):
            result = await self._real["step_async"](action)
        self._writer.write_step(self._stored(action), values.outcome(result))
        return result

    def _reset_arguments(self, seed: Any, options: dict[str, Any]) -> list[Any]:
        """As they are stored, and with a seed wherever the trace needs one."""
        return [self._new_seed() if seed is None and not self._seeded else seed, options, None]

    def _reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> Any:
        stored = self._reset_arguments(seed, options or {})
        with self._noting_errors("reset", lambda: stored):
            return self._started(stored, self._real["reset"](seed=stored[0], options=options))

    async def _reset_async(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> Any:
        stored = self._reset_arguments(seed, options or {})
        with self._noting_errors("reset", lambda: stored):
            result = await self._real["reset_async"](seed=stored[0], options=options)
            return self._started(stored, result)

    def _started(self, stored: list[Any], result: Any) -> Any:
        self._seeded = True
        self._writer.write(["reset", stored, values.outcome(result)])
        return result

    def _new_seed(self) -> int:
        return int(self._env.np_random.integers(2**62))

    def _call(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        stored = [name, arguments, keywords.get("ids")]
        with self._noting_errors("call", lambda: stored):
            result = self._real["call"](name, *arguments, **keywords)
        self._writer.write(["call", stored, None])
        return result


class _SingleRecording(Recording):
    _TAPPED = (*Recording._TAPPED, "snapshot", "restore")

    def __init__(self, env: Env, path: PathLike) -> None:
        super().__init__(env, path, None)
        self._numbers: weakref.WeakKeyDictionary[Snapshot, int] = weakref.WeakKeyDictionary()
        self._counter = itertools.count(1)

    def _snapshot(self) -> Snapshot:
        self._require_seeded()
        number = next(self._counter)
        with self._noting_errors("snapshot", lambda: [number]):
            snapshot: Snapshot = self._real["snapshot"]()
        self._numbers[snapshot] = number
        self._writer.write(["snapshot", [number], None])
        return snapshot

    def _restore(self, snapshot: Snapshot) -> None:
        if isinstance(snapshot, Snapshot) and snapshot not in self._numbers:
            raise TraceError("this snapshot is older than the recording, which could not follow it")
        with self._noting_errors("restore", lambda: [self._numbers[snapshot]]):
            self._real["restore"](snapshot)
        self._writer.write(["restore", [self._numbers[snapshot]], None])


class _VectorRecording(Recording):
    _TAPPED = (*Recording._TAPPED, "send", "recv")

    def __init__(self, env: VectorEnv, path: PathLike) -> None:
        super().__init__(env, path, env.num_envs)
        space = env.single_action_space
        if isinstance(space, gym.spaces.Discrete) and 0 <= int(space.start) <= 256 - int(space.n):
            self._stored = values.encode_small

    def _reset_arguments(self, seed: Any, options: dict[str, Any]) -> list[Any]:
        if not self._seeded:
            if not np.all(options.get("reset_mask", True)):
                raise ResetNeeded("a recording begins with a reset of every instance")
            if np.iterable(seed):
                seed = [self._new_seed() if each is None else each for each in seed]
        return [*super()._reset_arguments(seed, options)[:2], self._env.autoreset_mode.value]

    def _send(self, actions: Any, ids: Any = None) -> None:
        def stored() -> list[Any]:
            return [self._stored(actions), range(self._env.num_envs) if ids is None else ids]

        self._require_seeded()
        with self._noting_errors("send", stored):
            self._real["send"](actions, ids)
        self._writer.write(["send", stored(), None])

    def _recv(self, count: int | None = None) -> Any:
        self._require_seeded()
        with self._noting_errors("recv", lambda: [[]]):
            result = self._real["recv"](count)
        self._writer.write(["recv", [result[-1]], values.outcome(result)])
        return result
