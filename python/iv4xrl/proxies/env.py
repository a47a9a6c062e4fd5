"""One Java environment as a Gymnasium environment."""

from typing import Any, NoReturn

import gymnasium as gym
import numpy as np

from iv4xrl.proxies import seeds
from iv4xrl.proxies.exclusion import Exclusive, exclusive, exclusive_async
from iv4xrl.proxies.rendering import Rendering
from iv4xrl.proxies.snapshot import Snapshot, Snapshots
from iv4xrl.session.recipe import Recipe
from iv4xrl.session.session import Session
from iv4xrl.wire import messages, plain
from iv4xrl.wire.messages import RESET, STEP
from iv4xrl.wire.readers import Transition, single_reader
from iv4xrl.wire.writers import single_writer


class Env(Exclusive, gym.Env[Any, Any]):
    """Made by `gym.make`, `iv4xrl.launch` and `iv4xrl.connect`."""

    def __init__(self, recipe: Recipe, render_mode: str | None = None) -> None:
        super().__init__()
        self._session = session = Session(recipe, single_writer, single_reader)
        try:
            self.render_mode = render_mode
        except ValueError:
            session.close()
            raise
        self._snapshots = Snapshots(session)
        self.observation_space = session.description.observation_space
        self.action_space = session.description.action_space
        self.metadata = self._rendering.metadata

    @property
    def render_mode(self) -> str | None:
        return self._rendering.mode

    @render_mode.setter
    def render_mode(self, mode: str | None) -> None:
        self._rendering = Rendering(self._session.description, mode)
        self._human = self._rendering.human

    @property
    def name(self) -> str:
        """The name under which the server offers the environment."""
        return self._session.description.name

    @property
    def server_pid(self) -> int | None:
        """The JVM's process id, if this process launched it."""
        return self._session.server_pid

    @property
    def transport(self) -> str:
        """What steps cross: "shm" or "zmq"."""
        return self._session.transport

    @property
    def max_episode_steps(self) -> int | None:
        """The step count at which Java truncates an episode."""
        return self._session.description.step_limit

    @property
    def recipe(self) -> Recipe:
        """Internal: what this environment was made from."""
        return self._session.recipe

    @exclusive
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        session, tail = self._session, self._reset_tail(seed, options)
        if not session.ready:
            session.recover()
        observation, _, _, _, info = self._read(session.exchange(RESET, tail))
        return observation, info

    def step(self, action: Any) -> Transition:
        # `exclusive` is written out, because a quick step would feel its extra call.
        session, lock = self._session, self._lock
        try:
            if not lock.acquire(False) or self._awaited:
                self._refuse_overlap()
            if not session.ready:
                session.refuse()
            reply = session.exchange(STEP, session.writer(action))
            return self._read(reply) if self._human else session.reader(reply)
        finally:
            try:  # noqa: SIM105
                lock.release()
            except RuntimeError:
                pass

    @exclusive_async
    async def reset_async(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """As `reset`, with the event loop running meanwhile."""
        tail = self._reset_tail(seed, options)
        if not self._session.ready:
            await self._session.recover_async()
        observation, _, _, _, info = await self._exchange_async(RESET, tail)
        return observation, info

    @exclusive_async
    async def step_async(self, action: Any) -> Transition:
        """As `step`, with the event loop running meanwhile. If it is cancelled, reset."""
        if not self._session.ready:
            self._session.refuse()
        return await self._exchange_async(STEP, self._session.writer(action))

    async def _exchange_async(self, kind: int, tail: bytes | None) -> Transition:
        self._session.post(kind, tail)
        await self._session.arrival()
        return self._read(self._session.wait())

    def _reset_tail(self, seed: int | None, options: dict[str, Any] | None) -> bytes | None:
        if seed is None and not options:
            return None
        seed = seeds.checked(seed)
        tail = plain.pack({"seeds": [seed], "options": seeds.checked_options(options)})
        super().reset(seed=seed)
        return tail

    def _read(self, reply: Any) -> Transition:
        transition = self._session.reader(reply)
        if self._human:
            self._render()
        return transition

    @exclusive
    def render(self) -> Any:
        return self._render()

    def _render(self) -> Any:
        if self.render_mode is None:
            gym.logger.warn("render() does nothing without a render_mode")
            return None
        (frame,) = self._session.ask(messages.RENDER, {"mode": self._rendering.java_mode})
        if not self._human:
            return frame
        self._rendering.show(frame)
        return None

    @exclusive
    def state(self) -> dict[str, Any]:
        """`episode_id`, `step_count`, and the environment's own fields."""
        state: dict[str, Any] = self._session.ask(messages.STATE)[0]
        return state

    @exclusive
    def action_masks(self) -> np.ndarray:
        """Which actions are allowed after the latest reset, step, call or restore, as booleans."""
        return self._session.action_masks()[0, ...]

    @exclusive
    def call(self, name: str, *arguments: Any) -> Any:
        """Calls a Java method that is marked `@Exposed`."""
        return self._session.ask(messages.CALL, {"name": name, "arguments": arguments})[0]

    @exclusive
    def snapshot(self) -> Snapshot:
        """Saves the state, with the random generator and the step count."""
        return self._snapshots.take()

    @exclusive
    def restore(self, snapshot: Snapshot) -> None:
        """Goes back to a saved state, also from an episode that has ended."""
        self._snapshots.restore(snapshot)

    def close(self) -> None:
        self._rendering.close()
        self._close_in_turn(self._session.close)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles the recipe: the receiver gets a new environment, which needs a reset."""
        return type(self), (self._session.recipe, self.render_mode), {"spec": self.spec}

    def __deepcopy__(self, memo: object = None) -> NoReturn:
        raise TypeError(
            "a Java environment cannot be copied; use env.unwrapped.snapshot() and restore()"
        )

    __copy__ = __deepcopy__
