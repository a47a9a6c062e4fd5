"""A training run lasts: it is recorded, watched, evaluated, killed and resumed."""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from click.testing import CliRunner

import iv4xrl
from disks import room_for, tree
from iv4xrl.cli import main
from iv4xrl.training.folder import Table
from servers import eventually
from threads import one_thread  # noqa: F401

pytestmark = pytest.mark.slow

DATA = Path(__file__).parent / "data"
SAMPLE = DATA / "run-1"
"""CartPole in the first format, killed after its checkpoint. Every release must resume it."""


@pytest.fixture
def run(compiled, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(line, status=0):
        arguments = line.replace("CartPole", f"{server.address}/CartPole").split()
        arguments += ["-c", compiled("trainees")] * ("trainees." in line)
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.output.splitlines()[-1]) if "--json" in line else result.output

    return invoke


def load(path):
    from iv4xrl.training.agent import Agent

    return Agent.load(path)


def column(path, name):
    return [float(row[name]) for row in csv.DictReader(Path(path).read_text().splitlines())]


def stages(folder):
    return json.loads(Path(folder, "run.json").read_text())["stages"]


def scalars(folder):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    events = EventAccumulator(f"{folder}/tensorboard").Reload()
    tags = events.Tags()["scalars"]
    return {tag: [(each.step, each.value) for each in events.Scalars(tag)] for tag in tags}


def test_a_killed_run_goes_on_from_its_checkpoint_with_all_that_it_had(run, server):
    line = f"train {server.address}/CartPole --steps {10**9} --out run --checkpoint-seconds 0.5"
    line += " --max-episode-steps 50 --num-envs 16"
    with subprocess.Popen([sys.executable, "-m", "iv4xrl", *line.split()]) as process:
        try:
            eventually(Path("run/curve.png").exists, 150)
            eventually(lambda: load("run/model.zip").model.num_timesteps, 150)
            assert "in use by another run" in run("train CartPole --resume run", 1)
        finally:
            process.kill()
    before = load("run/model.zip").model
    kept = [step for step in column("run/episodes.csv", "step") if step <= before.num_timesteps]
    assert kept
    run("train CartPole --resume run --steps 2048")
    after = load("run/model.zip").model
    total = before.num_timesteps + 2048
    assert after.num_timesteps == total
    assert {int(each["step"]) for each in after.policy.optimizer.state.values()} == {
        total // 1024 * 40
    }
    assert [round(count) for *_, count in after.iv4xrl_moments] == [total, total]
    steps = column("run/episodes.csv", "step")
    assert (steps[: len(kept)], steps) == (kept, sorted(steps))
    assert steps[len(kept)] > before.num_timesteps
    logged, rates = zip(*scalars("run")["train/learning_rate"], strict=True)
    assert list(logged) == sorted(set(logged))
    assert (logged[-1], rates[-1]) == (total, pytest.approx(0.001 * 1024 / total))
    assert [each["first_step"] for each in stages("run")] == [0, before.num_timesteps]


def test_a_run_that_is_resumed_where_episodes_begin_anyway_learns_exactly_the_same(run):
    line = "train CartPole --evaluate-steps 1024 --evaluate-episodes 2 --max-episode-steps 50"
    run(f"{line} --steps 2048 --out whole")
    run(f"{line} --steps 1024 --out parts")
    run("train CartPole --resume parts --steps 1024")
    whole, parts = (load(f"{each}/model.zip").model.policy for each in ("whole", "parts"))
    np.testing.assert_array_equal(whole.parameters_to_vector(), parts.parameters_to_vector())
    assert Path("whole/episodes.csv").read_text() == Path("parts/episodes.csv").read_text()


def test_a_run_of_the_first_format_is_resumed_to_its_planned_end(run):
    shutil.copytree(SAMPLE, "run")
    assert run("evaluate CartPole --policy run --episodes 4 --json")["lengths"] == [
        89,
        163,
        140,
        79,
    ]
    earlier = [step for step in column("run/episodes.csv", "step") if step <= 2048]
    assert "Resuming at step 2,048 of 4,096" in run("train CartPole --resume run")
    model = load("run/model.zip").model
    assert (model.num_timesteps, model.n_envs, model.gamma) == (4096, 8, 0.9)
    assert model.policy.action_net.in_features == 4
    steps = column("run/episodes.csv", "step")
    assert (steps[: len(earlier)], steps) == (earlier, sorted(steps))
    assert max(column("run/episodes.csv", "length")) == 50
    assert column("run/evaluations.csv", "step") == [1024, 2048, 3072, 4096]
    first, second = stages("run")
    added = {"algorithm": "ppo", "memory": False, "evaluate_against": "random"}
    assert (first, second["options"]) == (*stages(SAMPLE), first["options"] | added)


