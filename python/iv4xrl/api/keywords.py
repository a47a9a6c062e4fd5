"""The keywords of `launch` and its siblings, in the groups that they share."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict, get_args, get_origin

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


VECTOR_ONLY = LaunchVecKeywords.__annotations__.keys() - LaunchKeywords.__annotations__.keys()

_OF_MAKE_VEC = ("num_envs", "vectorization_mode", "vector_kwargs", "wrappers")
"""Gymnasium lets a registered value of these overrule its caller's."""


def with_defaults(
    group: type, defaults: Mapping[str, Any], given: Mapping[str, Any]
) -> dict[str, Any]:
    """The group's keywords from those of `register` and `gym.make`. Any other is config."""
    applicable = {
        name: value
        for name, value in defaults.items()
        if name in group.__annotations__ or name not in VECTOR_ONLY
    }
    usual, asked = _gather_config(group, applicable), _gather_config(group, given)
    return usual | asked | {"config": _overlay(usual["config"], asked["config"])}


def _gather_config(group: type, keywords: Mapping[str, Any]) -> dict[str, Any]:
    own = {name: value for name, value in keywords.items() if name in group.__annotations__}
    fields = {name: value for name, value in keywords.items() if name not in own}
    config = own.get("config")
    each = config if isinstance(config, list | tuple) else [config or ()]
    if twice := [name for name in fields if any(name in one for one in each)]:
        raise TypeError(f"{twice[0]!r} is given both as a keyword and in config")
    return own | {"config": _overlay(config, fields)}


def _overlay(config: Any, changes: Any) -> Any:
    """Either may be a list, with a config for each instance. A list replaces another whole."""
    if not config or not changes:
        return changes or config
    if isinstance(config, list | tuple):
        listed = isinstance(changes, list | tuple)
        return changes if listed else [_overlay(one, changes) for one in config]
    if isinstance(changes, list | tuple):
        return [_overlay(config, one) for one in changes]
    return {**config, **changes}


def require_defaults(defaults: Mapping[str, Any]) -> None:
    """Checks what `register` is given, as `gym.make` never looks at a vector's keywords."""
    for name in _OF_MAKE_VEC:
        if name in defaults:
            raise TypeError(f"register() has no keyword {name!r}; give it to gym.make_vec")
    _require_sound(defaults, LaunchVecKeywords.__annotations__)


def _require_sound(given: Mapping[str, Any], known: Mapping[str, Any]) -> None:
    """Refuses a value that its annotation rules out, for choices and for lists of names."""
    for name in given.keys() & known.keys():
        value, kind = given[name], known[name]
        if get_origin(kind) is Literal:
            sound, wanted = value in get_args(kind), f"one of {get_args(kind)}"
        elif kind == AutoresetMode | str:
            modes = tuple(mode.value for mode in AutoresetMode)
            sound, wanted = value in (*AutoresetMode, *modes), f"one of {modes}"
        elif kind == str | Iterable[str]:
            sound, wanted = isinstance(value, Iterable), "text or a list of texts"
        else:
            continue
        if not sound:
            raise ValueError(
                f"{name} is {value!r:.80}; use {wanted}. "
                f"If the environment has a setting of that name, write config={{{name!r}: ...}}"
            )


def require_known(function: str, given: Mapping[str, Any], group: type) -> None:
    """`gym.make` takes config as keywords, so that is the likeliest reason for an unknown one."""
    known = group.__annotations__
    _require_sound(given, known)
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
