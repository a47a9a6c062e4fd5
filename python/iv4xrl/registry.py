"""Java environments in Gymnasium's registry, for `gym.make` and `gym.make_vec`."""

import os
from typing import Any

import gymnasium as gym

from iv4xrl.jvm import jar


def register(
    id: str,
    environment: str | os.PathLike[str],
    *,
    reward_threshold: float | None = None,
    **keywords: Any,
) -> None:
    """Gives a Java environment a Gymnasium id.

    The keywords are defaults for `gym.make` and `gym.make_vec`: those of `launch_vec`, and any
    others as config.
    """
    gym.register(
        id,
        entry_point="iv4xrl.api.entry_points:make",
        vector_entry_point="iv4xrl.api.entry_points:make_vec",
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