def test_a_folder_with_only_a_model_is_resumed_with_new_settings(run):
    Path("run").mkdir()
    assert "nothing to resume" in run("train CartPole --resume run", 1)
    shutil.copy(DATA / "model-1.zip", "run/model.zip")
    assert "needs --steps" in run("train CartPole --resume run", 2)
    run("train CartPole --resume run --steps 1 --entropy 0.5 --num-envs 2 --evaluate-steps 0")
    model = load("run/model.zip").model
    assert (model.num_timesteps, model.ent_coef, model.n_envs) == (5120, 0.5, 2)
    assert not Path("run/best.zip").exists()


@pytest.mark.parametrize(
    ("name", "old", "new", "why"),
    [
        ("run.json", '"format": 1', '"format": 2', "needs a later release"),
        ("run.json", '"stages"', '"pages"', "is not the record"),
        ("run.json", "}", "", "cannot read"),
        ("run.json", '"seed": 0', '"seed": -8', "seed: -8 is not in the range"),
        ("episodes.csv", "length", "length\nsoon", "line 2 of"),
    ],
)
def test_a_damaged_run_is_named_and_left_as_it_is(run, name, old, new, why):
    folder = Path(shutil.copytree(SAMPLE, "run"))
    (folder / name).write_text((folder / name).read_text().replace(old, new))
    before = tree(folder)
    assert why in run("train CartPole --resume run", 1)
    assert tree(folder) == before


def test_options_that_cannot_hold_are_refused(run):
    shutil.copytree(SAMPLE, "run")
    for options, why in {
        "--resume run --network 8": "the network of run is 4",
        "--resume run --out other": "stays in its folder",
        "--network 64,0": "such as 256,256",
        "--network 9000": "from 1 to 8192",
        "--target-return nan": "not a number",
        "--target-return 1 --evaluate-steps 0": "needs evaluations",
    }.items():
        assert why in run(f"train CartPole {options}", 2)


def test_a_run_that_took_no_step_leaves_nothing(run):
    assert "quiz is over" in run("train trainees.Quiz --config throwsAt=1 --out run", 1)
    assert not Path("run").exists()


def test_a_table_mends_a_row_that_was_cut_short(tmp_path):
    table = Table(path := tmp_path / "episodes.csv", 0)
    table.append(16, 0.5, 3)
    with pytest.raises(iv4xrl.BridgeError, match="cannot write"), room_for(25):
        table.flush()
    assert len(Table(path, 100)) == 0
    table.append(32, -1.0, 4)
    table.flush()
    assert path.read_text() == "step,return,length\n16,0.5,3\n32,-1.0,4\n"


def test_training_stops_at_the_target_and_a_worse_model_never_replaces_the_best(run):
    line = "train CartPole --evaluate-steps 1024 --max-episode-steps 100 --num-envs 16"
    assert "was reached" in run(f"{line} --target-return 80 --out run")
    *worse, best = column("run/evaluations.csv", "mean_return")
    assert max(worse, default=0) < 80 <= best
    reached = load("run/model.zip").model.num_timesteps
    assert reached == 1024 * (len(worse) + 1) < 20_000
    run(f"{line} --resume run --steps 2048 --learning-rate 1")
    assert load("run/model.zip").model.num_timesteps == reached + 2048
    assert max(column("run/evaluations.csv", "mean_return")[-2:]) < best
    again = "evaluate CartPole --policy run/best.zip --max-episode-steps 100 --json"
    assert run(f"{again} --seed 2000000 --episodes 16")["mean_return"] == best


