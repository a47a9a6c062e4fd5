"""A turn-based Java environment as PettingZoo's `AECEnv`."""

from typing import Any

import pettingzoo

from iv4xrl.multi.joint import Joint, Outcome


class AECEnv(Joint, pettingzoo.AECEnv[str, Any, Any]):
    """Made by `launch_multi` and `connect_multi`. Only a move crosses to Java."""

    agent_selection: str
    _skip_agent_selection: Any

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        outcome = self._reset(seed, options)
        self._cumulative_rewards: dict[str, float] = {}
        self._skip_agent_selection = None
        self._take(outcome)

    def step(self, action: Any) -> None:
        """Moves for `agent_selection`. An agent that has ended takes one last step, with None."""
        self._require_agents()
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        outcome = self._step({agent: action})
        self._cumulative_rewards[agent] = 0.0
        self._take(outcome)

    def _take(self, outcome: Outcome) -> None:
        self._observations, self.rewards, self.terminations, self.truncations, self.infos = outcome
        self.agents = list(self.rewards)
        earned = self._cumulative_rewards
        for agent, reward in self.rewards.items():
            earned[agent] = earned.get(agent, 0.0) + reward
        self.agent_selection = turn = self._names[self._latest["turn"]]
        any_ended = True in self.terminations.values() or True in self.truncations.values()
        if any_ended and not (self.terminations[turn] or self.truncations[turn]):
            self._deads_step_first()

    def observe(self, agent: str) -> Any:
        """None for an agent that has yet to join, or that left before the latest move."""
        if not self._latest:
            self._require_agents()
        if agent not in self.observation_spaces:
            raise KeyError(f"{agent!r} is not among the agents {self.possible_agents}")
        return self._observations.get(agent)
