"""One OpenEnv session: an instance of the Java environment, opened at its first reset."""

import asyncio
import inspect
import threading
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from gymnasium.error import ResetNeeded
from openenv.core.env_server import Action, CompositeTransform, Environment, Observation, State
from openenv.core.env_server.types import EnvironmentMetadata

from iv4xrl.openenv import page
from iv4xrl.openenv.models import JavaObservation, make_json_safe
from iv4xrl.openenv.values import from_json, to_json
from iv4xrl.proxies.env import Env

Transform = Callable[[Any], Any] | type
"""Observation to observation, or a class of such, of which each session gets an instance."""


@dataclass(frozen=True)
class Served:
    """What all sessions share."""

    connect: Callable[[], Env]
    metadata: EnvironmentMetadata
    observation_model: type[JavaObservation]
    transforms: Sequence[Transform]


class JavaEnvironment(Environment[Action, Observation, State]):
    """OpenEnv builds one for each HTTP request too, so the constructor asks nothing of Java."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, served: Served) -> None:
        own: list[Any] = [each() if inspect.isclass(each) else each for each in served.transforms]
        super().__init__(CompositeTransform(own))
        self._served = served
        self._env: Env | None = None
        self._episode_id: str | None = None
        # All browsers share the web page's session, and OpenEnv reads it on two threads.
        self._turn = threading.Lock()

    def reset(
        self, seed: int | None = None, episode_id: str | None = None, **keywords: Any
    ) -> Observation:
        """Gymnasium's options come as `options`, or as keywords as is OpenEnv's custom."""
        options = keywords.pop("options", None) or {}
        if not isinstance(options, dict):
            raise ValueError(f"options is {options!r:.80}; it must be an object")
        if not isinstance(episode_id, str | None):
            raise ValueError(f"episode_id is {episode_id!r:.80}; it must be text")
        with self._turn:
            if self._env is None:
                self._env = self._served.connect()
            observation, info = self._env.reset(seed=seed, options=options | keywords)
            self._episode_id = episode_id or str(uuid.uuid4())
        return self._report(observation=observation, info=info)

    def step(self, action: Any, timeout_s: float | None = None, **_: Any) -> Observation:
        env = self._started()
        with self._turn:
            transition = env.step(from_json(env.action_space, action.action))
        return self._report_step(*transition)

    async def step_async(
        self, action: Any, timeout_s: float | None = None, **_: Any
    ) -> Observation:
        """For WebSocket sessions, where a hop to a thread would cost more than most steps."""
        env = self._started()
        transition = await env.step_async(from_json(env.action_space, action.action))
        if self._served.transforms:
            # A transform may wait, as on a model, and must not hold up other sessions.
            return await asyncio.to_thread(self._report_step, *transition)
        return self._report_step(*transition)

    def _started(self) -> Env:
        if self._env is None:
            raise ResetNeeded(
                "cannot step before the first reset of this session. Each HTTP request is a "
                "session of its own, so play episodes over /ws, as OpenEnv's clients do"
            )
        return self._env

    def _report_step(
        self, observation: Any, reward: float, terminated: bool, truncated: bool, info: Any
    ) -> Observation:
        return self._report(
            observation=observation,
            reward=reward,
            done=terminated or truncated,
            terminated=terminated,
            truncated=truncated,
            info=info,
        )

    def _report(self, **fields: Any) -> Observation:
        return make_json_safe(self._apply_transform(self._served.observation_model(**fields)))

    @property
    def state(self) -> State:
        if self._env is None:
            return State()
        return State.model_validate(
            to_json(self._peek(Env.state)) | {"episode_id": self._episode_id}
        )

    def _peek(self, read: Callable[[Env], Any]) -> Any:
        """OpenEnv calls this on its event loop, which must not wait out a slow step."""
        if self._env is None or not self._turn.acquire(blocking=False):
            raise RuntimeError("a step is under way; ask again when it has ended")
        try:
            return read(self._env)
        finally:
            self._turn.release()

    def get_metadata(self) -> EnvironmentMetadata:
        return self._served.metadata

    def render_web(self, observation: dict[str, Any]) -> str | None:
        drawn = self._env is not None and self._env.render_mode is not None
        return page.frame_html(self._peek(Env.render)) if drawn else None

    def web_actions(self, observation: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
        return page.buttons(self._env.action_space, observation) if self._env else []

    def close(self) -> None:
        with self._turn:
            if self._env is not None:
                self._env.close()
