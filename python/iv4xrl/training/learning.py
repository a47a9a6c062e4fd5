"""Makes an agent for an environment, and trains it."""

from collections.abc import Sequence

import numpy as np
import torch
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import (
    ConstantSchedule,
    FloatSchedule,
    LinearSchedule,
    get_device,
)

from iv4xrl.errors import BridgeError
from iv4xrl.training import algorithms, networks, shared
from iv4xrl.training.agent import Agent
from iv4xrl.training.instances import Instances, Watcher
from iv4xrl.training.off_policy import OffPolicy
from iv4xrl.training.rollouts import RememberingRollouts, Rollouts
from iv4xrl.training.selfplay import SelfPlay
from iv4xrl.training.shapes import FRUGAL, Shape, shape
from iv4xrl.training.vectors import Vector


def new_agent(
    envs: Vector,
    *,
    seed: int = 0,
    gamma: float = 0.99,
    learning_rate: float | None = None,
    entropy: float | None = None,
    network: Sequence[int] = (64, 64),
    algorithm: str = "ppo",
    memory: bool = False,
) -> Agent:
    """An untrained agent on `envs`. The keywords are the options of `iv4xrl train`."""
    envs = shared.as_learned(envs)
    model = algorithms.new_model(
        envs,
        algorithm=algorithm,
        memory=memory,
        seed=seed,
        gamma=gamma,
        learning_rate=learning_rate,
        entropy=entropy,
        widths=network,
    )
    agent = Agent(model, envs.single_observation_space, envs.single_action_space)
    _settle(agent, envs)
    return agent


def learn(agent: Agent, steps: int, *, envs: Vector | None = None) -> None:
    """Trains for whole updates until `steps` more are taken, from where the agent stands.

    A loaded agent needs `envs`. Any other goes on with its earlier ones, unless it gets new ones.
    """
    if envs is not None:
        move(agent, envs)
    first = agent.steps
    learner = Learner(agent, first, first + steps)
    # The caller may have used the environments since the last call.
    learner.instances.reset(None)
    while agent.steps < first + steps:
        learner.update()


class Learner:
    """The learning rate falls to 0 from the first step to the last."""

    def __init__(
        self, agent: Agent, first_step: int, last_step: int, watchers: Sequence[Watcher] = ()
    ) -> None:
        if agent.envs is None:
            raise BridgeError(
                "a loaded agent has no environment; call learn(agent, steps, envs=envs)"
            )
        self._model, self._first, self._last = agent.model, first_step, last_step
        agent.model.set_logger(Logger(None, []))
        self.instances = Instances(agent.envs, agent, watchers)
        self._turns: Rollouts | OffPolicy
        if agent.algorithm == "ppo":
            kind = RememberingRollouts if agent.has_memory else Rollouts
            self._turns = kind(agent, self.instances)
        else:
            self._turns = OffPolicy(agent, self.instances, last_step)

    def restart(self, seed: int, count: int | None = None) -> None:
        """Begins new episodes, unlike those of any other step, in all or the first instances."""
        own = np.random.SeedSequence([seed, self._model.num_timesteps]).generate_state(1).item()
        self._model.set_random_seed(own)
        self.instances.reset(own, count)

    def update(self) -> None:
        """Takes some steps and learns from them. Afterwards the agent is fit to be saved."""
        model = self._model
        left = 1 - (model.num_timesteps - self._first) / (self._last - self._first)
        model.lr_schedule = ConstantSchedule(FloatSchedule(model.learning_rate)(left))
        self._turns.update()


def tuning(agent: Agent) -> dict[str, float | None]:
    """The settings in force, by the keywords of `tune`."""
    model = agent.model
    return {
        "gamma": model.gamma,
        "learning_rate": FloatSchedule(model.learning_rate)(1),
        "entropy": model.ent_coef if agent.algorithm == "ppo" else None,
    }


def tune(
    agent: Agent,
    *,
    gamma: float | None = None,
    learning_rate: float | None = None,
    entropy: float | None = None,
) -> None:
    """Changes those that are given."""
    algorithms.require_no_entropy(agent.algorithm, entropy)
    if gamma is not None:
        agent.model.gamma = gamma
    if learning_rate is not None:
        agent.model.learning_rate = LinearSchedule(learning_rate, 0, 1)
    if entropy is not None:
        agent.model.ent_coef = entropy


def move(agent: Agent, envs: Vector) -> None:
    """Gives the agent other instances to learn on, of any number."""
    envs = shared.as_learned(envs, agent)
    agent.require_spaces(envs.single_observation_space, envs.single_action_space, envs.name)
    if ("action_mask" in envs.reset()[1]) != agent.masked:
        raise BridgeError(f"of the agent and {envs.name}, only one has action masks")
    _settle(agent, envs)


def _settle(agent: Agent, envs: Vector) -> None:
    agent.envs, model = envs, agent.model
    if isinstance(envs, SelfPlay):
        shared.play_itself(agent, envs)
    heavy = networks.is_heavy(agent.observations, agent.actions)
    if not heavy:
        # A small network loses more to waking threads than it gains, and Java needs the cores.
        torch.set_num_threads(1)
    if (device := get_device("auto" if heavy else "cpu")) != model.device:
        _move_to(agent, device)
    if chosen := shape_of(agent):
        model.n_envs, model.n_steps = envs.num_envs, chosen.steps_each
        model.batch_size, model.n_epochs = chosen.minibatch, chosen.epochs
        model.clip_range, model.gae_lambda = ConstantSchedule(chosen.clip_range), chosen.gae_lambda


def shape_of(agent: Agent) -> Shape | None:
    """Of PPO on the agent's instances."""
    if agent.algorithm != "ppo" or agent.envs is None:
        return None
    return shape(agent.envs.num_envs, _fixed_shape(agent), games=isinstance(agent.envs, SelfPlay))


def usual_steps(agent: Agent) -> int:
    return (shape_of(agent) or FRUGAL).run_steps


def gains_from_width(agent: Agent) -> bool:
    return agent.algorithm == "ppo" and not _fixed_shape(agent)


def _fixed_shape(agent: Agent) -> Shape | None:
    return algorithms.fixed_shape(agent.observations, agent.actions, memory=agent.has_memory)


def _move_to(agent: Agent, device: torch.device) -> None:
    model = agent.model
    parameters = model.get_parameters()
    model.device = device
    model.policy.to(device)
    if agent.algorithm == "sac":
        model.log_ent_coef.data = model.log_ent_coef.data.to(device)
    # Loading puts the optimisers' state where the weights are.
    model.set_parameters(parameters)
