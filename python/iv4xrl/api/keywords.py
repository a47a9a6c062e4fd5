"""The keywords of `launch` and its siblings, in the groups that they share."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict

from gymnasium.vector import AutoresetMode

from iv4xrl.jvm.program import Classpath, PathLike
from iv4xrl.proxies.vector import OnCrash
from iv4xrl.session.recipe import OnError, Transport


class InstanceKeywords(TypedDict, total=False):
    config: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None
    render_mode: str | None
    max_episode_steps: int | None
    transport: Transport
    on_error: OnError
    invariants: bool


class _Timeout(TypedDict, total=False):
    timeout: float | None


class _Jvm(_Timeout, total=False):
    classpath: Classpath
    jvm_options: str | Iterable[str]
    output: PathLike | None


class VectorKeywords(InstanceKeywords, total=False):
    autoreset_mode: AutoresetMode | str
    on_crash: OnCrash
    num_threads: int | None
    copy: bool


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


_TAKEN_BY = {
    "launch": {*LaunchKeywords.__annotations__},
    "launch_vec": {*LaunchVecKeywords.__annotations__, "num_envs"},
    "connect": {*ConnectKeywords.__annotations__},
    "connect_vec": {*ConnectVecKeywords.__annotations__, "num_envs"},
    "Server.connect": {*InstanceKeywords.__annotations__},
}


def require_known(function: str, given: Mapping[str, Any], group: type) -> None:
    """`gym.make` takes config as keywords, so that is the likeliest reason for an unknown one."""
    known = group.__annotations__
    unknown = {name: value for name, value in given.items() if name not in known}
    if not unknown:
        return
    first = next(iter(unknown))
    if takers := [f"{other}()" for other, names in _TAKEN_BY.items() if first in names]:
        advice = f"It is a keyword of {', '.join(takers)}"
    elif meant := difflib.get_close_matches(first, known, n=1, cutoff=0.85):
        advice = f"It may be a slip for {meant[0]!r}"
    else:
        call = "" if "config" in known else "connect() as "
        advice = f"The environment's own settings go in {call}config={unknown!r:.200}"
    raise TypeError(
        f"{function}() has no keyword {first!r}. {advice}; "
        f"the keywords here are {', '.join(sorted(known))}"
    )
