"""A simultaneous Java environment as PettingZoo's `ParallelEnv`."""

from collections.abc import Mapping
from typing import Any

import pettingzoo
from gymnasium.error import InvalidAction

from iv4xrl.multi.joint import Joint, Outcome


class ParallelEnv(Joint, pettingzoo.ParallelEnv[str, Any, Any]):
    """Made by `launch_multi` and `connect_multi`."""

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
        observations, *_, infos = self._reset(seed, options)
        self.agents = list(observations)
        return observations, infos

    def step(self, actions: Mapping[str, Any]) -> Outcome:
        """Actions of agents that have left or have yet to join are ignored."""
        self._require_agents()
        if not isinstance(actions, Mapping):
            raise InvalidAction(f"actions must be a dict by agent, not {actions!r:.80}")
        if not actions.keys() <= self.action_spaces.keys():
            unknown = [agent for agent in actions if agent not in self.action_spaces]
            raise InvalidAction(f"{unknown} are not among the agents {self.possible_agents}")
        try:
            of_active = {agent: actions[agent] for agent in self.agents}
        except KeyError as error:
            raise InvalidAction(f"there is no action for {error}; {self.agents} act") from None
        outcome = _, _, terminations, truncations, _ = self._step(of_active)
        self.agents = [
            agent for agent, ended in terminations.items() if not (ended or truncations[agent])
        ]
        return outcome
