"""An agent goes on from where it stands: in a second call, and from its file."""

from pathlib import Path

import numpy as np
import pytest

import iv4xrl
from test_launching import corridor, save
from threads import one_thread  # noqa: F401

pytestmark = pytest.mark.slow

SAMPLE = Path(__file__).parent / "data" / "model-1.zip"
"""CartPole after 4,096 steps, in the first format. It must open in every release."""


@pytest.fixture
def ppo():
    from iv4xrl.training import ppo

    return ppo


@pytest.fixture
def load():
    from iv4xrl.training.agent import Agent

    return Agent.load


@pytest.fixture
def trainee(compiled, closing):
    def start(name, size):
        return closing(iv4xrl.launch_vec(f"trainees.{name}", size, classpath=compiled("trainees")))

    return start


def numbers(agent):
    return agent.model.policy.features_extractor.parts[0]


def answers(agent):
    return [agent.act(np.array([shown], np.float32)) for shown in (5010, 5020, 5030)]


def test_calls_of_one_rollout_each_add_up_to_learning(ppo, trainee):
    agent = ppo.new_agent(trainee("Quiz", 16))
    for _ in range(8):
        ppo.learn(agent, 1024)
    assert numbers(agent).mean.item() == pytest.approx(5020, abs=1)
    assert answers(agent) == [-7, -6, -5]
    assert agent.model.num_timesteps == 8192


def test_a_loaded_agent_learns_on_in_a_vector_of_another_size(ppo, load, trainee, tmp_path):
    agent = ppo.new_agent(trainee("Quiz", 16))
    ppo.learn(agent, 1024)
    agent.save(tmp_path / "model.zip")
    loaded = load(tmp_path / "model.zip")
    assert answers(loaded) != [-7, -6, -5]
    with pytest.raises(iv4xrl.BridgeError, match="envs=envs"):
        ppo.learn(loaded, 1024)
    with pytest.raises(iv4xrl.BridgeError, match="was trained on the observation_space"):
        ppo.learn(loaded, 1024, envs=trainee("Doors", 2))
    ppo.learn(loaded, 1024, envs=trainee("Quiz", 4))
    assert numbers(loaded).mean.item() == pytest.approx(5020, abs=1)
    assert loaded.model.iv4xrl_moments[0][2] == pytest.approx(2048, abs=1)
    ppo.learn(loaded, 6000)
    assert answers(loaded) == [-7, -6, -5]


def test_a_loaded_agent_with_masks_learns_on(ppo, load, trainee, tmp_path):
    envs = trainee("Doors", 8)
    ppo.new_agent(envs).save(tmp_path / "model.zip")
    loaded = load(tmp_path / "model.zip")
    before = loaded.model.policy.parameters_to_vector()
    ppo.learn(loaded, 1, envs=envs)
    assert (loaded.model.policy.parameters_to_vector() != before).any()


def test_a_model_of_the_first_format_acts_as_it_did_and_learns_on(ppo, load, connect):
    agent = load(SAMPLE)
    observations = np.random.default_rng(0).normal(0, 0.1, (24, 4)).round(2).astype(np.float32)
    assert "".join(str(agent.act(each)) for each in observations) == "110010000111000110110101"
    before = agent.model.policy.parameters_to_vector()
    ppo.learn(agent, 1024, envs=connect("CartPole", num_envs=16))
    deviations = numbers(agent).deviation.tolist()
    assert deviations == pytest.approx([0.0994, 0.4957, 0.0927, 0.6710], abs=1e-4)
    assert (agent.model.policy.parameters_to_vector() != before).any()


def test_choices_that_the_network_could_not_tell_apart_are_refused(ppo, tmp_path, closing):
    dated = corridor().replace("RLSpace.discrete(10)", "RLSpace.discrete(10, 20250101)")
    envs = closing(iv4xrl.launch_vec(save(tmp_path / "Corridor.java", dated), 2))
    with pytest.raises(iv4xrl.BridgeError, match="tells whole numbers apart only within"):
        ppo.new_agent(envs)
