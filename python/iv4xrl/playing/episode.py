"""One episode, from a player to the screens."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import click
from gymnasium.error import InvalidAction

Player = Callable[[Any, Any], Any]
"""From an observation, and its action mask or None, to an action."""
Screen = Callable[[Any], None]
"""Takes what `render` gives, or the observation if the environment renders nothing."""


class QuitError(Exception):
    """The user closed the window or ended the input."""


class Playable(Protocol):
    """An environment, or a `Table`, whose rewards are a dict by agent."""

    @property
    def render_mode(self) -> str | None: ...
    def render(self) -> Any: ...
    def reset(self, *, seed: int | None) -> tuple[Any, dict[str, Any]]: ...
    def step(self, action: Any, /) -> tuple[Any, Any, bool, bool, dict[str, Any]]: ...


def play(
    env: Playable,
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
    totals: dict[str, float] = {}
    steps, ending = 0, ""
    while not ending:
        try:
            action = player(observation, info.get("action_mask"))
            observation, reward, terminated, truncated, info = env.step(action)
        except InvalidAction as error:
            if not person:
                raise
            click.echo(f"Refused: {error}")
            continue
        rewards = reward if isinstance(reward, dict) else {"": reward}
        totals |= {agent: totals.get(agent, 0.0) + each for agent, each in rewards.items()}
        steps += 1
        show(observation)
        if any(rewards.values()) and (person or tell):
            click.echo(f"reward {_in_words(rewards)}")
        if terminated or truncated:
            ending = "terminated" if terminated else "truncated"
        elif steps == limit:
            ending = "stopped; --max-episode-steps allows more"
    return f"return {_in_words(totals)} in {steps} steps ({ending})"


def _in_words(amounts: dict[str, float]) -> str:
    return ", ".join(f"{each:.6g}{agent and f' for {agent}'}" for agent, each in amounts.items())
