"""Self-play from the commands: train, evaluate, resume, export and play."""

import csv
import json
import shutil
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from click.testing import CliRunner

import iv4xrl
from iv4xrl.cli import main
from servers import HandStarted
from test_export import in_java, jars, jvm  # noqa: F401

pytestmark = pytest.mark.slow

RIGHT = "right/../1"
SAMPLE = Path(__file__).parent / "data" / "self-play-1.zip"
"""It has learned Unlike. Every release must open it."""


@pytest.fixture(scope="module")
def address(compiled):
    names = ["ConnectFour", "Chase", "CartPole", "crowd.Meeting"]
    names += [f"crowd.Duel.{name}" for name in ("Unlike", "Together", "Smooth")]
    with HandStarted(*names, classpath=[compiled("crowd")]) as server:
        yield server.address


@pytest.fixture(scope="module")
def command(address):
    def invoke(line, typed=None, status=0):
        arguments = line.replace("@", f"{address}/").split()
        result = CliRunner().invoke(main, arguments, typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return invoke


@pytest.fixture(scope="module")
def trained(command, tmp_path_factory):
    """The folder and the output of a run, made once for each line."""
    runs = {}

    def train(line):
        if line not in runs:
            run = tmp_path_factory.mktemp("run")
            runs[line] = run, command(f"train @{line} --num-envs 16 --out {run}")
        return runs[line]

    return train


CONNECT_FOUR = "ConnectFour --steps 30000 --evaluate-steps 10000 --export"
UNLIKE = "Unlike --steps 6000 --export"


def figures(command, line):
    return json.loads(command(f"evaluate @{line} --json").splitlines()[-1])


def rows(path):
    with path.open() as file:
        return [{key: float(cell) for key, cell in row.items()} for row in csv.DictReader(file)]


def onnx_actions(path, observations, masks=None):
    import onnxruntime

    session = onnxruntime.InferenceSession(path)
    inputs = [observations] if masks is None else [observations, masks]
    names = [each.name for each in session.get_inputs()]
    return session.run(None, dict(zip(names, inputs, strict=True)))[0]


def test_connect_four_is_learned_from_either_side_and_reported_as_wins(command, trained):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    run, output = trained(CONNECT_FOUR)
    wins = rows(run / "wins.csv")
    assert [row["step"] for row in wins] == [row["step"] for row in rows(run / "evaluations.csv")]
    assert f"The last evaluation had {wins[-1]['win_rate']:.1%} won" in output
    assert "Mean return went" not in output
    logged = EventAccumulator(str(run / "tensorboard")).Reload().Scalars("eval/win_rate")
    assert [each.value for each in logged] == pytest.approx([row["win_rate"] for row in wins])
    result = figures(command, f"ConnectFour --policy {run} --episodes 400")
    assert result["mean_return"] == pytest.approx(result["win_rate"] - result["loss_rate"])
    assert result["random"]["win_rate"] == pytest.approx(0.5, abs=0.1)
    for agent in ("player_0", "player_1"):
        assert np.mean(result["outcomes"], where=np.equal(result["agents"], agent)) > 0.3
    assert "  as player_1: " in command(f"evaluate @ConnectFour --policy {run}/best.zip")
    against = figures(command, f"ConnectFour --policy random --against {run}")
    assert against["loss_rate"] > 0.6


def test_cheap_games_are_played_widely_and_evaluated_in_all(command, tmp_path, monkeypatch):
    from iv4xrl.training import sizing
    from iv4xrl.training.shapes import GAMES

    monkeypatch.setattr(sizing, "step_seconds", lambda _: 1e-4)
    assert "(256 episodes" in command(f"train @Unlike --target-return 0.9 --out {tmp_path}")
    (stage,) = json.loads((tmp_path / "run.json").read_text())["stages"]
    assert (stage["options"]["num_envs"], stage["last_step"]) == (256, GAMES.run_steps)
    assert rows(tmp_path / "evaluations.csv")[-1]["step"] < GAMES.run_steps / 2


def test_a_resumed_run_goes_on_by_self_play_to_its_target(command, trained, tmp_path):
    run = shutil.copytree(trained(CONNECT_FOUR)[0], tmp_path / "run")
    before = rows(run / "wins.csv")
    more = "--steps 1000000 --evaluate-steps 2000 --target-return 0.2"
    output = command(f"train @ConnectFour --resume {run} {more}")
    assert "by self-play" in output
    assert "The target return of 0.2 was reached" in output
    after = rows(run / "wins.csv")
    assert after[: len(before)] == before != after


def test_a_person_faces_the_model_which_plays_as_its_export_does(command, trained, address):
    run, _ = trained(CONNECT_FOUR)
    typed = "\n".join("0123456" * 6)
    output = command(f"play @ConnectFour --text --policy {run} --episodes 1", typed)
    assert "You are player_0" in output
    replies = [int(line[-1]) for line in output.splitlines() if line.startswith("player_1> ")]
    columns = iter(map(int, typed.split()))
    with iv4xrl.connect_multi(address, "ConnectFour") as game:
        game.reset()
        for reply in replies:
            game.step(next(each for each in columns if game.last()[0]["action_mask"][each]))
            board, mask = (each[None] for each in game.last()[0].values())
            assert onnx_actions(run / "model.player_1.onnx", board, mask > 0) == [reply]
            game.step(reply)
    assert len(replies) >= 3
    assert "You are" not in command(f"play @ConnectFour --text --policy {run} --watch")


def test_agents_with_unlike_spaces_each_learn_their_own_task(command, trained, address):
    from iv4xrl.training.shared import SharedPolicy

    run, _ = trained(UNLIKE)
    assert figures(command, f"Unlike --policy {run}")["mean_return"] == 1
    policy = SharedPolicy.load(run / "model.zip")
    with iv4xrl.connect_multi(address, "Unlike") as game:
        for seed in range(10):
            observations, _ = game.reset(seed=seed)
            actions = {agent: policy.act(agent, each) for agent, each in observations.items()}
            assert game.step(actions)[1] == {"left": 1, RIGHT: 1}
            assert observations["left"]["action_mask"][1][actions["left"][1]]


def test_each_agent_gets_a_file_with_its_own_spaces_and_mask(command, trained, tmp_path):
    run, _ = trained(UNLIKE)
    names = {each.name for each in run.glob("*.onnx")}
    assert names == {"model.left.onnx", "model.right%2F..%2F1.onnx"}
    masks = np.array([[1, 1, 1, 1, 0], [1, 1, 1, 0, 1], [1, 0, 0, 1, 0]], bool)
    left = onnx_actions(run / "model.left.onnx", np.arange(3), masks)
    assert left.tolist() == [[0, 0], [1, 1], [0, 0]]
    command(f"export {run} --agent {RIGHT} --out {tmp_path / 'one.onnx'}")
    right = onnx_actions(tmp_path / "one.onnx", np.arange(10, 13), np.ones((3, 3), bool))
    assert right.tolist() == [11, 12, 13]
    assert "not among the agents" in command(f"export {run} --agent middle", status=1)


def test_java_runs_each_agents_file_with_that_agents_spaces(trained, in_java, address):  # noqa: F811
    run, _ = trained(UNLIKE)
    with iv4xrl.connect_multi(address, "Unlike") as game:
        views, actions = game.observation_spaces, game.action_spaces
    left = in_java(run / "model.left.onnx", views["left"]["observation"], actions["left"])
    assert left.act(2, [1, 1, 1, 0, 1]).tolist() == [2, 1]
    with pytest.raises(iv4xrl.JavaError, match="mask"):
        left.act(2)
    right = in_java(run / "model.right%2F..%2F1.onnx", views[RIGHT], actions[RIGHT])
    assert [right.act(secret) for secret in (10, 11, 12)] == [11, 12, 13]


def test_the_sample_of_the_first_format_plays_and_learns_on(command, tmp_path):
    assert figures(command, f"Unlike --policy {SAMPLE}")["mean_return"] == 1
    shutil.copy(SAMPLE, tmp_path / "model.zip")
    assert "by self-play" in command(f"train @Unlike --resume {tmp_path} --steps 1")


def test_a_model_of_all_agents_as_one_still_opens_with_a_warning(command, address, tmp_path):
    """The first release trained such models."""
    from iv4xrl.training.learning import new_agent

    with iv4xrl.connect_vec(address, "ConnectFour", num_envs=2) as games:
        whole = gymnasium.vector.VectorWrapper(games)
        whole.name = games.name
        new_agent(whole).save(tmp_path / "model.zip")
    for line, expected in {
        f"evaluate @ConnectFour --policy {tmp_path} --episodes 2": "mean return",
        f"play @ConnectFour --text --policy {tmp_path}": "Episode 3: return",
        f"train @ConnectFour --resume {tmp_path} --steps 1": "PPO on ConnectFour:",
    }.items():
        with pytest.warns(UserWarning, match="not from self-play"):
            assert expected in command(line)


def test_continuous_actions_are_learned_and_exported(command, trained):
    run, _ = trained("Smooth --steps 12000 --export")
    result = figures(command, f"Smooth --policy {run}")
    assert result["mean_return"] > -0.3 > -0.6 > result["random"]["mean_return"]
    assert onnx_actions(run / "model.left.onnx", np.arange(3)).ravel() == pytest.approx(
        [0, 1, 2], abs=0.5
    )


def test_a_team_is_judged_together_on_request(command, trained, tmp_path):
    run, output = trained("Together --steps 8000")
    assert "--evaluate-against self" in output
    result = figures(command, f"Together --policy {run} --against self")
    assert (result["mean_return"], result["draw_rate"]) == (1, 1)
    run = shutil.copytree(run, tmp_path / "run")
    output = command(f"train @Together --resume {run} --steps 1 --evaluate-against self")
    assert "against itself, mean return 1 ± 0" in output
    assert "To judge a team" not in output


def test_what_cannot_be_served_is_refused_with_its_cause(command, trained, tmp_path):
    run, _ = trained(UNLIKE)
    for line, cause in {
        f"train @Meeting --out {tmp_path}": "speaker_0 in Meeting varies in size",
        f"train @Together --memory --out {tmp_path}": "Drop --memory",
        f"evaluate @Chase --policy {run}": "other agents than those of Chase",
        f"evaluate @CartPole --policy {run}": "other agents than those of CartPole",
        f"evaluate @Together --policy random --against {run}": "other agents",
        f"play @Chase --text --policy {run}": "other agents",
    }.items():
        assert cause in command(line, status=1)
    assert "is for a game" in command("evaluate @CartPole --policy random --against self", status=2)
