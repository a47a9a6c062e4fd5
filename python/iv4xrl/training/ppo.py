"""Sets up PPO for an environment, and runs it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import (
    ConstantSchedule,
    FloatSchedule,
    LinearSchedule,
    get_device,
)
from stable_baselines3.common.vec_env import VecEnvWrapper, VecNormalize
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn

from iv4xrl.errors import BridgeError
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.sb3 import VecEnv
from iv4xrl.training.actions import ActionRows
from iv4xrl.training.agent import Agent
from iv4xrl.training.features import Features, picture_layout
from iv4xrl.training.observations import ObservationRows
from iv4xrl.training.statistics import Standardising

_ROLLOUT_STEPS = 1024
_LEAST_STEPS_EACH = 16
_MINIBATCHES = 4


class _Rows(VecEnvWrapper):
    """The environment in the network's terms."""

    def __init__(self, envs: VectorEnv) -> None:
        self.observations = ObservationRows(envs.single_observation_space)
        self.actions = ActionRows(envs.single_action_space)
        super().__init__(VecEnv(envs), self.observations.space, self.actions.space)

    def reset(self) -> np.ndarray:
        return self.observations.encode(self.venv.reset(), (self.num_envs,))

    def step_async(self, actions: np.ndarray) -> None:
        self.venv.step_async(self.actions.decode(actions, (self.num_envs,)))

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, dones, infos = self.venv.step_wait()
        if not (finite := np.isfinite(rewards)).all():
            raise BridgeError(f"a reward is {rewards[~finite][0]}; training needs finite ones")
        for index in np.flatnonzero(dones):
            info = infos[index]
            info["terminal_observation"] = self.observations.encode(info["terminal_observation"])
        return self.observations.encode(observations, (self.num_envs,)), rewards, dones, infos


class _Slowing(BaseCallback):
    """Lets the learning rate fall from one step to another, by the steps before each rollout."""

    def __init__(self, first: int, last: int) -> None:
        super().__init__()
        self._first, self._steps = first, last - first

    def _on_rollout_start(self) -> None:
        left = 1 - (self.model.num_timesteps - self._first) / self._steps
        self.model.lr_schedule = ConstantSchedule(FloatSchedule(self.model.learning_rate)(left))

    def _on_step(self) -> bool:
        return True


def new_agent(
    envs: VectorEnv,
    *,
    seed: int = 0,
    gamma: float = 0.99,
    learning_rate: float | None = None,
    entropy: float | None = None,
    network: Sequence[int] = (64, 64),
) -> Agent:
    """An untrained agent on `envs`: MaskablePPO if they have masks, and else PPO.

    `network` holds the widths of the hidden layers, which the policy and the value each have.
    """
    rows = _Rows(envs)
    rows.observations.require_exact_choices()
    masked = "action_mask" in envs.reset(seed=seed)[1]
    pictures = any(map(picture_layout, rows.observations.leaves))
    continuous = isinstance(rows.action_space, spaces.Box)
    if entropy is None:
        entropy = 0.0 if continuous else 0.01
    steps_each, batch_size = _rollout(envs.num_envs)
    algorithm: Any = MaskablePPO if masked else PPO
    model = algorithm(
        "MlpPolicy",
        _scaling_rewards(rows, gamma),
        learning_rate=LinearSchedule(learning_rate or (3e-4 if pictures else 1e-3), 0, 1),
        n_steps=steps_each,
        batch_size=batch_size,
        n_epochs=4 if pictures else 10,
        gamma=gamma,
        ent_coef=entropy,
        policy_kwargs={
            "net_arch": list(network),
            "features_extractor_class": Features,
            "features_extractor_kwargs": {"original": envs.single_observation_space},
            # The default noise is as wide as half the range, and sends many actions to its ends.
            **({"log_std_init": -0.7} if continuous else {}),
        },
        seed=seed,
        device=_device(rows.observations),
    )
    return Agent(model, envs.single_observation_space, envs.single_action_space)


