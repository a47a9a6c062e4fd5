"""What a person can press or type, the player that takes typed lines, and actions in words."""

import functools
import itertools
import json
from typing import Any

import click
from gymnasium import spaces
from gymnasium.error import InvalidAction

from iv4xrl.multi.joint import own_spaces
from iv4xrl.playing.episode import Player, QuitError
from iv4xrl.proxies.env import Env


class Controls:
    """An environment's `keys()` and the names of its actions."""

    def __init__(self, env: Env, agent: str = "") -> None:
        """In a game of several agents, a key has its action for `agent`."""
        self.space, self.agent = _space(env, agent), agent
        given = env.call("userControls")
        self.keys: dict[str, Any] = {key.lower(): action for key, action in given["keys"].items()}
        if agent:
            self.keys = {key: actions[agent] for key, actions in self.keys.items()}
        self.names: dict[int, str] = given["names"]
        self.numbers = range(0)
        """The actions of a discrete space, and none for any other."""
        if isinstance(self.space, spaces.Discrete):
            self.numbers = range(int(self.space.start), int(self.space.start) + int(self.space.n))

    def allowed(self, action: Any, mask: Any) -> Any:
        """The action, unless it is one choice that the mask forbids."""
        if mask is not None:
            open_now = list(itertools.compress(self.numbers, mask))
            if open_now and action not in open_now:
                raise InvalidAction(f"{action} is not allowed now; choose from {open_now}")
        return action

    def form(self) -> str:
        """How any action is written."""
        if self.numbers:
            return f"a number from {self.numbers[0]} to {self.numbers[-1]}"
        return "a line of text" if isinstance(self.space, spaces.Text) else f"JSON for {self.space}"

    def table(self) -> str:
        """A line for each named action, with its number and its keys."""
        lines = []
        for number, name in self.names.items():
            keys = ", ".join(key for key, action in self.keys.items() if action == number)
            lines.append(f"\n  {number}  {name}" + (keys and f"  ({keys})"))
        return "".join(lines)


class Typist:
    """Takes a line for each action: a key, an action's name, JSON, or text for a text space."""

    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._words = {name.lower(): number for number, name in controls.names.items()}
        self._words |= controls.keys
        ways = controls.form() + (" or an action's name" if controls.names else "")
        if controls.keys and not isinstance(controls.space, spaces.Text):
            ways += f", or one of: {', '.join(controls.keys)}"
        self.legend = f"Type {ways}. The end of input (Ctrl-D) quits.{controls.table()}"

    def __call__(self, observation: Any, mask: Any) -> Any:
        try:
            line = input(f"{self._controls.agent}> ")
        except EOFError:
            raise QuitError from None
        if isinstance(self._controls.space, spaces.Text):
            return line
        word = line.strip().lower()
        try:
            action = self._words[word] if word in self._words else json.loads(line)
        except json.JSONDecodeError:
            raise InvalidAction(f"{line!r} is not an action. {self.legend}") from None
        return self._controls.allowed(action, mask)


def _space(env: Env, agent: str) -> Any:
    whole: Any = env.action_space
    return own_spaces(whole)[agent] if agent else whole


def aloud(player: Player, env: Env, agent: str = "") -> Player:
    """Prints each action that `player` takes, where a person's typed line would stand."""
    # Asked for after the first reset, as an `actionName` may read the environment's state.
    controls = functools.cache(lambda: Controls(env, agent))

    def choose(observation: Any, mask: Any) -> Any:
        action = player(observation, mask)
        if isinstance(_space(env, agent), spaces.Discrete):
            click.echo(f"{agent}> {controls().names.get(int(action), action)}")
        elif not (isinstance(action, str) and env.render_mode):  # A transcript has the text.
            click.echo(f"{agent}> {action}")
        return action

    return choose
