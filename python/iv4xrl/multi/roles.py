"""The spaces in which one policy plays every agent of a game, as protocol/run.md specifies.

The policy observes which agent it is, and a slot for each distinct observation space, of which
only that agent's is filled. Its action has a slot for each distinct action space in the same way.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from iv4xrl.choices import DISCRETE, choices, draw
from iv4xrl.errors import BridgeError
from iv4xrl.multi import batches
from iv4xrl.multi.joint import joint_spaces
from iv4xrl.proxies.env import Env
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.wire.spaces import LEAVES

Policy = Callable[[Any, Any], Any]
"""From a batch of shared observations, and their masks or None, to a batch of shared actions."""


class Role(NamedTuple):
    """An agent's slots, and whether it observes a mask."""

    observation: int
    action: int
    masked: bool


class Roles:
    """Converts between the agents' own values and the shared ones, a batch at a time.

    Agents are given by their numbers, in the order of their declaration.
    """

    def __init__(
        self, agents: Mapping[str, Role], observations: spaces.Tuple, actions: spaces.Tuple
    ) -> None:
        self.agents, self.names = dict(agents), list(agents)
        self.observation_slots, self.action_space = observations, actions
        self.observation_space = spaces.Dict(
            agent=spaces.Discrete(len(agents)), observation=observations
        )
        self.masked = any(role.masked for role in agents.values())
        self._no_observation = batches.fillers(observations)
        self._no_action = {name: batches.fillers(actions[agents[name].action]) for name in agents}
        if self.masked:
            counts = [_counts(slot) for slot in actions]
            ends = np.cumsum([each.sum() for each in counts]).tolist()
            self.flags = list(map(slice, [0, *ends], ends))
            """For each action slot, its stretch of a shared mask."""
            self.idle_mask = np.concatenate([np.arange(n) == 0 for n in np.concatenate(counts)])
            """Leaves no choice, so that the slots of other agents teach the policy nothing."""

    @classmethod
    def of(cls, games: Env | VectorEnv) -> "Roles":
        name, (observation_space, action_space) = games.name, joint_spaces(games)
        observations: list[spaces.Space[Any]] = []
        actions: list[spaces.Space[Any]] = []
        agents = {}
        for agent, action in action_space.items():
            view = observation_space["observations"][agent]
            _require_fixed_size(view, f"the observation of {agent} in {name}")
            _require_fixed_size(action, f"the action of {agent} in {name}")
            masked = has_mask(view, action)
            own = view["observation"] if masked else view
            agents[agent] = Role(_slot(observations, own), _slot(actions, action), masked)
        masked_agents = [agent for agent, role in agents.items() if role.masked]
        for agent, action in action_space.items() if masked_agents else ():
            if not all(isinstance(leaf, DISCRETE) for leaf in batches.leaves(action)):
                raise BridgeError(
                    f"one policy cannot play {name}: {masked_agents[0]} has action masks, and "
                    f"{agent} has continuous actions. In Java, make those discrete"
                )
        return cls(agents, spaces.Tuple(observations), spaces.Tuple(actions))

    def role(self, name: str) -> Role:
        if name not in self.agents:
            raise BridgeError(f"{name!r} is not among the agents {self.names!r:.200}")
        return self.agents[name]

    def observe(
        self, views: Mapping[str, Any], rows: np.ndarray, agents: np.ndarray
    ) -> tuple[Any, np.ndarray | None]:
        """What each of `agents` sees in its row of `views`, a batch by agent, and its mask."""
        slots = batches.repeat(self._no_observation, len(rows))
        masks = np.tile(self.idle_mask, (len(rows), 1)) if self.masked else None
        for name, role, mine in self._among(agents):
            view = batches.take(views[name], rows[mine])
            batches.put(slots[role.observation], mine, view["observation"] if role.masked else view)
            if masks is not None:
                masks[mine, self.flags[role.action]] = flat_mask(view) if role.masked else True
        return {"agent": agents, "observation": slots}, masks

    def no_moves(self, count: int) -> dict[str, Any]:
        """Valid actions of all agents in so many games. Java ignores those that are not to act."""
        moves: dict[str, Any] = batches.repeat(self._no_action, count)
        return moves

    def enter(
        self, moves: dict[str, Any], rows: np.ndarray, agents: np.ndarray, actions: Any
    ) -> None:
        """Writes the shared `actions` of `agents` into their rows of `moves`."""
        for name, role, mine in self._among(agents):
            batches.put(moves[name], rows[mine], batches.take(actions[role.action], mine))

    def move(
        self,
        policy: Policy,
        joint: Any,
        rows: np.ndarray,
        agents: np.ndarray,
        moves: dict[str, Any],
    ) -> None:
        """Lets `policy` choose for `agents` in their rows of the games' observations."""
        if len(rows):
            actions = policy(*self.observe(joint["observations"], rows, agents))
            self.enter(moves, rows, agents, actions)

    def _among(self, agents: np.ndarray) -> Iterator[tuple[str, Role, np.ndarray]]:
        """Each agent that occurs, with its positions."""
        for number in np.flatnonzero(np.bincount(agents)).tolist():
            name = self.names[number]
            yield name, self.agents[name], np.flatnonzero(agents == number)

    def chance(self, random: np.random.Generator) -> Policy:
        """Takes each allowed action with the same probability."""

        def choose(observations: Any, masks: Any) -> Any:
            count, column = len(observations["agent"]), 0

            def sample(leaf: Any) -> Any:
                nonlocal column
                if isinstance(leaf, spaces.Box):
                    values = _uniform(leaf, count, random)
                else:
                    starts, counts = choices(leaf)
                    flags = slice(column, column := column + counts.sum())
                    allowed = np.ones((count, counts.sum())) if masks is None else masks[:, flags]
                    values = starts + draw(counts, allowed, random)
                return values.reshape(count, *leaf.shape).astype(leaf.dtype)

            return batches.build(self.action_space, sample)

        return choose


