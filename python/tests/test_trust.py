"""Opening a saved model runs no code from its file, unless the user trusts it."""

import base64
import collections
import io
import json
import os
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from gymnasium import spaces

from iv4xrl import BridgeError
from iv4xrl.cli import main
from models import FIVE, NESTED, TORQUES, VECTOR, Noise, export_in, untrained

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]

SAMPLE = Path(__file__).parent / "data" / "model-1.zip"


class Call:
    def __init__(self, *reduced):
        self.reduced = reduced

    def __reduce__(self):
        return self.reduced


MARKING = Call(os.mkdir, ("ran",))


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pickled(value):
    return {":serialized:": base64.b64encode(pickle.dumps(value)).decode()}


def altered(members=(), **attributes):
    with zipfile.ZipFile(SAMPLE) as source, zipfile.ZipFile("model.zip", "w") as target:
        content = {name: source.read(name) for name in source.namelist()}
        content["data"] = json.dumps(json.loads(content["data"]) | attributes)
        for name, each in (content | dict(members)).items():
            target.writestr(name, each)
    return "model.zip"


@pytest.mark.parametrize(
    "line",
    [
        "export model.zip",
        "play {} --policy model.zip --text --episodes 1",
        "evaluate {} --policy model.zip --episodes 2",
        "explore CartPole --policy model.zip --seconds 0.1 --num-envs 1 --no-coverage",
    ],
    ids=lambda line: line.split()[0],
)
def test_a_command_opens_a_model_with_unknown_classes_only_on_trust(line, server):
    altered(extra=pickled(MARKING))
    arguments = line.format(f"{server.address}/CartPole").split()
    refused = CliRunner().invoke(main, arguments)
    assert refused.exit_code
    assert "mkdir" in refused.output
    assert "--trust" in refused.output
    assert not os.path.exists("ran")
    trusted = CliRunner().invoke(main, [*arguments, "--trust"])
    assert (trusted.exit_code, os.path.exists("ran")) == (0, True), trusted.output


def test_no_attribute_or_member_of_a_zip_runs_code():
    import torch

    from iv4xrl.training.agent import Agent

    for name in json.loads(zipfile.ZipFile(SAMPLE).read("data")).keys() - {"tensorboard_log"}:
        with pytest.raises(BridgeError, match="trust=True"):
            Agent.load(altered(**{name: pickled(MARKING)}))
    torch.save(MARKING, weights := io.BytesIO())
    with pytest.raises(BridgeError, match="cannot load"):
        Agent.load(altered({"policy.pth": weights.getvalue()}))
    assert not os.path.exists("ran")


def test_a_model_cannot_name_a_module_to_import_or_a_folder_to_write(monkeypatch, tmp_path):
    from iv4xrl.training.agent import Agent

    Path("planted.py").write_text("import os; os.mkdir('ran')")
    monkeypatch.syspath_prepend(tmp_path)
    agent = Agent.load(altered(env="planted:CartPole-v1", tensorboard_log="elsewhere"))
    assert (agent.model.env, agent.model.tensorboard_log) == (None, None)
    assert not os.path.exists("ran")


def test_normalisation_statistics_run_no_code():
    untrained("PPO", Noise(VECTOR, FIVE)).save("model.zip")
    Path("statistics.pkl").write_bytes(pickle.dumps(MARKING))
    result = CliRunner().invoke(main, ["export", "model.zip", "--normalize", "statistics.pkl"])
    assert "--trust" in result.output
    assert not os.path.exists("ran")


def test_known_classes_cannot_be_turned_to_other_uses():
    import torch

    from iv4xrl.training import pickles

    for value in (np.array([None]), Call(torch.nn.ReLU, ()), spaces.Box):
        with pytest.raises(pickles.UnknownNameError):
            pickles.loads(pickle.dumps(value))
    assert pickles.loads(pickle.dumps(Call(np.ndarray, ((1,), "O", b"pointer!")))) is None
    sets_an_attribute = b"cgymnasium.spaces.box\nBox\n(N}Vsample\nI1\nstb."
    with pytest.raises(TypeError):
        pickles.loads(sets_an_attribute)
    assert callable(spaces.Box.sample)


@pytest.mark.parametrize("protocol", [4, 5])
def test_what_is_known_reads_as_pickle_reads_it(protocol):
    from iv4xrl.training import pickles

    def again(value):
        return pickles.loads(pickle.dumps(value, protocol))

    NESTED.seed(0)
    assert again(NESTED) == NESTED
    assert again(NESTED).sample() in NESTED
    numbers = np.random.default_rng(0).integers(0, 100, (2, 3, 4))
    for dtype in [*"?bhilBHILefd", ">f8"]:
        whole = numbers.astype(dtype)
        for array in (whole, whole.T, whole.transpose(1, 0, 2), whole[:, ::2], whole[:0]):
            np.testing.assert_array_equal(again(array), array)
            assert again(array).dtype.name == array.dtype.name
        assert repr(again(whole[0, 0, 0])) == repr(whole[0, 0, 0])
    queue = collections.deque([collections.OrderedDict(b=1, a=(2.5, None))] * 2, 7)
    assert repr(again(queue)) == repr(queue)


def test_a_function_that_only_training_needs_takes_no_trust(tmp_path):
    from stable_baselines3.common.noise import NormalActionNoise

    keywords = {"learning_rate": lambda left: left / 100, "action_noise": NormalActionNoise(0, 1)}
    assert export_in(tmp_path, untrained("TD3", Noise(VECTOR, TORQUES), **keywords)).exists()
