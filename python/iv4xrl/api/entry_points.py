"""What `gym.make` and `gym.make_vec` call. `iv4xrl.specs` says why a make has two halves."""

import dataclasses
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import gymnasium as gym

from iv4xrl import specs
from iv4xrl.api import launch, launch_vec
from iv4xrl.api.keywords import VECTOR_ONLY, LaunchKeywords, LaunchVecKeywords, with_defaults
from iv4xrl.errors import BridgeError
from iv4xrl.proxies.env import Env
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.session.recipe import Recipe


class _Unopened(gym.Env[Any, Any]):
    """Stands in until the step limit is known. `open` takes that limit and the render mode."""

    def __init__(self, open: Callable[[int | None, Any], Env], render_mode: str | None) -> None:
        self.open = open
        self.render_mode = render_mode
        self.observation_space = self.action_space = gym.spaces.Discrete(1)

    def reset(self, *, seed: int | None = None, options: Any = None) -> NoReturn:
        raise BridgeError(
            "this environment's spec has lost its additional_wrappers; use iv4xrl.register"
        )


def make(iv4xrl: dict[str, Any], **given: Any) -> gym.Env[Any, Any]:
    """For an id that `register` made."""
    keywords = with_defaults(LaunchKeywords, iv4xrl["defaults"], given)

    def open(limit: int | None, render_mode: str | None) -> Env:
        asked: Any = keywords | {"max_episode_steps": limit, "render_mode": render_mode}
        with _explaining_config(given):
            return launch(iv4xrl["environment"], **asked)

    return _Unopened(open, keywords.get("render_mode"))


def remake(recipe: dict[str, Any], render_mode: str | None) -> gym.Env[Any, Any]:
    """For the spec of what `launch` or `connect` made."""

    def open(limit: int | None, render_mode: str | None) -> Env:
        return Env(Recipe.from_dict(recipe | {"max_episode_steps": limit}), render_mode)

    return _Unopened(open, render_mode)


def open_made(env: gym.Env[Any, Any]) -> gym.Env[Any, Any]:
    """Replaces what `gym.make` has built so far: the same, with Java in place of `TimeLimit`."""
    unopened, made = env.unwrapped, env.unwrapped.spec
    assert isinstance(unopened, _Unopened)
    assert made is not None
    # Each wrapper adds its part to a deep copy of the spec, and a keyword may refuse to be copied.
    unopened.spec = dataclasses.replace(made, kwargs={})
    asked = env.spec
    assert asked is not None
    mode = unopened.render_mode
    collected = isinstance(mode, str) and mode.endswith("_list")
    java = unopened.open(
        _for_java(asked.max_episode_steps), str(mode).removesuffix("_list") if collected else mode
    )
    java.spec = dataclasses.replace(
        made,
        max_episode_steps=java.max_episode_steps,
        kwargs=made.kwargs | ({"render_mode": java.render_mode} if collected else {}),
        additional_wrappers=specs.OPENING,
    )
    env = java if asked.disable_env_checker else gym.wrappers.PassiveEnvChecker(java)
    env = gym.wrappers.OrderEnforcing(env) if asked.order_enforce else env
    return gym.wrappers.RenderCollection(env) if collected else env


def make_vec(
    iv4xrl: dict[str, Any], num_envs: int, max_episode_steps: int | None = -1, **given: Any
) -> VectorEnv:
    """Gymnasium passes `max_episode_steps` unless the spec has no limit."""
    own = max_episode_steps in (None, specs.OWN_LIMIT)
    keywords = with_defaults(LaunchVecKeywords, iv4xrl["defaults"], given)
    keywords["max_episode_steps"] = None if own else max_episode_steps
    return launch_vec(iv4xrl["environment"], num_envs, **keywords)


def _for_java(limit: int | None) -> int | None:
    """A spec's limit as `launch` takes it."""
    return -1 if limit is None else None if limit == specs.OWN_LIMIT else limit


@contextmanager
def _explaining_config(given: dict[str, Any]) -> Iterator[None]:
    try:
        yield
    except BridgeError as error:
        names = sorted(given.keys() & {*VECTOR_ONLY, "num_envs"})
        if names and "bad config" in str(error):
            error.args = (
                f"{error}\nA single environment takes {', '.join(names)} as config. For a vector, "
                "use gym.make_vec with no vectorization_mode; in the modes 'sync' and 'async', "
                "autoreset_mode goes in vector_kwargs",
            )
        raise
