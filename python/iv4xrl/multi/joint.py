"""Splits the one environment that Java serves into its agents. JointSpaces.java is the reverse."""

import copy
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded

from iv4xrl.errors import BridgeError
from iv4xrl.proxies.env import Env
from iv4xrl.proxies.vector import VectorEnv

PRESENT, TERMINATED, TRUNCATED = 1, 2, 4
"""Bits of an agent's status, which is 0 while the agent is absent."""
_KEYS = ["observations", "rewards", "status"]

Outcome = tuple[
    dict[str, Any], dict[str, float], dict[str, bool], dict[str, bool], dict[str, dict[str, Any]]
]
"""Observations, rewards, terminations, truncations and infos of the agents that are present."""


def joint_spaces(env: Env | VectorEnv) -> tuple[Any, Any]:
    """The observation space and the action space of one instance."""
    if isinstance(env, VectorEnv):
        return env.single_observation_space, env.single_action_space
    return env.observation_space, env.action_space


def has_agents(env: Env | VectorEnv) -> bool:
    """Whether this is a multi-agent environment."""
    space, _ = joint_spaces(env)
    return isinstance(space, spaces.Dict) and list(space)[: len(_KEYS)] == _KEYS


def to_act(joint: dict[str, Any]) -> np.ndarray:
    """For an observation or a batch of them: a flag for each agent that acts in the next step."""
    active: np.ndarray = joint["status"] == PRESENT
    if "turn" in joint:
        active &= np.arange(active.shape[-1]) == np.expand_dims(joint["turn"], -1)
    return active


def earned(joint: dict[str, Any], info: dict[str, Any]) -> np.ndarray:
    """Each agent's reward, in a step or a batch. A step that threw repeats the last observation."""
    failed = info.get("_java_error", "java_error" in info)
    return np.where(np.expand_dims(failed, -1), 0.0, joint["rewards"])


def is_turn_based(env: Env) -> bool:
    if not has_agents(env):
        raise BridgeError(
            f"{env.name} has one agent: use iv4xrl.launch or connect. For several, extend "
            "SimultaneousEnvironment or TurnBasedEnvironment in Java"
        )
    return "turn" in joint_spaces(env)[0].spaces


def _listed(seats: spaces.Dict) -> list[str]:
    """The agents whose values vary in size, and so cross as a sequence of one item or none."""
    return [agent for agent, seat in seats.items() if isinstance(seat, spaces.Sequence)]


def own_spaces(seats: spaces.Dict) -> dict[str, Any]:
    return {agent: getattr(seat, "feature_space", seat) for agent, seat in seats.items()}


class Joint:
    """What both of PettingZoo's interfaces share."""

    def __init__(self, env: Env) -> None:
        self._env = env
        joint: Any = env.observation_space
        actions: Any = copy.deepcopy(env.action_space)
        self.possible_agents = list(actions)
        self.agents: list[str] = []
        self.observation_spaces = own_spaces(joint["observations"])
        self.action_spaces = own_spaces(actions)
        if "state" in joint.spaces:
            self.state_space = joint["state"]
        self.metadata = {**env.metadata, "name": env.name, "is_parallelizable": False}
        self.render_mode = env.render_mode
        self._names = tuple(actions)
        self._listed_observations = _listed(joint["observations"])
        self._listed_actions = _listed(actions)
        self._vacant = {
            agent: () if agent in self._listed_actions else seat.sample()
            for agent, seat in actions.items()
        }
        self._latest: dict[str, Any] = {}

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    @property
    def server_pid(self) -> int | None:
        """The JVM's process id, if this process launched it."""
        return self._env.server_pid

    def _reset(self, seed: int | None, options: dict[str, Any] | None) -> Outcome:
        joint, info = self._env.reset(seed=seed, options=options)
        outcome = self._split(joint, False, info)
        if seed is not None:
            # PettingZoo's users and its seed tests seed the spaces of `agents`, and so miss these.
            for index, agent in enumerate(self._names):
                if agent not in outcome[0]:
                    self.action_spaces[agent].seed(int(seed) + index)
        return outcome

    def _step(self, actions: dict[str, Any]) -> Outcome:
        joint_action = self._vacant | actions
        for agent in self._listed_actions:
            if agent in actions:
                joint_action[agent] = (actions[agent],)
        joint, _, _, truncated, info = self._env.step(joint_action)
        return self._split(joint, truncated, info)

    def _split(self, joint: dict[str, Any], cut_short: bool, info: dict[str, Any]) -> Outcome:
        """`cut_short` is the step limit, which truncates every agent that is still active."""
        self._latest = joint
        observations = joint["observations"]
        rewards, terminations, truncations, infos = {}, {}, {}, {}
        paid = earned(joint, info) if info else joint["rewards"]
        columns = self._names, joint["status"].tolist(), paid.tolist()
        for agent, status, reward in zip(*columns):  # noqa: B905
            if status:
                rewards[agent] = reward
                terminations[agent] = terminated = status & TERMINATED != 0
                truncations[agent] = status & TRUNCATED != 0 or (cut_short and not terminated)
                infos[agent] = info.get(agent, {})
            else:
                del observations[agent]
        for agent in self._listed_observations:
            if agent in observations:
                (observations[agent],) = observations[agent]
        return observations, rewards, terminations, truncations, infos

    def _require_agents(self) -> None:
        if not self.agents:
            raise ResetNeeded("no agent is in play; call reset()")

    def state(self) -> Any:
        """The global state, which came with the latest reset or step."""
        if not hasattr(self, "state_space"):
            raise NotImplementedError(
                f"{self._env.name} has no global state; give its Java constructor a state space"
            )
        if not self._latest:
            raise ResetNeeded("there is no state before the first reset")
        return self._latest["state"]

    def render(self) -> Any:
        return self._env.render()

    def call(self, name: str, *arguments: Any) -> Any:
        """Calls a Java method that is marked `@Exposed`."""
        return self._env.call(name, *arguments)

    def close(self) -> None:
        self._env.close()

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        """The receiver gets a new environment, which needs a reset."""
        return type(self), (self._env,)
