"""The players that are no person: chance, and a saved policy."""

import os
from functools import partial
from typing import Any

from gymnasium import spaces

from iv4xrl.choices import choices, draw
from iv4xrl.playing.episode import Player
from iv4xrl.proxies.env import Env


def chance(space: spaces.Space[Any], seed: int | None) -> Player:
    space.seed(seed)

    def choose(observation: Any, mask: Any) -> Any:
        if mask is None or isinstance(space, spaces.Discrete):
            return space.sample(mask)
        starts, counts = choices(space)
        drawn = draw(counts, mask, space.np_random)
        return (starts + drawn).reshape(space.shape or ()).astype(space.dtype)

    return choose


def saved(
    env: Env,
    path: str | os.PathLike[str],
    seed: int | None,
    *,
    sample: bool,
    trust: bool,
    plays_env: bool = False,
) -> Player:
    """A model with memory needs `plays_env`: that it plays `env` itself, and no other instance."""
    from iv4xrl.training.agent import Agent

    agent = Agent.load(path, trust=trust)
    agent.require_spaces(env.observation_space, env.action_space, env.name)
    agent.model.set_random_seed(seed)
    if not (agent.has_memory and plays_env):
        return lambda observation, mask: agent.act(observation, mask, deterministic=not sample)
    player = agent.player(deterministic=not sample)

    def remembering(observation: Any, mask: Any) -> Any:
        nonlocal player
        if env.state()["step_count"] == 0:
            player = agent.player(deterministic=not sample)
        return player(observation, mask)

    return remembering


def shared(
    env: Env, path: str | os.PathLike[str], seed: int | None, *, sample: bool, trust: bool
) -> dict[str, Player] | None:
    """A player for each agent, or None if the model was trained on all agents as one."""
    from iv4xrl.training.agent import Agent
    from iv4xrl.training.shared import for_games

    if not (policy := for_games(Agent.load(path, trust=trust), env)):
        return None
    policy.agent.model.set_random_seed(seed)

    def choose(agent: str, observation: Any, _: Any) -> Any:
        return policy.act(agent, observation, deterministic=not sample)

    return {agent: partial(choose, agent) for agent in policy.roles.names}
