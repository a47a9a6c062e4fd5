"""A game of several agents, with a player for each."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from iv4xrl.multi.joint import Joint, Outcome, to_act
from iv4xrl.multi.roles import flat_mask, has_mask
from iv4xrl.playing.episode import Player
from iv4xrl.proxies.env import Env


class Table(Joint):
    """Stands in for the environment of an episode. Its rewards are by agent."""

    def __init__(self, env: Env, people: Collection[str]) -> None:
        """`people` are the agents that a person plays."""
        super().__init__(env)
        self._people = people

    def reset(self, *, seed: int | None) -> tuple[Any, dict[str, Any]]:
        return self._take(self._reset(seed, None)), {}

    def step(self, actions: dict[str, Any]) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        outcome = _, rewards, terminations, truncations, _ = self._step(actions)
        cut = [truncations[agent] for agent, ended in terminations.items() if not ended]
        return self._take(outcome), rewards, not cut, any(cut) and all(cut), {}

    def _take(self, outcome: Outcome) -> dict[str, Any]:
        """The observations to show. A person must not see the others' cards."""
        self._views = outcome[0]
        shown = self._people or self._views
        return {agent: view for agent, view in self._views.items() if agent in shown}

    def seated(self, players: Mapping[str, Player]) -> Player:
        """Asks the player of each agent that is to act."""

        def choose(*_: Any) -> dict[str, Any]:
            acting = [self.possible_agents[each] for each in np.flatnonzero(to_act(self._latest))]
            # The others' moves are printed, so a person who acts in the same step chooses first.
            acting.sort(key=lambda agent: agent not in self._people)
            return {each: players[each](self._views[each], self._mask(each)) for each in acting}

        return choose

    def _mask(self, agent: str) -> np.ndarray | None:
        masked = has_mask(self.observation_spaces[agent], self.action_spaces[agent])
        return flat_mask(self._views[agent]) if masked else None
