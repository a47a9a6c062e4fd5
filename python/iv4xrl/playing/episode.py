"""One episode, from a player to the screens."""

from collections.abc import Callable, Sequence
from typing import Any

import click
from gymnasium.error import InvalidAction

from iv4xrl.proxies.env import Env

Player = Callable[[Any, Any], Any]
"""From an observation, and its action mask or None, to an action."""
Screen = Callable[[Any], None]
"""Takes what `render` gives, or the observation if the environment renders nothing."""


class QuitError(Exception):
    """The user closed the window or ended the input."""


def play(
    env: Env,
    player: Player,
    screens: Sequence[Screen],
    *,
    seed: int | None,
    limit: int | None,
    person: bool,
    tell: bool,
) -> str:
    """Returns a line on how it went.

    A `person` may retry a bad action. Rewards are printed for a person, and with `tell`.
    """

    def show(observation: Any) -> None:
        frame = env.render() if env.render_mode else observation
        for screen in screens:
            screen(frame)

    observation, info = env.reset(seed=seed)
    show(observation)
    total, steps, ending = 0.0, 0, ""
    while not ending:
        try:
            action = player(observation, info.get("action_mask"))
            observation, reward, terminated, truncated, info = env.step(action)
        except InvalidAction as error:
            if not person:
                raise
            click.echo(f"Refused: {error}")
            continue
        total, steps = total + reward, steps + 1
        show(observation)
        if reward and (person or tell):
            click.echo(f"reward {reward:.6g}")
        if terminated or truncated:
            ending = "terminated" if terminated else "truncated"
        elif steps == limit:
            ending = "stopped; --max-episode-steps allows more"
    return f"return {total:.6g} in {steps} steps ({ending})"
