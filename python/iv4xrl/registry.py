"""Java environments in Gymnasium's registry, for `gym.make` and `gym.make_vec`."""

import inspect
import os
from collections.abc import Callable
from typing import Any

import gymnasium as gym

from iv4xrl.api import launch, launch_vec
from iv4xrl.jvm import jar
from iv4xrl.jvm.program import PathLike
from iv4xrl.proxies.vector import VectorEnv


def register(
    id: str, environment: PathLike, *, reward_threshold: float | None = None, **keywords: Any
) -> None:
    """Gives a Java environment a Gymnasium id.

    The keywords are defaults for `gym.make` and `gym.make_vec`: those of `launch_vec`, and any
    others as config.
    """
    gym.register(
        id,
        entry_point="iv4xrl.registry:make",
        vector_entry_point="iv4xrl.registry:make_vec",
        reward_threshold=reward_threshold,
        # Java enforces the order and checks the first observations, with no wrapper to pay for.
        order_enforce=False,
        disable_env_checker=True,
        kwargs={"environment": os.fspath(environment), **keywords},
    )


def register_bundled() -> None:
    for each in jar.bundled():
        id = f"iv4xrl/{each.name}-v{each.version}"
        if id not in gym.registry:
            register(id, each.name, reward_threshold=each.reward_threshold)


def make(**keywords: Any) -> gym.Env[Any, Any]:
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
    env = launch(**_sort(keywords, launch))
    env.wrapped_in_time_limit = limit not in (None, -1)
    return gym.wrappers.RenderCollection(env) if collected else env


def make_vec(**keywords: Any) -> VectorEnv:
    return launch_vec(**_sort(keywords, launch_vec))


def _sort(keywords: dict[str, Any], function: Callable[..., Any]) -> dict[str, Any]:
    """The function's own keywords, with all that no launcher knows moved into `config`."""
    own, known = (inspect.signature(each).parameters for each in (function, launch_vec))
    config = {key: value for key, value in keywords.items() if key not in known}
    config = {**(keywords.get("config") or {}), **config}
    return {key: value for key, value in keywords.items() if key in own} | {"config": config}
