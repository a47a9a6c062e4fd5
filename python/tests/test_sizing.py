"""`iv4xrl train` chooses its instances and rollouts by what a step costs."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner

import iv4xrl
from iv4xrl.cli import main
from threads import one_thread  # noqa: F401

pytestmark = pytest.mark.slow


@pytest.fixture
def run(compiled, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(line):
        arguments = [*line.split(), "-c", compiled("trainees")]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return invoke


def stage(folder):
    return json.loads(Path(folder, "run.json").read_text())["stages"][-1]


def episodes(folder):
    return list(csv.DictReader(Path(folder, "episodes.csv").read_text().splitlines()))


@pytest.mark.parametrize(
    ("step", "making", "allowed", "steps", "opened"),
    [
        (1e-6, 0, 256, None, [4, 256]),
        (1e-6, 0, 256, 100_000, [4, 64]),
        (1e-6, 0, 256, 20_000, []),
        (50e-6, 0, 256, None, [4, 64]),
        (1e-3, 0, 256, None, []),
        (1e-6, 0.1, 256, None, [4, 64]),
        (1e-6, 1, 256, None, [4, 16]),
        (1e-6, 0, 64, None, [4, 256, 64]),
        (50e-6, 0, 16, None, [4, 64, 16]),
    ],
)
def test_a_vector_is_widened_as_far_as_pays_and_is_allowed(
    connect, monkeypatch, step, making, allowed, steps, opened
):
    from iv4xrl.training import sizing

    vectors, asked = [connect("CartPole", num_envs=16)], []

    clock = SimpleNamespace(perf_counter=lambda: making * sum(asked))
    monkeypatch.setattr(sizing, "time", clock)

    def open_envs(count):
        assert all(each.closed for each in vectors)
        asked.append(count)
        config = {} if count <= allowed else {"refused": True}
        vectors.append(connect("CartPole", num_envs=count, config=config))
        return vectors[-1]

    envs = sizing.widened(vectors[0], open_envs, sizing.candidates(steps), step)
    assert asked == opened
    assert len(envs.reset()[0]) == [16, *opened][-1]


def test_dear_steps_keep_the_frugal_shape(run):
    line = "--max-episode-steps 2 --evaluate-steps 1 --target-return 0 --out run"
    output = run(f"train trainees.Treadmill --config millis=5 {line}")
    assert "this run has 16 instances" in output
    assert stage("run")["step_seconds"] >= 5e-3 / 16
    assert (stage("run")["last_step"], stage("run")["shape"]["epochs"]) == (100_000, 10)


def test_the_printed_number_of_instances_repeats_a_run(run):
    line = "train CartPole --seed 3 --target-return 100"
    count = re.search(r"give --num-envs (\d+)", run(f"{line} --out chosen"))[1]
    assert "give --num-envs" not in run(f"{line} --num-envs {count} --out fixed")
    assert episodes("chosen") == episodes("fixed") != []
    assert stage("chosen")["options"] == stage("fixed")["options"]
    assert stage("chosen")["shape"]["instances"] == int(count)


@pytest.mark.parametrize("count", [64, 256])
def test_a_wide_run_learns_within_its_default_steps(run, count):
    line = f"train GridWorld --config size=12 --num-envs {count} --target-return 1 --out run"
    assert "was reached" in run(line)


def test_an_evaluation_drops_only_the_episodes_of_the_instances_that_it_borrows(run):
    line = "--num-envs 64 --max-episode-steps 50 --evaluate-steps 2048 --steps 4096 --out run"
    run(f"train trainees.Treadmill {line}")
    assert episodes("run") == [{"step": "3200", "return": "50.0", "length": "50"}] * 48
    assert Path("run/evaluations.csv").read_text().splitlines()[1] == "2048,50.0,0.0,16,0"


def test_a_borrowed_evaluation_obeys_masks_and_equals_one_on_instances_of_its_own(run):
    run("train trainees.Doors --num-envs 64 --evaluate-steps 2048 --steps 6144 --out run")
    last = Path("run/evaluations.csv").read_text().splitlines()[-1].split(",")
    line = "evaluate trainees.Doors --policy run --seed 2000000 --episodes 16 --json"
    assert json.loads(run(line).splitlines()[-1])["mean_return"] == float(last[1])


def test_a_log_gets_lines_and_no_bar(run):
    output = run("train trainees.Quiz --steps 1")
    assert "PPO on Quiz: step 0 of 1\n" in output
    assert "\r" not in output


@pytest.mark.parametrize(
    ("name", "memory"), [("CartPole", False), ("CartPole", True), ("trainees.Doors", False)]
)
def test_a_rollout_equals_that_of_stable_baselines3s_own_loop(
    name, memory, compiled, closing, monkeypatch
):
    import torch
    from stable_baselines3.common.callbacks import CallbackList

    from iv4xrl.sb3 import VecEnv
    from iv4xrl.training import learning, statistics

    monkeypatch.setattr(statistics.Standardising, "scaled", lambda _, rewards: rewards)
    envs = closing(
        iv4xrl.launch_vec(name, 16, classpath=compiled("trainees"), max_episode_steps=15)
    )
    ours, theirs = (learning.new_agent(envs, memory=memory) for _ in range(2))
    for model in (ours.model, theirs.model):
        torch.nn.init.ones_(model.policy.value_net.weight)
        monkeypatch.setattr(model, "train", lambda: None)
    learner = learning.Learner(ours, 0, 1)
    learner.instances.reset(5)
    torch.manual_seed(0)
    learner.update()

    model = theirs.model
    model.env = VecEnv(envs)
    model._setup_model()
    torch.nn.init.ones_(model.policy.value_net.weight)
    model.env.seed(5)
    torch.manual_seed(0)
    model.learn(1, CallbackList([]))
    for column in ("observations", "actions", "episode_starts", "log_probs", "advantages"):
        found, expected = (getattr(each.model.rollout_buffer, column) for each in (ours, theirs))
        np.testing.assert_allclose(found, expected, atol=1e-4, err_msg=column)


def test_our_adam_steps_as_pytorchs_does():
    import torch

    from iv4xrl.training.optimiser import Adam

    weights = []
    for kind in (Adam, torch.optim.Adam):
        weights.append(weight := torch.arange(5.0, requires_grad=True))
        optimiser = kind([weight], lr=0.1)
        for _ in range(3):
            optimiser.zero_grad()
            weight.sin().sum().backward()
            optimiser.step()
            optimiser.load_state_dict(optimiser.state_dict())
    assert weights[0].tolist() == weights[1].tolist() != list(range(5))


def test_training_does_not_import_pytorchs_compiler(tmp_path):
    line = ["-X", "importtime", "-m", "iv4xrl", "train", "CartPole", "--steps=1", "--out", tmp_path]
    imported = subprocess.run([sys.executable, *line], capture_output=True, text=True, check=True)
    assert "torch.optim" in imported.stderr
    assert "torch._dynamo" not in imported.stderr
