"""A model from self-play: one policy that plays each agent of a game."""

import os
import warnings
from functools import partial
from typing import Any

import numpy as np
from gymnasium import spaces

from iv4xrl.errors import BridgeError
from iv4xrl.multi import batches
from iv4xrl.multi.joint import has_agents
from iv4xrl.multi.roles import Policy, Role, Roles
from iv4xrl.proxies.env import Env
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.training.agent import Agent
from iv4xrl.training.selfplay import SelfPlay
from iv4xrl.training.vectors import Vector

_STORED = "iv4xrl_agents"
"""The model's attribute that holds each agent's `Role`."""


class SharedPolicy:
    """Takes and gives each agent's own values, as `launch_multi` has them."""

    def __init__(self, agent: Agent, roles: Roles) -> None:
        """Notes the roles in the model, so that its file has them."""
        self.agent, self.roles = agent, roles
        setattr(agent.model, _STORED, roles.agents)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, trust: bool = False) -> "SharedPolicy":
        """Opens a `model.zip` or `best.zip`, as `Agent.load` does."""
        if shared := cls.of(Agent.load(path, trust=trust)):
            return shared
        raise BridgeError(f"{os.fspath(path)} was not trained by self-play")

    @classmethod
    def of(cls, agent: Agent) -> "SharedPolicy | None":
        """None for a model that was trained on one agent, or on all agents as one."""
        if (stored := getattr(agent.model, _STORED, None)) is None:
            return None
        try:
            agents = {name: Role(*role) for name, role in stored.items()}
            observations: Any = agent.observation_space
            actions: Any = agent.action_space
            slots = observations["observation"]
            if all(isinstance(slots[role.observation], spaces.Space) for role in agents.values()):
                return cls(agent, Roles(agents, slots, actions))
        except (AttributeError, LookupError, TypeError, AssertionError):
            pass
        raise BridgeError("the model's list of agents is damaged")

    def act(self, name: str, observation: Any, *, deterministic: bool = True) -> Any:
        """The action of the agent `name` for its observation, which holds any mask."""
        role, number = self.roles.role(name), self.roles.names.index(name)
        views = {name: batches.take(observation, None)}
        shared = self.roles.observe(views, np.array([0]), np.array([number]))
        return batches.take(self.batched(deterministic=deterministic)(*shared)[role.action], 0)

    def batched(self, *, deterministic: bool) -> Policy:
        return partial(self.agent.act, deterministic=deterministic)


def for_games(agent: Agent, games: Env | VectorEnv) -> SharedPolicy | None:
    """None unless the model is from self-play. It raises if that was on other games than these."""
    if not (shared := SharedPolicy.of(agent)):
        if has_agents(games):
            warnings.warn(
                f"this model is not from self-play, so it plays all agents of {games.name} as one, "
                "and its return is the sum of theirs. To have them compete, train anew",
                stacklevel=1,
            )
        return None
    names = f"{shared.roles.names!r:.200}"
    roles = Roles.of(games) if has_agents(games) else None
    if not roles or list(roles.agents.items()) != list(shared.roles.agents.items()):
        raise BridgeError(
            f"the model was trained on other agents than those of {games.name}: its own are "
            f"{names}. Give the same environment and config as then"
        )
    agent.require_spaces(roles.observation_space, roles.action_space, games.name)
    return shared


def as_learned(envs: Vector, agent: Agent | None = None) -> Vector:
    """Self-play on games of several agents, unless `agent` was trained on all of them as one."""
    if isinstance(envs, VectorEnv) and (for_games(agent, envs) if agent else has_agents(envs)):
        return SelfPlay(envs)
    return envs


def play_itself(agent: Agent, games: SelfPlay) -> None:
    """From now on the agent, as it stands at each move, also plays the other agents."""
    if agent.has_memory:
        raise BridgeError(
            f"cannot train: {games.name} has several agents, and self-play keeps no memory for "
            "each. Drop --memory, and put what an agent must remember into its observation"
        )
    games.others = SharedPolicy(agent, games.roles).batched(deterministic=False)
