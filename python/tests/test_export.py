"""Exported policies in Java, against Stable-Baselines3's own `predict`."""

import base64
import contextlib
import functools
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from gymnasium import spaces
from gymnasium.vector.utils import create_empty_array
from hypothesis import given, settings
from hypothesis import strategies as st

import actors
from damage import grafted, spliced
from iv4xrl import BridgeError, JavaError
from iv4xrl.cli import main
from iv4xrl.jvm import java as jdk
from iv4xrl.jvm.jar import JAR
from iv4xrl.wire import plain
from models import (
    COMMANDS,
    CROWD,
    FAR,
    FIVE,
    FLAGS,
    IMAGE,
    MIXED,
    NEAREST,
    NESTED,
    PLANES,
    RTS,
    RTS_ORDERS,
    SEVERAL,
    TORQUES,
    VECTOR,
    Noise,
    export_in,
    lively,
    new_agent,
    untrained,
)
from threads import one_thread  # noqa: F401

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]

ROOT = Path(__file__).parents[2]
OBSERVATIONS = 1000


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
    return functools.partial(export_in, tmp_path)


@pytest.fixture
def in_java(jvm, closing):
    return lambda file, *both: closing(actors.JavaPolicy(jvm, *both, file=str(file)))


def numbers(action):
    if isinstance(action, dict | tuple):
        parts = action.values() if isinstance(action, dict) else action
        return np.concatenate([[], *map(numbers, parts)])
    return np.ravel(action).astype(float)


def assert_same_actions(java, python, space, mask_size=0, count=OBSERVATIONS):
    space.seed(1)
    random = np.random.default_rng(1)
    ours, theirs = [], []
    for _ in range(count):
        observation = space.sample()
        mask = random.random(mask_size) < 0.6 if mask_size else None
        ours.append(numbers(java.act(observation, mask)))
        theirs.append(numbers(python(observation, mask)))
    assert len(set(map(tuple, theirs))) > 1, "the model must not ignore its observation"
    np.testing.assert_allclose(np.concatenate(ours), np.concatenate(theirs), rtol=0, atol=1e-5)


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


def test_a_model_whose_rewards_alone_were_normalised_needs_no_statistics(exported, in_java):
    from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

    envs = VecNormalize(DummyVecEnv([lambda: Noise(VECTOR, TORQUES)]), norm_obs=False)
    model = lively(untrained("PPO", envs, n_steps=64, n_epochs=1).learn(64))
    with pytest.raises(BridgeError, match="--raw-observations"):
        exported(model)
    java = in_java(exported(model, "--raw-observations"), VECTOR, TORQUES)
    assert_same_actions(java, predict(model), VECTOR)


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


TILES = spaces.Dict(
    tiles=spaces.Box(0, 5, (7, 9), np.int32), heights=spaces.Box(-3, 3, (2, 7, 9)), turn=FIVE
)


@pytest.mark.parametrize(
    ("observations", "actions", "keywords", "format"),
    [
        (RTS, RTS_ORDERS, {"masked": True}, "1"),
        (TILES, spaces.Tuple([spaces.Discrete(64), spaces.Box(0, 1, (7, 9))]), {}, "1"),
        (TILES, FIVE, {"algorithm": "dqn"}, "1"),
        (NEAREST, spaces.MultiDiscrete([3, 2] * 6), {"masked": True}, "1"),
        (CROWD, COMMANDS, {}, "2"),
        (spaces.Sequence(NEAREST, stack=True), TORQUES, {"algorithm": "sac"}, "2"),
        (VECTOR, spaces.OneOf([FIVE, SEVERAL]), {}, "2"),
        (VECTOR, FIVE, {"memory": True}, "2"),
        (VECTOR, TORQUES, {"memory": True}, "2"),
        (TILES, spaces.MultiBinary((7, 9)), {"memory": True}, "2"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_java_runs_each_network_of_train(
    exported, in_java, observations, actions, keywords, format
):
    import onnx

    agent = new_agent(observations, actions, **keywords)
    java = in_java(file := exported(agent), observations, actions)
    flags = int(actions.nvec.sum()) if agent.masked else 0
    for _ in range(2):
        assert_same_actions(java, agent.player(), observations, flags, count=25)
        java.env.call("forget")
    assert {e.key: e.value for e in onnx.load(file).metadata_props}["iv4xrl.format"] == format


@pytest.mark.parametrize("actions", [TORQUES, FLAGS])
def test_java_keeps_the_memory_of_a_plain_recurrent_model(exported, in_java, actions):
    sizes = {"n_lstm_layers": 2, "lstm_hidden_size": 16}
    env, state = Noise(VECTOR, actions), None
    model = untrained("RecurrentPPO", env, policy="MlpLstmPolicy", policy_kwargs=sizes)

    def python(observation, mask):
        nonlocal state
        action, state = model.predict(observation, state, deterministic=True)
        return action

    assert_same_actions(in_java(exported(model), VECTOR, actions), python, VECTOR, count=100)


def test_java_too_sees_only_the_first_items_of_a_long_sequence(exported, in_java):
    crowd = spaces.Sequence(VECTOR)
    agent = new_agent(crowd, TORQUES)
    java = in_java(exported(agent), crowd, TORQUES)
    for length in (200, 0, 128, 3):
        items = tuple(VECTOR.sample() for _ in range(length))
        np.testing.assert_allclose(java.act(items), agent.act(items), atol=1e-5)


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
    assert_same_actions(in_java(exported(model, "--trust"), MIXED, TORQUES), predict(model), MIXED)


def test_java_refuses_a_cut_file_or_damaged_spaces_or_else_acts_as_before(exported, jvm, tmp_path):
    import onnx

    observations = spaces.Dict(cell=spaces.Discrete(7), lamps=FLAGS, dials=SEVERAL, speed=VECTOR)
    whole = exported(untrained("PPO", Noise(observations, TORQUES))).read_bytes()
    observation, file = observations.sample(), tmp_path / "damaged.onnx"

    def act(content):
        file.write_bytes(content)
        policy = actors.JavaPolicy(jvm, observations, TORQUES, file=str(file))
        with contextlib.closing(policy):
            return policy.act(observation).tolist()

    def with_damaged_space(data):
        model = onnx.load_from_string(whole)
        entries = [each for each in model.metadata_props if each.key.endswith("_space")]
        entry = entries[data.draw(st.integers(0, 1))]
        packed = base64.b64decode(entry.value)
        damaged = data.draw(spliced(packed) | grafted(plain.unpack(packed)).map(plain.pack))
        entry.value = base64.b64encode(damaged).decode()
        return model.SerializeToString()

    expected = act(whole)

    @settings(derandomize=True, deadline=None, max_examples=1000 if os.getenv("SOAK") else 100)
    @given(st.data(), st.none() | st.sampled_from(range(len(whole))))
    def check(data, length):
        try:
            outcome = act(with_damaged_space(data) if length is None else whole[:length])
        except BridgeError as error:
            outcome = str(error)
        assert outcome == expected or "PolicyException: cannot load the policy" in outcome

    check()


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
