"""Java environments with several agents, as PettingZoo's. Using them needs the `multi` extra."""

import importlib.util
from typing import Any

from gymnasium.error import DependencyNotInstalled

from iv4xrl.api import connect, launch
from iv4xrl.jvm.program import PathLike
from iv4xrl.proxies.env import Env

__all__ = ["connect_multi", "launch_multi", "to_pettingzoo"]


def launch_multi(environment: PathLike, **keywords: Any) -> Any:
    """Starts a JVM for a multi-agent environment. The keywords are those of `launch`.

    Returns:
        An `AECEnv` if the environment is turn-based, and a `ParallelEnv` if it is simultaneous.
    """
    return _adopt(launch(environment, **keywords))


def connect_multi(*arguments: Any, **keywords: Any) -> Any:
    """As `launch_multi`, on a running server. It takes what `connect` takes."""
    return _adopt(connect(*arguments, **keywords))


def to_pettingzoo(env: Env) -> Any:
    """As `launch_multi`, for an environment that is already open, as from `Server.connect`."""
    if importlib.util.find_spec("pettingzoo") is None:
        raise DependencyNotInstalled("this needs PettingZoo: install iv4xrl with its `multi` extra")
    from iv4xrl.multi.joint import is_turn_based
    from iv4xrl.multi.parallel import ParallelEnv
    from iv4xrl.multi.turns import AECEnv

    return AECEnv(env) if is_turn_based(env) else ParallelEnv(env)


def _adopt(env: Env) -> Any:
    try:
        return to_pettingzoo(env)
    except BaseException:
        env.close()
        raise
