"""The players that need no window: chance, a saved policy, and typed lines."""

import itertools
import json
import os
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import InvalidAction

from iv4xrl.errors import BridgeError
from iv4xrl.playing.episode import Player, QuitError
from iv4xrl.proxies.env import Env


def chance(space: spaces.Space[Any], seed: int | None) -> Player:
    space.seed(seed)

    def choose(observation: Any, mask: Any) -> Any:
        if mask is None or isinstance(space, spaces.Discrete):
            return space.sample(mask)
        if isinstance(space, spaces.MultiDiscrete):
            counts, starts = space.nvec.ravel(), space.start
        else:
            counts, starts = np.full(len(mask) // 2, 2), np.zeros(space.shape or (), np.int8)
        flat = spaces.MultiDiscrete(counts, seed=space.np_random)
        choices = flat.sample(tuple(np.split(mask, np.cumsum(counts)[:-1])))
        return starts + choices.reshape(starts.shape)

    return choose


def saved(env: Env, path: str | os.PathLike[str], seed: int | None, *, sample: bool) -> Player:
    from iv4xrl.training.agent import Agent

    agent = Agent.load(path)
    for role in ("observation_space", "action_space"):
        if getattr(agent, role) != getattr(env, role):
            raise BridgeError(
                f"{os.fspath(path)} was trained on the {role} {getattr(agent, role)}, but "
                f"{env.name} has {getattr(env, role)}. Give the same ENV and --config as then"
            )
    agent.model.set_random_seed(seed)
    return lambda observation, mask: agent.act(observation, mask, deterministic=not sample)


def named_keys(env: Env) -> dict[str, Any]:
    """What the environment's exposed `keys()` gives, if it has one: an action for each key."""
    try:
        keys = env.call("keys")
    except BridgeError as error:
        if type(error) is not BridgeError:
            raise
        return {}
    if not isinstance(keys, dict):
        raise BridgeError(f"keys() gave {keys!r:.80}; it must give a map from key names to actions")
    return {str(name).lower(): keys[name] for name in sorted(keys, key=lambda k: str(keys[k]))}


def numbers(space: spaces.Space[Any]) -> range:
    """The actions of a discrete space, and none for any other."""
    if not isinstance(space, spaces.Discrete):
        return range(0)
    return range(int(space.start), int(space.start) + int(space.n))


def allowed(action: Any, space: spaces.Space[Any], mask: Any) -> Any:
    """The action, unless it is one choice that the mask forbids."""
    if mask is not None:
        open_now = list(itertools.compress(numbers(space), mask))
        if open_now and action not in open_now:
            raise InvalidAction(f"{action} is not allowed now; choose from {open_now}")
    return action


def describe(space: spaces.Space[Any]) -> str:
    if choices := numbers(space):
        return f"a number from {choices[0]} to {choices[-1]}"
    return "a line of text" if isinstance(space, spaces.Text) else f"JSON for {space}"


class Typist:
    """Takes a line for each action."""

    def __init__(self, space: spaces.Space[Any], keys: dict[str, Any]) -> None:
        self._space, self._keys = space, keys
        names = f", or one of: {', '.join(keys)}" if keys else ""
        self.legend = f"Type {describe(space)}{names}. The end of input (Ctrl-D) quits."

    def __call__(self, observation: Any, mask: Any) -> Any:
        try:
            line = input("> ")
        except EOFError:
            raise QuitError from None
        if isinstance(self._space, spaces.Text):
            return line
        name = line.strip().lower()
        try:
            action = self._keys[name] if name in self._keys else json.loads(line)
        except json.JSONDecodeError:
            raise InvalidAction(f"{line!r} is not an action. {self.legend}") from None
        return allowed(action, self._space, mask)
