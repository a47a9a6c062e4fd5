"""The keywords of `launch` and its siblings, in the groups that they share."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict

from gymnasium.vector import AutoresetMode

from iv4xrl.jvm.program import Classpath, PathLike
from iv4xrl.proxies.vector import OnCrash
from iv4xrl.session.recipe import Transport


class InstanceKeywords(TypedDict, total=False):
    config: Mapping[str, Any] | None
    render_mode: str | None
    max_episode_steps: int | None
    transport: Transport


class _Timeout(TypedDict, total=False):
    timeout: float | None


class _Jvm(_Timeout, total=False):
    classpath: Classpath
    jvm_options: str | Iterable[str]


class VectorKeywords(InstanceKeywords, total=False):
    autoreset_mode: AutoresetMode | str
    on_crash: OnCrash


class ServerKeywords(_Jvm, total=False):
    share: str | Iterable[str]


class LaunchKeywords(InstanceKeywords, _Jvm, total=False):
    coverage: str | Iterable[str]
    coverage_reward: bool
    debug: bool | int


class LaunchVecKeywords(LaunchKeywords, VectorKeywords, ServerKeywords, total=False):
    isolation: Literal["auto", "process"]


class ConnectKeywords(InstanceKeywords, _Timeout, total=False):
    key: PathLike | None


class ConnectVecKeywords(ConnectKeywords, VectorKeywords):
    pass


def require_known(function: str, given: Mapping[str, Any], group: type) -> None:
    """`gym.make` takes config as keywords, so that is the likely reason for an unknown one."""
    known = group.__annotations__
    if unknown := {name: value for name, value in given.items() if name not in known}:
        call = "" if "config" in known else "connect() as "
        raise TypeError(
            f"{function}() has no keyword {next(iter(unknown))!r}. The environment's own settings "
            f"go in {call}config={unknown!r:.200}; the keywords here are {', '.join(sorted(known))}"
        )
