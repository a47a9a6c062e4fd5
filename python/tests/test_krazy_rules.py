"""KrazyWorld: each rule on a small given board."""

import math

import pytest

import krazy_boards
from krazy_boards import DOWN, LEFT, RIGHT, UP, board

krazy, level = krazy_boards.krazy, krazy_boards.level

# The board before, the actions, the board after, the last reward, and whether that is the end.
RULES = {
    "up": (". .A", [UP], ".A", 0, False),
    "down": (". .A", [DOWN], ". . .A", 0, False),
    "right": (". .A", [RIGHT], ". ..A", 0, False),
    "left": (". .A", [LEFT], ". A", 0, False),
    "the top and left edges hold": ("A", [UP, LEFT], "A", 0, False),
    "the other edges hold": (". . . . ....A", [DOWN, RIGHT], ". . . . ....A", 0, False),
    "a row does not wrap": ("....A", [RIGHT], "....A", 0, False),
    "death kills": ("AXG", [RIGHT], ".AG", 0, True),
    "a goal gives 1": ("AG.G", [RIGHT], ".A.G", 1, False),
    "a goal becomes floor": ("AG.G", [RIGHT, LEFT], "A..G", 0, False),
    "a goal pays once": ("AG.G", [RIGHT, LEFT, RIGHT], ".A.G", 0, False),
    "the last goal ends it": ("AGG", [RIGHT, RIGHT], "..A", 1, True),
    "energy becomes floor": ("AE", [RIGHT, LEFT], "A", 0, False),
    "ice slides to the first other tile": ("A~~.G", [RIGHT], ".~~AG", 0, False),
    "ice slides to the edge": (".A~~~", [RIGHT], "..~~A", 0, False),
    "ice stays ice": ("A ~ ~ ~ ~", [DOWN, RIGHT], ". ~ ~ ~ ~A", 0, False),
    "ice slides into a goal": ("A~G", [RIGHT], ".~A", 1, True),
    "ice slides into death": ("A~X", [RIGHT], ".~A", 0, True),
    "ice slides into a transporter": ("A~T . .T", [RIGHT], ".~T . .A", 0, False),
    "a transporter leads to its partner": ("AT . ...T", [RIGHT], ".T . ...A", 0, False),
    "and back again": ("AT . ...T", [RIGHT, LEFT, RIGHT], ".A . ...T", 0, False),
    "and can be used twice": ("AT . .T", [RIGHT, UP, UP], ".T . .A", 0, False),
    "but only on entry": ("AT . ....T", [RIGHT, RIGHT], ".T . ....A", 0, False),
    "neighbouring partners swap": ("ATT", [RIGHT, LEFT], ".TA", 0, False),
    "partners are in row order": ("T..T AT . ..T", [RIGHT], "T..T .T . ..A", 0, False),
}


@pytest.mark.parametrize("rule", RULES)
def test_a_move_follows_the_rule(level, rule):
    before, actions, after, reward, ended = RULES[rule]
    env = level(before)
    observation, *outcome, info = [env.step(action) for action in actions][-1]
    assert observation.reshape(5, 5).tolist() == board(after).tolist()
    assert outcome == [reward, ended, False]
    assert info["goals_left"] == after.count("G")


@pytest.mark.parametrize(
    ("rows", "actions", "start", "energies", "ended"),
    [
        ("A", [RIGHT, UP], 50, [49, 48], False),
        ("A~~~", [RIGHT], 50, [49], False),
        ("AE", [RIGHT, LEFT, RIGHT], 50, [52, 51, 50], False),
        ("A", [RIGHT, RIGHT], 2, [1, 0], True),
        ("A", [RIGHT], 1.5, [0.5], True),
        ("A~E", [RIGHT], 1, [3], False),
        ("A", [UP] * 60, math.inf, [math.inf] * 60, False),
    ],
)
def test_a_step_costs_one_energy_and_less_than_one_kills_last(
    level, rows, actions, start, energies, ended
):
    env = level(rows, num_steps_before_energy_needed=start, energy_replenish=3)
    steps = [env.step(action) for action in actions]
    assert [step[4]["energy"] for step in steps] == energies
    assert [step[2] for step in steps] == [False] * (len(steps) - 1) + [ended]


def test_a_goal_taken_with_the_last_energy_still_pays(level):
    assert level("AGG", num_steps_before_energy_needed=1).step(RIGHT)[1:3] == (1, True)


def test_dense_rewards_are_the_change_in_goals_taken_less_distances(level):
    env = level("A.G . G", sparse_rewards=False)
    # Scores: −4 at the start, then −4, −4, 3 − 4, 3 − 3, 3 − 2, 3 − 1 and 6.
    actions = [UP, RIGHT, RIGHT, DOWN, DOWN, LEFT, LEFT]
    assert [env.step(action)[1] for action in actions] == [0, 0, 3, 1, 1, 1, 4]


def test_a_plain_reset_restores_the_given_board_and_the_energy(level):
    env = level("AEG.G")
    env.step(RIGHT)
    env.step(RIGHT)
    observation, info = env.reset()
    assert observation.tolist() == board("AEG.G").ravel().tolist()
    assert info == {"energy": 50, "goals_left": 2}
