"""Java environments in Gymnasium's registry, for `gym.make` and `gym.make_vec`."""

import operator
import os
from typing import Any

import gymnasium as gym

from iv4xrl import specs
from iv4xrl.jvm import jar


def register(
    id: str,
    environment: str | os.PathLike[str],
    *,
    reward_threshold: float | None = None,
    max_episode_steps: int | None = None,
    **keywords: Any,
) -> None:
    """Gives a Java environment a Gymnasium id.

    The keywords are defaults for `gym.make` and `gym.make_vec`: those of `launch_vec`, and any
    others as config. `gym.make` leaves out the defaults that only a vector has.
    """
    if keywords:
        from iv4xrl.api.keywords import require_defaults

        require_defaults(keywords)
    limit = specs.OWN_LIMIT if max_episode_steps is None else operator.index(max_episode_steps)
    gym.register(
        id,
        entry_point="iv4xrl.api.entry_points:make",
        vector_entry_point="iv4xrl.api.entry_points:make_vec",
        reward_threshold=reward_threshold,
        max_episode_steps=None if limit == -1 else limit,
        # Java enforces the order and checks the first observations, with no wrapper to pay for.
        order_enforce=False,
        disable_env_checker=True,
        additional_wrappers=specs.OPENING,
        # Apart from a caller's keywords, which have the last word and may have any name.
        kwargs={"iv4xrl": {"environment": os.fspath(environment), "defaults": keywords}},
    )


def register_bundled() -> None:
    for each in jar.bundled():
        id = f"iv4xrl/{each.name}-v{each.version}"
        if id not in gym.registry:
            register(
                id,
                each.name,
                reward_threshold=each.reward_threshold,
                max_episode_steps=each.max_episode_steps,
            )
