"""`--algorithm` and `--memory`: each learns, is resumed, evaluated and played."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import iv4xrl
from iv4xrl.cli import main
from threads import one_thread  # noqa: F401

pytestmark = pytest.mark.slow

DATA = Path(__file__).parent / "data"


@pytest.fixture
def run(compiled, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(line, status=0):
        arguments = [*line.split(), "-c", compiled("trainees")]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.output.splitlines()[-1]) if "--json" in line else result.output

    return invoke


def load(path):
    from iv4xrl.training.agent import Agent

    return Agent.load(path)


def played(output):
    return [float(each) for each in re.findall(r"Episode \d+: return (\S+)", output)]


def remembered(name="rewards"):
    with np.load("run/replay.npz") as arrays:
        return arrays[name]


@pytest.mark.parametrize(("algorithm", "takes"), [("dqn", "discrete"), ("sac", "box")])
def test_an_off_policy_agent_learns_from_few_steps_and_keeps_them(run, algorithm, takes):
    quiz = f"trainees.Quiz --config takes={takes}"
    assert f"{algorithm.upper()} on " in run(
        f"train {quiz} --algorithm {algorithm} --steps 512 --out run"
    )
    earlier = remembered()
    run(f"train {quiz} --resume run --steps 1024 --num-envs 4")
    assert (len(earlier), len(remembered())) == (512, 1536)
    np.testing.assert_array_equal(remembered()[:512], earlier)
    assert run(f"evaluate {quiz} --policy run --json")["mean_return"] == 1
    assert played(run(f"play {quiz} --policy run/best.zip --episodes 9 --seed 1")) == [1] * 9


def test_steps_of_another_config_and_a_damaged_file_are_not_learned_from(run):
    run("train trainees.Treadmill --algorithm dqn --max-episode-steps 2 --steps 1 --out run")
    assert not remembered("dones").any(), "a truncated episode had more to earn"
    run("train trainees.Treadmill --resume run --steps 1 --config wage=3")
    assert remembered().tolist() == [3] * 64
    Path("run/replay.npz").write_bytes(Path("run/replay.npz").read_bytes()[:-99])
    assert "Remove it to go on" in run("train trainees.Treadmill --resume run --steps 1", 1)
    Path("run/replay.npz").unlink()
    run("train trainees.Treadmill --resume run --steps 1")
    assert (len(remembered()), load("run/model.zip").model.num_timesteps) == (64, 192)


@pytest.mark.parametrize("seed", range(3))
def test_the_replay_ring_keeps_the_latest_steps_in_order(seed, tmp_path, monkeypatch, connect):
    from iv4xrl.training import learning, replay

    monkeypatch.setattr(replay, "_MOST_STEPS", 10)
    envs = connect("CartPole", num_envs=1)
    ring, again = (learning.new_agent(envs, algorithm="dqn").replay for _ in range(2))
    total = 0
    for count in np.random.default_rng(seed).integers(0, 14, 8):
        numbers, total = np.arange(total, total + count), total + count
        rows = np.repeat(numbers[:, None], 4, 1)
        ring.append(rows, rows + 1, numbers % 2, numbers, numbers % 3 == 0)
        ring.save(tmp_path / "replay.npz")
        with np.load(tmp_path / "replay.npz") as arrays:
            assert arrays["rewards"].tolist() == list(range(total))[-10:]
    again.load(tmp_path / "replay.npz")
    again.scaled = np.negative
    steps = again.sample(50)
    np.testing.assert_array_equal(steps.next_observations[:, :1], 1 - steps.rewards)
    np.testing.assert_array_equal(steps.actions, steps.observations[:, :1] % 2)


def test_only_an_agent_with_memory_recalls_what_is_hidden(run, compiled, closing):
    from stable_baselines3.common.evaluation import evaluate_policy

    from iv4xrl.sb3 import VecEnv

    run("train trainees.Recall --steps 6000 --out plain")
    assert run("evaluate trainees.Recall --policy plain --json")["mean_return"] < 0.6
    assert "RecurrentPPO on " in run("train trainees.Recall --memory --steps 2048 --out run")
    run("train trainees.Recall --resume run --steps 4096 --num-envs 8")
    assert run("evaluate trainees.Recall --policy run --json")["mean_return"] == 1
    assert played(run("play trainees.Recall --policy run --episodes 20 --seed 1")) == [1] * 20
    agent = load("run/model.zip")
    envs = closing(iv4xrl.launch_vec("trainees.Recall", 4, classpath=compiled("trainees")))
    assert evaluate_policy(agent, VecEnv(envs), 40)[0] == 1
    with pytest.raises(iv4xrl.BridgeError, match=r"agent\.player"):
        agent.act(0)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("Quiz --algorithm sac", "SAC needs continuous actions"),
        ("Quiz --algorithm dqn --config takes=nested", "DQN needs one Discrete"),
        ("Quiz --algorithm dqn --memory", "--memory is for PPO"),
        ("Quiz --algorithm dqn --entropy 0.1", "--entropy is for PPO"),
        ("Doors --algorithm dqn", "drop --algorithm dqn"),
        ("Doors --memory", "drop --memory"),
    ],
)
def test_what_cannot_combine_is_refused_and_leaves_nothing(run, line, why):
    assert why in run(f"train trainees.{line} --out run", 1)
    assert not Path("run").exists()


def test_a_resumed_run_keeps_its_algorithm(run):
    run("train trainees.Quiz --algorithm dqn --steps 1 --out run")
    assert "algorithm of run is dqn" in run("train trainees.Quiz --resume run --algorithm ppo", 2)
    assert "memory of run is off" in run("train trainees.Quiz --resume run --memory", 2)
    assert "is for PPO" in run("train trainees.Quiz --resume run --entropy 1", 1)


@pytest.mark.parametrize(
    ("name", "env", "returns"),
    [
        ("dqn", "trainees.Quiz", [1] * 12),
        ("sac", "trainees.Quiz --config takes=box", [0, 0, 0, 1] + [0] * 8),
        ("memory", "trainees.Recall", [1] * 12),
    ],
)
def test_a_stored_run_acts_as_it_did_and_is_resumed(run, name, env, returns):
    """These samples are never written again."""
    shutil.copytree(DATA / f"run-{name}", "run")
    assert run(f"evaluate {env} --policy run --episodes 12 --json")["returns"] == returns
    before = load("run/model.zip")
    run(f"train {env} --resume run --steps 1")
    assert load("run/model.zip").steps > before.steps
    if name != "memory":
        with np.load(DATA / f"run-{name}" / "replay.npz") as stored:
            for array in stored:
                np.testing.assert_array_equal(remembered(array)[: before.steps], stored[array])
