"""`iv4xrl train`, judged by what `iv4xrl play` then does with the saved model."""

import csv
import re
import signal
import subprocess
import sys
from pathlib import Path
from statistics import fmean

import pytest
from click.testing import CliRunner

from iv4xrl.cli import main
from threads import one_thread  # noqa: F401

pytestmark = pytest.mark.slow


@pytest.fixture
def run(compiled, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(line, status=0):
        arguments = line.split() + ([] if "tcp://" in line else ["-c", compiled("trainees")])
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return invoke


def mean_return(output):
    return fmean(map(float, re.findall(r"Episode \d+: return (\S+)", output)))


@pytest.mark.parametrize(
    ("shows", "takes"),
    [("box", "discrete"), ("discrete", "box"), ("nested", "nested"), ("picture", "discrete")],
)
def test_the_saved_model_answers_a_quiz_in_any_form(run, shows, takes):
    quiz = f"trainees.Quiz --config shows={shows} --config takes={takes}"
    steps = 6000 if shows == "picture" else 10_000
    run(f"train {quiz} --steps {steps}")
    assert mean_return(run(f"play {quiz} --policy runs/Quiz-1 --episodes 30 --seed 1")) == 1


def test_an_environment_with_masks_gets_maskable_ppo(run):
    assert "MaskablePPO on " in run("train trainees.Doors --steps 6000 --out doors")
    played = run("play trainees.Doors --policy doors/model.zip --episodes 30 --text --seed 1")
    assert mean_return(played) > 10


def test_a_run_leaves_a_curve_and_a_table_and_never_overwrites_another(run, server):
    from PIL import Image

    cartpole = f"{server.address}/CartPole"
    run(f"train {cartpole} --steps 1")
    run(f"train {cartpole} --steps 1")
    first, second = (Path(f"runs/CartPole-{n}/episodes.csv").read_text() for n in (1, 2))
    rows = list(csv.DictReader(first.splitlines()))
    assert first == second
    assert len(rows) > 20
    assert all(float(row["return"]) == int(row["length"]) for row in rows)
    with Image.open("runs/CartPole-1/curve.png") as curve:
        assert len(curve.getcolors(2**24)) > 10
    assert "model.zip exists" in run(f"train {cartpole} --out runs/CartPole-1", status=1)
    refusal = run(f"play {server.address}/GridWorld --policy runs/CartPole-1", status=1)
    assert "was trained on the observation_space Box" in refusal
    refusal = run(f"play {cartpole} --policy runs/CartPole-1/curve.png", status=1)
    assert "not a model that `iv4xrl train` saved" in refusal


def test_what_was_learned_outlives_an_exception_in_java(run):
    assert "the quiz is over" in run(
        "train trainees.Quiz --config throwsAt=500 --num-envs 16", status=1
    )
    assert mean_return(run("play trainees.Quiz --policy runs/Quiz-1 --episodes 30 --seed 1")) == 1


def test_a_reward_that_is_not_a_number_stops_training(run):
    assert "the reward NaN" in run("train trainees.Quiz --config prize=NaN", status=1)
    assert "a reward is 1e+39" in run("train trainees.Quiz --config prize=1e39", status=1)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_training_and_saves(tmp_path):
    from iv4xrl.training.agent import Agent

    line = f"-m iv4xrl train CartPole --steps {10**9} --out".split()
    with subprocess.Popen(
        [sys.executable, *line, tmp_path],
        stderr=subprocess.PIPE,
        text=True,
        # A test run that was started in the background hands down an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            next(line for line in process.stderr if re.search(r"return \d", line))
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=120)
        finally:
            process.kill()
    assert Agent.load(tmp_path / "model.zip").model.num_timesteps >= 1024
