"""Makes Stable-Baselines3's model for an environment, or says why the options conflict."""

from collections.abc import Sequence
from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO, SAC
from stable_baselines3.common.utils import LinearSchedule

from iv4xrl.errors import BridgeError
from iv4xrl.training import networks, optimiser, replay, shapes
from iv4xrl.training.actions import ActionRows
from iv4xrl.training.observations import ObservationRows
from iv4xrl.training.selfplay import SelfPlay
from iv4xrl.training.vectors import Vector

_OFF_POLICY: dict[str, tuple[Any, dict[str, Any]]] = {
    "sac": (SAC, {"batch_size": 256, "ent_coef": "auto_0.1", "tau": 0.02}),
    "dqn": (DQN, {"batch_size": 128}),
}
_OFF_POLICY_RATE = 1e-3
_GAME_ENTROPY = 0.05
"""With less, a policy and its opponent soon agree on a few lines of play."""


def new_model(
    envs: Vector,
    *,
    algorithm: str,
    memory: bool,
    seed: int,
    gamma: float,
    learning_rate: float | None,
    entropy: float | None,
    widths: Sequence[int],
) -> Any:
    observations = ObservationRows(envs.single_observation_space)
    observations.require_exact_choices()
    actions = ActionRows(envs.single_action_space)
    masked = "action_mask" in envs.reset(seed=seed)[1]
    if reason := _conflict(envs, actions, algorithm, memory=memory, masked=masked):
        raise BridgeError(f"cannot train: {reason}")
    settings: dict[str, Any]
    if algorithm == "ppo":
        kind: Any = RecurrentPPO if memory else MaskablePPO if masked else PPO
        network = networks.choose(
            observations, actions, masked=masked, widths=widths, memory=memory
        )
        policy, policy_kwargs = network.policy, network.policy_kwargs
        fixed = fixed_shape(observations, actions, memory=memory)
        if memory:
            policy_kwargs = {"lstm_hidden_size": widths[0], **policy_kwargs}
        elif not fixed:
            # It learns as tanh does, which takes a quarter of an update's time.
            policy_kwargs = {"activation_fn": torch.nn.Hardtanh, **policy_kwargs}
        games = isinstance(envs, SelfPlay)
        if entropy is None:
            entropy = 0.0 if actions.continuous else _GAME_ENTROPY if games and not fixed else 0.01
        rate = shapes.shape(envs.num_envs, fixed, games=games).rate_for(max(widths))
        settings = {"ent_coef": entropy}
    else:
        require_no_entropy(algorithm, entropy)
        kind, settings = _OFF_POLICY[algorithm]
        policy = "MlpPolicy"
        policy_kwargs = {"net_arch": list(widths), **networks.features(observations)}
        rate = _OFF_POLICY_RATE
        settings = settings | {"buffer_size": replay.capacity(observations.space)}
        if kind is SAC:
            settings["target_entropy"] = -float(sum(leaf.size for leaf in actions.leaves))
    model = kind(
        policy,
        None,
        learning_rate=LinearSchedule(learning_rate or rate, 0, 1),
        gamma=gamma,
        policy_kwargs=optimiser.policy_kwargs() | policy_kwargs,
        seed=seed,
        device="cpu",
        _init_setup_model=False,
        **settings,
    )
    # As Stable-Baselines3's `load` makes a model that has no environment.
    model.observation_space, model.action_space, model.n_envs = observations.space, actions.space, 1
    model._setup_model()
    if algorithm == "ppo":
        # Random values would drown rare rewards in the first advantages.
        torch.nn.init.zeros_(model.policy.value_net.weight)
    return model


def fixed_shape(
    observations: ObservationRows, actions: ActionRows, *, memory: bool
) -> shapes.Shape | None:
    """For a network that costs by the row, and so gains nothing from wider rollouts."""
    if networks.commands_many(observations, actions) and not memory:
        return shapes.MANY_UNITS
    if networks.is_heavy(observations, actions):
        return shapes.HEAVY
    return shapes.FRUGAL if memory else None


def require_no_entropy(algorithm: str, entropy: float | None) -> None:
    if entropy is not None and algorithm != "ppo":
        raise BridgeError(f"--entropy is for PPO; {algorithm.upper()} sets its own exploration")


def _conflict(
    envs: Vector, actions: ActionRows, algorithm: str, *, memory: bool, masked: bool
) -> str | None:
    if algorithm != "ppo" and algorithm not in _OFF_POLICY:
        return f"the algorithm is {algorithm!r}; choose ppo, sac or dqn"
    if memory and algorithm != "ppo":
        return f"--memory is for PPO, and {algorithm.upper()} has none"
    if masked and (memory or algorithm != "ppo"):
        option = "--memory" if memory else f"--algorithm {algorithm}"
        return f"{envs.name} has action masks, which only PPO without memory obeys; drop {option}"
    takes = f"{envs.name} takes {envs.single_action_space!s:.200}"
    if algorithm == "sac" and not actions.continuous:
        return f"SAC needs continuous actions, and {takes}; use ppo, or dqn for one Discrete"
    if algorithm == "dqn" and not isinstance(actions.space, spaces.Discrete):
        return f"DQN needs one Discrete action, and {takes}; use ppo, or sac for a Box"
    return None
