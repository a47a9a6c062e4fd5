"""Exported policies in Java, against Stable-Baselines3's own `predict`."""

import os
import shutil
import subprocess
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from click.testing import CliRunner
from gymnasium import spaces
from gymnasium.vector.utils import create_empty_array

import actors
from iv4xrl import BridgeError, JavaError
from iv4xrl.cli import main
from iv4xrl.jvm import java as jdk
from iv4xrl.jvm.jar import JAR

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]

ROOT = Path(__file__).parents[2]
OBSERVATIONS = 1000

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


class Noise(gym.Env):
    def __init__(self, observation_space, action_space):
        self.observation_space, self.action_space = observation_space, action_space
        observation_space.seed(0)

    def reset(self, *, seed=None, options=None):
        return self.observation_space.sample(), {}

    def step(self, action):
        return self.observation_space.sample(), 0.0, False, False, {}


@pytest.fixture(scope="module")
def jars():
    goals = ["-Dmaven.test.skip", "--projects", "java/policy", "--also-make", "package"]
    subprocess.run([shutil.which("mvn"), "--batch-mode", "--quiet", *goals], cwd=ROOT, check=True)
    return [str(jar) for jar in (ROOT / "java/policy/target").glob("*.jar")]


@pytest.fixture(scope="module")
def jvm(tmp_path_factory, jars):
    with actors.start("OnnxActor", tmp_path_factory.mktemp("actors"), jars) as running:
        yield running


@pytest.fixture
def exported(tmp_path):
    """Saves a model, runs `iv4xrl export` on it, and returns the file."""

    def save_and_export(model, *options):
        model.save(tmp_path / "model.zip")
        result = CliRunner().invoke(main, ["export", str(tmp_path / "model.zip"), *options])
        if result.exit_code:
            raise BridgeError(result.output) from result.exception
        return tmp_path / "model.onnx"

    return save_and_export


@pytest.fixture
def in_java(jvm, closing):
    return lambda file, *both: closing(actors.JavaPolicy(jvm, *both, file=str(file)))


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


def numbers(action):
    if isinstance(action, dict | tuple):
        parts = action.values() if isinstance(action, dict) else action
        return np.concatenate([numbers(part) for part in parts])
    return np.ravel(action).astype(float)


def assert_same_actions(java, python, space, mask_size=0):
    space.seed(1)
    random = np.random.default_rng(1)
    ours, theirs = [], []
    for _ in range(OBSERVATIONS):
        observation = space.sample()
        mask = random.random(mask_size) < 0.6 if mask_size else None
        ours.append(numbers(java.act(observation, mask)))
        theirs.append(numbers(python(observation, mask)))
    assert len(np.unique(theirs, axis=0)) > 1, "the model must not ignore its observation"
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-5)


def predict(model):
    def python(observation, mask):
        masks = {} if mask is None else {"action_masks": mask}
        return model.predict(observation, deterministic=True, **masks)[0]

    return python


@pytest.mark.parametrize(
    ("algorithm", "observations", "actions", "keywords"),
    [
        ("PPO", VECTOR, FIVE, {}),
        ("PPO", MIXED, SEVERAL, {}),
        ("PPO", IMAGE, TORQUES, {"policy": "CnnPolicy"}),
        ("PPO", VECTOR, TORQUES, {"use_sde": True, "policy_kwargs": {"squash_output": True}}),
        ("A2C", spaces.Discrete(9), FLAGS, {}),
        ("DQN", IMAGE, FIVE, {"policy": "CnnPolicy"}),
        ("QRDQN", VECTOR, FIVE, {}),
        ("SAC", MIXED, TORQUES, {}),
        ("TD3", VECTOR, spaces.Box(-1, 3, (2, 2)), {}),
        ("TQC", VECTOR, TORQUES, {}),
        ("CrossQ", VECTOR, TORQUES, {"policy_kwargs": {"net_arch": [32]}}),
        ("ARS", VECTOR, TORQUES, {}),
    ],
)
def test_java_acts_as_predict_does(exported, in_java, algorithm, observations, actions, keywords):
    model = untrained(algorithm, Noise(observations, actions), **keywords)
    java = in_java(exported(model), observations, actions)
    assert_same_actions(java, predict(model), observations)


@pytest.mark.parametrize(
    ("observations", "actions", "flags"),
    [(MIXED, FIVE, 5), (VECTOR, SEVERAL, 9), (VECTOR, FLAGS, 8)],
)
def test_java_obeys_masks_as_predict_does(exported, in_java, observations, actions, flags):
    model = untrained("MaskablePPO", Noise(observations, actions))
    java = in_java(exported(model), observations, actions)
    assert_same_actions(java, predict(model), observations, flags)
    with pytest.raises(JavaError, match="trained with masks"):
        java.act(observations.sample())


@pytest.mark.parametrize(
    ("observations", "keys"), [(FAR, None), (IMAGE, None), (MIXED, ["speed 🚀", "camera"])]
)
def test_normalisation_travels_in_the_file(exported, in_java, tmp_path, observations, keys):
    import copy

    from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

    inner = DummyVecEnv([lambda: Noise(copy.deepcopy(observations), TORQUES)])
    envs = VecNormalize(inner, clip_obs=1.5, norm_obs_keys=keys)
    model = lively(untrained("PPO", envs, n_steps=64, n_epochs=1).learn(64))
    if observations is FAR:
        envs.obs_rms.mean[:], envs.obs_rms.var[:] = 1e6 + 0.5, 0.08
    envs.save(tmp_path / "statistics.pkl")
    with pytest.raises(BridgeError, match="trained under VecNormalize"):
        exported(model)
    file = exported(model, "--normalize", str(tmp_path / "statistics.pkl"))

    def python(observation, mask):
        return predict(model)(envs.normalize_obs(observation), mask)

    assert_same_actions(in_java(file, observations, TORQUES), python, observations)