def flat_mask(view: Any) -> np.ndarray:
    """The flags of a masked agent's observation, or of a batch of them, end to end."""
    mask = view["action_mask"]
    return np.concatenate(mask, axis=-1) if isinstance(mask, tuple) else np.asarray(mask)


def _uniform(box: Any, count: int, random: np.random.Generator) -> np.ndarray:
    low, high = (np.tile(bound.ravel(), (count, 1)) for bound in (box.low, box.high))
    return spaces.Box(low, high, dtype=box.dtype, seed=random).sample()


def _counts(space: spaces.Space[Any]) -> np.ndarray:
    return np.concatenate([choices(leaf)[1] for leaf in batches.leaves(space)])


def has_mask(view: spaces.Space[Any], action: spaces.Space[Any]) -> bool:
    if not isinstance(view, spaces.Dict) or list(view) != ["observation", "action_mask"]:
        return False
    shapes = [leaf.shape for leaf in batches.leaves(view["action_mask"])]
    return isinstance(action, DISCRETE) and shapes == [(count,) for count in _counts(action)]


def _slot(slots: list[spaces.Space[Any]], space: spaces.Space[Any]) -> int:
    """Adds a slot unless one has the space. Gymnasium's `==` forgives order and small changes."""
    for number, slot in enumerate(slots):
        if slot == space and repr(slot) == repr(space):
            return number
    slots.append(space)
    return len(slots) - 1


def _require_fixed_size(space: spaces.Space[Any], what: str) -> None:
    if not all(isinstance(leaf, LEAVES) for leaf in batches.leaves(space)):
        raise BridgeError(
            f"{what} varies in size, and self-play needs arrays of a fixed size. In Java, "
            "express it with Box, Discrete, MultiDiscrete or MultiBinary"
        )