def test_an_endless_system_with_one_instance_is_evaluated_and_its_info_is_logged(run, tmp_path):
    env = f"trainees.Treadmill --config licence={tmp_path / 'licence'}"
    run(f"train {env} --num-envs 1 --steps 1 --target-return 1e6 --evaluate-episodes 2 --out run")
    logged = scalars("run")
    assert {tag: points for tag, points in logged.items() if "info/" in tag} == {
        "info/steps": [(1024, 512.5)],
        "info/odd": [(1024, 0.5)],
        "info/pay/wage": [(1024, 1)],
    }
    assert logged["eval/mean_reward"] == [(1024, 1000)]
    assert column("run/evaluations.csv", "unfinished") == [2]
    Path("licence").unlink()
    assert "2 stopped after 1,000 steps" in run(f"evaluate {env} --policy run --episodes 2")


def test_a_resumed_run_keeps_its_config_and_forgets_what_came_after_its_checkpoint(run):
    run("train trainees.Treadmill --config wage=3 --max-episode-steps 4 --steps 1 --out run")
    checkpoint = Path("run/model.zip").read_bytes()
    run("train trainees.Treadmill --resume run --steps 1025 --max-episode-steps 8")
    assert column("run/evaluations.csv", "mean_return") == [12, 24]
    # As if it had been killed before any further checkpoint.
    Path("run/model.zip").write_bytes(checkpoint)
    run("train trainees.Treadmill --resume run --steps 1 --config wage=1")
    assert column("run/evaluations.csv", "mean_return") == [12, 8]
    assert column("run/episodes.csv", "return") == [12] * 256 + [8] * 128
    assert scalars("run")["final_info/steps"] == [(1024, 4), (2048, 8)]
    assert load("run/best.zip").model.num_timesteps == 2048
    stage = stages("run")[-1]
    assert (stage["launch"]["config"], stage["options"]["seed"]) == ({"wage": 1}, 0)
    assert stage["versions"]["numpy"] == np.__version__
    assert int(stage["versions"]["java"].split(".")[0]) >= 17


def test_evaluation_gives_the_returns_of_gymnasiums_cartpole_whatever_the_instances(run):
    agent, env, returns = load(DATA / "model-1.zip"), gym.make("CartPole-v1"), []
    for seed in range(7, 14):
        (observation, _), ended, total = env.reset(seed=seed), False, 0
        while not ended:
            observation, reward, *ends, _ = env.step(agent.act(observation))
            ended, total = any(ends), total + reward
        returns.append(total)
    shutil.copy(DATA / "model-1.zip", "model.zip")
    for count in (3, 16):
        line = f"evaluate CartPole --policy . --seed 7 --episodes 7 --num-envs {count} --json"
        result = run(line)
        assert result["returns"] == returns
        assert result["mean_return"] == pytest.approx(np.mean(returns))
        assert result["standard_error"] == pytest.approx(np.std(returns, ddof=1) / 7**0.5)
        assert 10 < result["random"]["mean_return"] < 40 < result["mean_return"]


def test_random_play_obeys_masks(run):
    result = run("evaluate trainees.Doors --policy random --json")
    assert set(result["returns"]) == set(range(12)) - {1}


def test_an_agent_serves_as_a_model(compiled, closing, connect):
    from sb3_contrib.common.maskable.evaluation import evaluate_policy as evaluate_masked
    from stable_baselines3.common.evaluation import evaluate_policy

    from iv4xrl.sb3 import VecEnv
    from iv4xrl.training import ppo

    def trainee(name, **config):
        path = compiled("trainees")
        return closing(iv4xrl.launch_vec(f"trainees.{name}", 4, classpath=path, config=config))

    agent = load(DATA / "model-1.zip")
    for env in (connect("CartPole"), VecEnv(connect("CartPole", num_envs=2))):
        assert evaluate_policy(agent, env, 4, warn=False)[0] > 40
    quiz = trainee("Quiz", shows="nested", takes="nested")
    agent = ppo.new_agent(quiz, network=[8, 6, 5])
    assert agent.model.policy.value_net.in_features == 5
    assert agent.predict(quiz.reset()[0])[0] in quiz.action_space
    assert agent.predict(quiz.single_observation_space.sample())[0] in quiz.single_action_space
    assert 0 < evaluate_policy(agent, VecEnv(quiz), 200, deterministic=False)[0] < 0.5
    agent = ppo.new_agent(doors := trainee("Doors"))
    assert 3 < evaluate_masked(agent, VecEnv(doors), 100, deterministic=False)[0] < 9
    with pytest.warns(UserWarning, match="action_masks="):
        agent.predict(np.zeros(1))