def test_pictures_with_channels_first_need_to_be_declared(exported, in_java):
    model = untrained("PPO", Noise(PLANES, FIVE), policy="CnnPolicy")
    with pytest.raises(JavaError, match=r"Box\(\[40, 36, 3\], uint8\) in the file"):
        in_java(exported(model), PLANES, FIVE)
    java = in_java(exported(model, "--channels-first"), PLANES, FIVE)
    assert_same_actions(java, predict(model), PLANES)


def test_dict_keys_may_have_another_order_in_java(exported, in_java):
    model = untrained("PPO", Noise(MIXED, FIVE))
    java = in_java(exported(model), spaces.Dict(list(reversed(MIXED.spaces.items()))), FIVE)
    assert_same_actions(java, predict(model), MIXED)


@pytest.mark.parametrize(
    ("observations", "actions", "flags"),
    [
        (NESTED, spaces.Dict(turn=spaces.Discrete(3, start=-1), keys=FLAGS, dials=SEVERAL), 0),
        (VECTOR, spaces.MultiDiscrete([[2, 3], [4, 2]], start=[[1, 0], [-2, 5]]), 11),
        (IMAGE, spaces.Tuple([TORQUES, spaces.Box(0, 1, (), np.float64)]), 0),
        (VECTOR, spaces.Dict(gear=spaces.Box(32760, 32775, (2,), np.uint16), aim=TORQUES), 0),
    ],
)
def test_java_acts_as_an_agent_from_train_does(exported, in_java, observations, actions, flags):
    from sb3_contrib import MaskablePPO
    from stable_baselines3 import PPO

    from iv4xrl.training.actions import ActionRows
    from iv4xrl.training.agent import Agent
    from iv4xrl.training.features import Features
    from iv4xrl.training.observations import ObservationRows

    rows = Noise(ObservationRows(observations).space, ActionRows(actions).space)
    features = {"features_extractor_class": Features}
    features["features_extractor_kwargs"] = {"original": observations}
    model = (MaskablePPO if flags else PPO)("MlpPolicy", rows, policy_kwargs=features, seed=0)
    for name, deviation in model.policy.named_buffers():
        if name.endswith("deviation") and observations is NESTED:
            deviation.fill_(1e4)
    agent = Agent(lively(model), observations, actions)
    java = in_java(exported(agent), observations, actions)
    assert_same_actions(java, agent.act, observations, flags)


def test_train_exports_a_file_that_the_example_plays(tmp_path, jars):
    options = ["--steps", "12000", "--out", str(tmp_path), "--export"]
    result = CliRunner().invoke(main, ["train", "CartPole", *options])
    assert result.exit_code == 0, result.output
    example = [ROOT / "examples/policy/PlayExported.java", tmp_path / "model.onnx"]
    command = [jdk.find(), "-cp", os.pathsep.join([str(JAR), *jars]), *example]
    # A random player scores about 22.
    assert float(subprocess.check_output(command).split()[-1]) > 60


def test_a_custom_extractor_may_ignore_keys(exported, in_java):
    from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

    class OnlyDials(BaseFeaturesExtractor):
        def forward(self, observations):
            return observations["dials"]

    features = {"features_extractor_class": OnlyDials}
    features["features_extractor_kwargs"] = {"features_dim": 8}
    model = untrained("PPO", Noise(MIXED, TORQUES), policy_kwargs=features)
    assert_same_actions(in_java(exported(model), MIXED, TORQUES), predict(model), MIXED)


def test_a_network_that_branches_on_values_is_refused_and_no_file_is_lost(tmp_path):
    from stable_baselines3.common.torch_layers import FlattenExtractor

    from iv4xrl.policies.export import export

    class Branching(FlattenExtractor):
        def forward(self, observations):
            return observations if observations[0, 0] > 0 else -observations

    keywords = {"policy_kwargs": {"features_extractor_class": Branching}}
    file = tmp_path / "policy.onnx"
    file.write_bytes(b"earlier")
    with pytest.raises(BridgeError, match="acts unlike the model"):
        export(untrained("PPO", Noise(VECTOR, TORQUES), **keywords), file)
    assert file.read_bytes() == b"earlier"


def test_a_recurrent_policy_is_sent_to_serve_policy(exported):
    with pytest.raises(BridgeError, match=r"recurrent.*serve_policy"):
        exported(untrained("RecurrentPPO", Noise(VECTOR, FIVE), policy="MlpLstmPolicy"))


def test_files_that_are_no_model_are_named(tmp_path):
    (tmp_path / "notes.zip").write_text("not a zip")
    for path, why in ((tmp_path / "notes.zip", "is not a model"), (tmp_path, "is not a model")):
        result = CliRunner().invoke(main, ["export", str(path)])
        assert result.exit_code == 1
        assert why in result.output


def test_a_file_runs_in_batches_on_any_onnx_runtime(exported):
    import onnx
    import onnxruntime

    file = exported(untrained("PPO", Noise(MIXED, SEVERAL)))
    onnx.checker.check_model(file, full_check=True)
    assert onnx.load(file).ir_version == 8
    batch = create_empty_array(MIXED, 3)
    inputs = {f"observation/{key}": value for key, value in batch.items() if key.isascii()}
    inputs["observation/speed%20%F0%9F%9A%80"] = batch["speed 🚀"]
    inputs["action_mask"] = np.array([[0, 0, 1, 0, 1, 0, 0, 1, 0]] * 3, bool)
    [actions] = onnxruntime.InferenceSession(file).run(["action"], inputs)
    assert actions.tolist() == [[2, 1, 0]] * 3