def learn(
    agent: Agent,
    steps: int,
    callbacks: Sequence[BaseCallback] = (),
    *,
    envs: VectorEnv | None = None,
) -> None:
    """Trains for whole rollouts until `steps` more are taken, from where the agent stands.

    A loaded agent needs `envs`. Any other goes on with its earlier ones, unless it gets new ones.
    """
    if envs is not None:
        move(agent, envs)
    _prepare(agent)
    first = agent.model.num_timesteps
    own = [Standardising(), _Slowing(first, first + steps)]
    agent.model.learn(steps, [*own, *callbacks], reset_num_timesteps=False)


def updates(agent: Agent, last_step: int, callbacks: Sequence[BaseCallback]) -> Iterator[None]:
    """Trains until `last_step`, and pauses after each update, when the agent is fit to be saved.

    The learning rate falls as in one unbroken run from step 0.
    """
    _prepare(agent)
    # The default logger would make a folder at each call.
    agent.model.set_logger(Logger(None, []))
    every = [Standardising(), _Slowing(0, last_step), *callbacks]
    while agent.model.num_timesteps < last_step:
        # One rollout never reaches this interval, so the logger keeps the update's figures.
        agent.model.learn(1, every, log_interval=2, reset_num_timesteps=False)
        yield


def reseed(agent: Agent, seed: int) -> None:
    """The next rollout begins new episodes, which differ from those begun at any other step."""
    model = agent.model
    assert model.env is not None
    model.set_random_seed(
        np.random.SeedSequence([seed, model.num_timesteps]).generate_state(1).item()
    )
    model.set_env(model.env, force_reset=True)


def tuning(agent: Agent) -> dict[str, float]:
    """The settings in force, by the keywords of `tune`."""
    model = agent.model
    rate = FloatSchedule(model.learning_rate)(1)
    return {"gamma": model.gamma, "learning_rate": rate, "entropy": model.ent_coef}


def tune(agent: Agent, *, gamma: float, learning_rate: float, entropy: float) -> None:
    """Takes full effect at the next `move`."""
    agent.model.gamma, agent.model.ent_coef = gamma, entropy
    agent.model.learning_rate = LinearSchedule(learning_rate, 0, 1)


def _prepare(agent: Agent) -> None:
    model = agent.model
    if model.env is None:
        raise BridgeError("a loaded agent has no environment; call learn(agent, steps, envs=envs)")
    if not any(map(picture_layout, agent.observations.leaves)):
        # A network this small loses more to waking threads than it gains, and Java needs the cores.
        torch.set_num_threads(1)
    # The caller may have used the environments since the last call.
    model.set_env(model.env, force_reset=True)


def move(agent: Agent, envs: VectorEnv) -> None:
    """Gives the agent other instances to learn on, of any number."""
    agent.require_spaces(envs.single_observation_space, envs.single_action_space, envs.name)
    model, masked = agent.model, "action_mask" in envs.reset()[1]
    if masked != agent.masked:
        raise BridgeError(f"of the agent and {envs.name}, only one has action masks")
    model.device = _device(agent.observations)
    model.policy.to(model.device)
    # Loading puts the optimiser's state where the weights are.
    model.policy.optimizer.load_state_dict(model.policy.optimizer.state_dict())
    model.n_envs = envs.num_envs
    model.n_steps, model.batch_size = _rollout(envs.num_envs)
    model.rollout_buffer = type(model.rollout_buffer)(
        model.n_steps,
        model.observation_space,
        model.action_space,
        model.device,
        gamma=model.gamma,
        gae_lambda=model.gae_lambda,
        n_envs=model.n_envs,
    )
    model.set_env(_scaling_rewards(_Rows(envs), model.gamma))


def _device(observations: ObservationRows) -> torch.device:
    return get_device("auto" if any(map(picture_layout, observations.leaves)) else "cpu")


def _rollout(num_envs: int) -> tuple[int, int]:
    """The steps of each instance, and the size of a minibatch."""
    steps_each = max(_LEAST_STEPS_EACH, _ROLLOUT_STEPS // num_envs)
    steps_each -= steps_each % _MINIBATCHES
    return steps_each, steps_each * num_envs // _MINIBATCHES


def _scaling_rewards(rows: _Rows, gamma: float) -> VecNormalize:
    """Scaled rewards serve training only; the episodes' statistics keep the true ones."""
    return VecNormalize(rows, norm_obs=False, gamma=gamma)
