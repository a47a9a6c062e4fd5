"""What the server says, in the handshake, of the environment that it opened."""

from dataclasses import dataclass
from typing import Any

import gymnasium as gym

from iv4xrl.errors import BridgeError
from iv4xrl.wire import spaces


@dataclass(frozen=True)
class Description:
    name: str
    observation_space: gym.Space[Any]
    action_space: gym.Space[Any]
    render_modes: list[str]
    render_fps: int
    max_episode_steps: int
    copied_classes: dict[str, str]
    max_message_bytes: int
    mask_flags: int

    @property
    def step_limit(self) -> int | None:
        return self.max_episode_steps if self.max_episode_steps > 0 else None


def describe(reply: Any) -> Description:
    match reply:
        case [
            str(name),
            observations,
            actions,
            list(),
            int(),
            int(),
            dict(),
            int(),
            int(flags),
            *_,
        ] if flags >= 0:
            try:
                both = spaces.build(observations), spaces.build(actions)
                return Description(name, *both, *reply[3:9])
            except Exception as error:
                raise BridgeError(f"Gymnasium cannot take the spaces of {name}: {error}") from error
    raise BridgeError(f"the server sent a malformed description: {reply!r:.200}")
