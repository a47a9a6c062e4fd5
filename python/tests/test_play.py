"""`iv4xrl play` by chance and by a person. Saved policies are in test_train.py."""

import re
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from gymnasium import spaces

from iv4xrl.cli import main
from iv4xrl.playing.players import chance
from servers import HandStarted

ROVERS = ["ByEnum", "ByLever", "ByVector", "ByOrder", "ByPlan"]


@pytest.fixture(scope="module")
def arcade(compiled, fixtures):
    own = ("trainees.Doors", "trainees.Quiz", "fixtures.Mirror")
    own += tuple(f"trainees.Rover.{name}" for name in [*ROVERS, "Miswired"])
    classpath = [compiled("trainees"), fixtures]
    with HandStarted("SquareWorld", "GridWorld", "Echo", *own, classpath=classpath) as running:
        yield running.address


@pytest.fixture
def play(arcade, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(line, typed=None, status=0):
        arguments = ["play", *f"{arcade}/{line}".split()]
        result = CliRunner().invoke(main, arguments, typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return invoke


def press(keys):
    """Queues key presses for the next window."""
    import pygame

    pygame.display.init()
    for name in keys.split():
        text = name if len(name) == 1 else ""
        pygame.event.post(
            pygame.event.Event(pygame.KEYDOWN, key=pygame.key.key_code(name), unicode=text)
        )


def returns(output):
    return [float(each) for each in re.findall(r"Episode \d+: return (\S+)", output)]


def test_a_seed_repeats_random_play_and_masks_are_obeyed(play):
    first, second = (play("trainees.Doors --seed 3 --episodes 20 --fps 1000") for _ in range(2))
    assert first == second
    assert len(set(returns(first))) > 4


@pytest.mark.parametrize(
    ("space", "mask", "only"),
    [
        (spaces.MultiDiscrete([[2], [3]], start=[[5], [-1]]), [0, 1, 1, 0, 0], [[6], [-1]]),
        (spaces.MultiBinary(2), [0, 1, 1, 0], [1, 0]),
    ],
)
def test_chance_obeys_the_mask_of_each_element(space, mask, only):
    choose = chance(space, 0)
    assert all(choose(None, np.int8(mask)).tolist() == only for _ in range(20))


@pytest.mark.parametrize(("name", "size"), [("doors.mp4", [34, 22]), ("new/doors.gif", [33, 21])])
def test_a_video_holds_each_reset_and_each_step(play, name, size):
    import imageio_ffmpeg

    play(f"trainees.Doors --episodes 4 --fps 10 --video {name}")
    facts, *frames = imageio_ffmpeg.read_frames(name)
    assert (list(facts["size"]), len(frames)) == (size, 8)


def test_digits_act_at_once_where_they_suffice(play):
    press("0 0 x 9 3 3")
    output = play("SquareWorld --policy keyboard --episodes 1")
    assert "Refused" in output
    assert "return 1 in 4 steps (terminated)" in output


def test_named_keys_and_longer_numbers_act_and_masked_ones_are_refused(play):
    press("space 1 return 1 5 backspace 0 return left")
    output = play("trainees.Doors --policy keyboard")
    assert "press left, space or a number from 0 to 11 and then Enter" in output
    assert "1 is not allowed now" in output
    assert returns(output) == [10, 10, 0]


@pytest.mark.parametrize("name", ["SquareWorld", "GridWorld"])
def test_each_arrow_moves_the_agent_its_own_way_on_the_screen(connect, name):
    env = connect(name, render_mode="rgb_array", config={"size": 9})

    def agent():
        return np.argwhere((env.render() == (0, 0, 255)).all(axis=-1)).mean(axis=0)

    for key, way in {"up": [-1, 0], "down": [1, 0], "left": [0, -1], "right": [0, 1]}.items():
        env.reset(seed=1)
        before = agent()
        env.step(env.call("userControls")["keys"][key])
        assert np.rint((agent() - before) * 9 / 512).tolist() == way


def test_escape_quits(play):
    press("escape")
    assert returns(play("GridWorld --policy keyboard")) == []


def test_typed_lines_are_text_actions_until_the_input_ends(play):
    output = play("Echo --policy keyboard", "héllo wörld\n[1]\n")
    assert "héllo wörld" in output
    assert "reward 0.3" in output


def test_typed_names_and_json_are_actions_and_a_slip_costs_nothing(play):
    output = play("trainees.Doors --policy keyboard --text", "oops\nSPACE\n99\n0\n")
    assert output.count("Refused") == 2
    assert returns(output) == [10, 0]
    output = play("trainees.Quiz --config takes=box --policy keyboard --seed 0", "[5000]\n")
    assert returns(output) == [0]


@pytest.mark.parametrize("name", ROVERS)
def test_a_key_gives_its_typed_action_whatever_the_space(play, name):
    assert returns(play(f"{name} --policy keyboard", "w\n")) == [1]


def test_named_actions_are_listed_with_their_keys_and_can_be_typed(play):
    output = play("ByEnum --policy keyboard", "Forward\nreverse\n")
    assert "\n  0  REVERSE\n  1  FORWARD  (w)\n" in output
    assert returns(output) == [1, 0]


def test_a_systems_actions_are_named_after_its_commands(play):
    press("escape")
    assert "\n  2  LEFT  (left)\n" in play("SquareWorld --policy keyboard")


def test_chance_in_the_terminal_shows_each_action_and_reward(play):
    output = play("ByEnum --seed 0 --episodes 10")
    taken = re.findall(r"^> (\w+)$", output, re.MULTILINE)
    assert set(taken) == {"FORWARD", "REVERSE"}
    assert returns(output) == [name == "FORWARD" for name in taken]
    assert output.count("reward 1\n") == taken.count("FORWARD")
    assert "\n> [" in play("ByLever --episodes 1") + play("ByVector --episodes 1")


def test_without_pygame_the_terminal_is_offered(play, monkeypatch):
    monkeypatch.setitem(sys.modules, "iv4xrl.playing.window", None)
    assert "`render` extra, or play in the terminal with --text" in play("GridWorld", status=1)


def test_play_that_might_never_end_is_stopped(play):
    endless = 'fixtures.Mirror --config space=["Discrete",2,0]'
    assert "in 1000 steps (stopped" in play(f"{endless} --episodes 1")


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("Echo --video echo.mp4", 1, "draws no pictures"),
        ("GridWorld --video grid.txt", 1, "end it in .mp4 or .gif"),
        ("Miswired --policy keyboard", 1, "keys() gives 'w' an action outside the space: 7"),
        ("GridWorld --policy keybaord", 2, "there is no file keybaord"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(play, line, status, message):
    assert message in play(line, status=status)
