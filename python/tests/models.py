"""Stable-Baselines3 models of many spaces, and their export by the command."""

import gymnasium as gym
import numpy as np
from click.testing import CliRunner
from gymnasium import spaces

from iv4xrl import BridgeError
from iv4xrl.cli import main

VECTOR = spaces.Box(-3, 3, (6,))
FAR = spaces.Box(1e6, 1e6 + 1, (6,), np.float64)
IMAGE = spaces.Box(0, 255, (40, 36, 3), np.uint8)
PLANES = spaces.Box(0, 255, (3, 40, 36), np.uint8)
MIXED = spaces.Dict(
    [
        ("speed 🚀", spaces.Box(-1, 1, (2, 2))),
        ("cell", spaces.Discrete(7)),
        ("camera", IMAGE),
        ("lamps", spaces.MultiBinary(3)),
        ("dials", spaces.MultiDiscrete([3, 5])),
    ]
)
DTYPES = spaces.Dict(
    {name: spaces.Box(0, min(np.iinfo(name).max, 2**40), (2,), name) for name in "bhilBHIL"}
    | {"half": spaces.Box(-1, 1, (2,), np.float16), "flags": spaces.Box(0, 1, (2,), bool)}
)
NESTED = spaces.Tuple([spaces.Discrete(4, start=-2), DTYPES, spaces.Box(-1, 1, ()), MIXED])
FIVE = spaces.Discrete(5)
SEVERAL = spaces.MultiDiscrete([3, 4, 2])
FLAGS = spaces.MultiBinary(4)
TORQUES = spaces.Box(-0.5, 2, (3,))
RTS = spaces.Box(0, 1, (16, 16, 29), np.uint8)
RTS_ORDERS = spaces.MultiDiscrete([6, 4, 4, 4, 4, 7, 49] * 256)
NEAREST = spaces.Dict(features=spaces.Box(-3, 3, (6, 8)), mask=spaces.MultiBinary(6))
THING = spaces.OneOf([spaces.Dict(at=spaces.Box(-3, 3, (2,)), kind=FIVE), FLAGS, spaces.Dict()])
CROWD = spaces.Dict(own=VECTOR, held=THING, others=spaces.Sequence(THING))
COMMANDS = spaces.OneOf([spaces.Dict(), spaces.Dict(gear=FIVE, push=TORQUES), SEVERAL])


class Noise(gym.Env):
    def __init__(self, observation_space, action_space):
        self.observation_space, self.action_space = observation_space, action_space
        observation_space.seed(0)

    def reset(self, *, seed=None, options=None):
        return self.observation_space.sample(), {}

    def step(self, action):
        return self.observation_space.sample(), 0.0, False, False, {}


def untrained(algorithm, env, **keywords):
    """With weights under which the action depends on the observation, as a trained model's does."""
    import sb3_contrib
    import stable_baselines3

    kind = {spaces.Dict: "MultiInputPolicy"}.get(type(env.observation_space), "MlpPolicy")
    kind = keywords.pop("policy", kind)
    if algorithm in ("DQN", "QRDQN", "SAC", "TD3", "TQC", "CrossQ"):
        keywords["buffer_size"] = 1
    build = getattr(stable_baselines3, algorithm, None) or getattr(sb3_contrib, algorithm)
    return lively(build(kind, env, seed=0, device="cpu", **keywords))


def new_agent(observations, actions, *, masked=False, memory=False, algorithm="ppo"):
    """What `train` begins with for these spaces, with lively weights."""
    from iv4xrl.training import learning

    envs = gym.vector.SyncVectorEnv([lambda: Noise(observations, actions)])
    envs.name, envs.reset = "Noise", lambda **_: (None, {"action_mask": None} if masked else {})
    agent = learning.new_agent(envs, memory=memory, algorithm=algorithm)
    lively(agent.model)
    return agent


def lively(model):
    import torch

    for layer in model.policy.modules():
        if isinstance(layer, torch.nn.Linear | torch.nn.Conv2d):
            torch.nn.init.orthogonal_(layer.weight)
            with torch.no_grad():
                layer.weight -= layer.weight.mean(1, keepdim=True)
                if layer.bias is not None:
                    layer.bias.zero_()
    return model


def export_in(folder, model, *options):
    """Saves a model, runs `iv4xrl export` on it, and returns the file."""
    model.save(folder / "model.zip")
    result = CliRunner().invoke(main, ["export", str(folder / "model.zip"), *options])
    if result.exit_code:
        raise BridgeError(result.output) from result.exception
    return folder / "model.onnx"
