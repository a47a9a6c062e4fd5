"""What `gym.make` and `gym.make_vec` call for an id that `register` made."""

import inspect
from typing import Any

import gymnasium as gym

from iv4xrl.api import launch, launch_vec
from iv4xrl.api.keywords import LaunchKeywords, LaunchVecKeywords
from iv4xrl.proxies.vector import VectorEnv


def make(environment: str, **keywords: Any) -> gym.Env[Any, Any]:
    # gym.make keeps max_episode_steps for its own wrapper, which cannot lengthen Java's limit.
    frame, limit = inspect.currentframe(), None
    if frame and frame.f_back and frame.f_back.f_code is gym.make.__code__:
        caller = frame.f_back.f_locals
        limit = caller["max_episode_steps"] or caller["env_spec"].max_episode_steps
        keywords["max_episode_steps"] = limit or keywords.get("max_episode_steps")
    mode = keywords.get("render_mode")
    collected = isinstance(mode, str) and mode.endswith("_list")
    if collected:
        keywords["render_mode"] = str(mode).removesuffix("_list")
    keywords.pop("num_envs", None)
    env = launch(environment, **_sort(keywords, LaunchKeywords))
    env.wrapped_in_time_limit = limit not in (None, -1)
    return gym.wrappers.RenderCollection(env) if collected else env


def make_vec(environment: str, num_envs: int = 1, **keywords: Any) -> VectorEnv:
    return launch_vec(environment, num_envs, **_sort(keywords, LaunchVecKeywords))


def _sort(keywords: dict[str, Any], group: type) -> dict[str, Any]:
    """The group's own keywords, with all that no launcher knows moved into `config`."""
    own, known = group.__annotations__, LaunchVecKeywords.__annotations__
    config = {key: value for key, value in keywords.items() if key not in known}
    config = {**(keywords.get("config") or {}), **config}
    return {key: value for key, value in keywords.items() if key in own} | {"config": config}
