"""Sets up PPO for an environment, and runs it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.running_mean_std import RunningMeanStd
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import VecEnvWrapper, VecNormalize
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn

from iv4xrl.errors import BridgeError
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.sb3 import VecEnv
from iv4xrl.training.actions import ActionRows
from iv4xrl.training.agent import Agent
from iv4xrl.training.features import Features, Numbers, picture_layout
from iv4xrl.training.observations import ObservationRows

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


class _Standardising(BaseCallback):
    """Changes the statistics only before a rollout, so that its update sees the same policy."""

    model: PPO

    def _on_training_start(self) -> None:
        parts = (part for part in self.model.policy.modules() if isinstance(part, Numbers))
        self._seen = {part: RunningMeanStd(shape=(part.width,)) for part in parts}

    def _on_rollout_start(self) -> None:
        for part, seen in self._seen.items():
            part.mean.copy_(torch.from_numpy(seen.mean))
            part.deviation.copy_(torch.from_numpy(np.sqrt(seen.var + 1e-8)))

    def _on_step(self) -> bool:
        return True

    def _on_rollout_end(self) -> None:
        rows = self.model.rollout_buffer.observations
        for part, seen in self._seen.items():
            seen.update(rows[..., part.columns].reshape(-1, part.width).astype(np.float64))


def new_agent(
    envs: VectorEnv,
    *,
    seed: int = 0,
    gamma: float = 0.99,
    learning_rate: float | None = None,
    entropy: float | None = None,
) -> Agent:
    """An untrained agent on `envs`: MaskablePPO if they have masks, and else PPO."""
    rows = _Rows(envs)
    masked = "action_mask" in envs.reset(seed=seed)[1]
    pictures = any(map(picture_layout, rows.observations.leaves))
    continuous = isinstance(rows.action_space, spaces.Box)
    if entropy is None:
        entropy = 0.0 if continuous else 0.01
    steps_each = max(_LEAST_STEPS_EACH, _ROLLOUT_STEPS // envs.num_envs)
    steps_each -= steps_each % _MINIBATCHES
    algorithm: Any = MaskablePPO if masked else PPO
    model = algorithm(
        "MlpPolicy",
        # Scaled rewards serve training only; the episodes' statistics keep the true ones.
        VecNormalize(rows, norm_obs=False, gamma=gamma),
        learning_rate=LinearSchedule(learning_rate or (3e-4 if pictures else 1e-3), 0, 1),
        n_steps=steps_each,
        batch_size=steps_each * envs.num_envs // _MINIBATCHES,
        n_epochs=4 if pictures else 10,
        gamma=gamma,
        ent_coef=entropy,
        policy_kwargs={
            "features_extractor_class": Features,
            "features_extractor_kwargs": {"original": envs.single_observation_space},
            # The default noise is as wide as half the range, and sends many actions to its ends.
            **({"log_std_init": -0.7} if continuous else {}),
        },
        seed=seed,
        device="auto" if pictures else "cpu",
    )
    if not pictures:
        # A network this small loses more to waking threads than it gains, and Java needs the cores.
        torch.set_num_threads(1)
    return Agent(model, envs.single_observation_space, envs.single_action_space)


def learn(agent: Agent, steps: int, callbacks: Sequence[BaseCallback] = ()) -> None:
    """Trains an agent from `new_agent` for whole rollouts, until `steps` are reached."""
    agent.model.learn(steps, [_Standardising(), *callbacks])
