"""How a policy fares as one agent of a game, against another policy. This needs no PyTorch."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode

from iv4xrl.errors import BridgeError
from iv4xrl.multi.joint import earned, to_act
from iv4xrl.multi.roles import Policy, Roles
from iv4xrl.proxies.shards import Batch
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.training.evaluation import Evaluation, evaluate


class Opponent(NamedTuple):
    words: str
    choose: Callable[[Policy], Policy | None]
    """From the policy that it faces to its own. None moves at random."""


OPPONENTS = {
    "random": Opponent("random play", lambda _: None),
    "self": Opponent("itself", lambda policy: policy),
}


@dataclass(frozen=True)
class Match(Evaluation):
    """The returns are those of the policy's own agent, and the lengths those of whole games."""

    against: str
    """Who played the other agents, in words."""
    agents: list[str]
    """Whom the policy played in each game."""
    outcomes: list[int]
    """-1 if another agent had a higher return, 0 if all had the same, and else 1."""

    def rates(self) -> dict[str, float]:
        outcomes = {"win_rate": 1, "draw_rate": 0, "loss_rate": -1}
        return {name: self.outcomes.count(n) / len(self.outcomes) for name, n in outcomes.items()}

    def __str__(self) -> str:
        won, drawn, lost = self.rates().values()
        rates = f"{won:.1%} won, {drawn:.1%} drawn and {lost:.1%} lost"
        return f"{rates} against {self.against}, {super().__str__()}"

    def headline(self) -> str:
        if not any(self.outcomes):
            return f"return {self.mean_return:.4g} against {self.against}"
        return f"{self.rates()['win_rate']:.1%} won against {self.against}"

    def breakdown(self) -> str:
        """A line for each agent."""
        agents, lines = np.array(self.agents), []
        for agent in dict.fromkeys(self.agents):
            own = agents == agent
            won, mean = np.mean(np.equal(self.outcomes, 1)[own]), np.mean(self.returns, where=own)
            lines.append(f"  as {agent}: {won:.1%} won of {own.sum():,}, mean return {mean:.4g}\n")
        return "".join(lines)

    def seems_cooperative(self) -> bool:
        """Whether all agents earned the same in each game, beside other players than the policy."""
        return (
            self.against != OPPONENTS["self"].words and not any(self.outcomes) and any(self.returns)
        )


def play(
    games: VectorEnv,
    opponent: Opponent,
    new_policy: Callable[[], Policy] | None,
    seeds: range,
    on_end: Callable[[int], object] = int,
) -> Match:
    """One game for each seed, in which the policy, or else chance, is the next agent in turn.

    A game does not count if that agent never joins it. The games need a reset afterwards.
    """
    roles = Roles.of(games)
    # The games count their seeds up from the first, and must not draw what the players draw.
    chance = roles.chance(np.random.default_rng(seeds[0]).spawn(1)[0])
    policy = new_policy() if new_policy else chance
    table = _Table(games, roles, policy, opponent.choose(policy) or chance)
    whole = evaluate(table, lambda: table.choose, seeds, on_end)
    returns, joined = (np.concatenate(part)[: len(seeds)] for part in (table.returns, table.joined))
    own = np.arange(len(seeds)), np.asarray(seeds) % len(roles.names)
    counted = np.flatnonzero(joined[own])
    if len(counted) < 2:
        raise BridgeError(
            f"the policy's agent joined {len(counted)} of {len(seeds)} games of {games.name}, "
            "which is too few for a figure; evaluate more episodes"
        )
    lead = np.where(joined, returns[own][:, None] - returns, 0)
    outcomes = np.where((lead < 0).any(1), -1, (lead > 0).any(1))
    return Match(
        returns=returns[own][counted].tolist(),
        lengths=[whole.lengths[game] for game in counted],
        unfinished=whole.unfinished,
        steps=whole.steps,
        against=opponent.words,
        agents=[roles.names[agent] for agent in own[1][counted]],
        outcomes=outcomes[counted].tolist(),
    )


class _Table(gym.vector.VectorEnv[Any, Any, np.ndarray]):
    """The games as `evaluate` steps them. It notes every agent's return in each seed's game."""

    def __init__(self, games: VectorEnv, roles: Roles, policy: Policy, others: Policy) -> None:
        games.autoreset_mode = AutoresetMode.DISABLED
        self._games, self._roles, self._policy, self._others = games, roles, policy, others
        self.name, self.num_envs = games.name, games.num_envs
        self.max_episode_steps = games.max_episode_steps
        self._moves = roles.no_moves(self.num_envs)
        self.returns: list[np.ndarray] = []
        self.joined: list[np.ndarray] = []

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        joint, _ = self._games.reset(seed=seed, options=options)
        self._own = ((seed or 0) + np.arange(self.num_envs)) % len(self._roles.names)
        self._running = np.ones((self.num_envs, 1), bool)
        self.returns.append(np.zeros(joint["rewards"].shape))
        self.joined.append(joint["status"] != 0)
        return joint, {}

    def choose(self, joint: Any, _: None) -> Any:
        rows, agents = to_act(joint).nonzero()
        own = agents == self._own[rows]
        for policy, chosen in ((self._policy, own), (self._others, ~own)):
            self._roles.move(policy, joint, rows[chosen], agents[chosen], self._moves)
        return self._moves

    def step(self, actions: Any) -> Batch:
        joint, total, terminated, truncated, info = self._games.step(actions)
        self.returns[-1] += np.where(self._running, earned(joint, info), 0)
        self.joined[-1] |= self._running & (joint["status"] != 0)
        if (ended := terminated | truncated).any():
            self._running[ended] = False
            joint, _ = self._games.reset(options={"reset_mask": ended})
        return joint, total, terminated, truncated, {}
