"""KrazyWorld: each rule on a small given board, then properties of generated boards."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import iv4xrl

UP, DOWN, RIGHT, LEFT = range(4)
IDS = {".": 1, "G": 2, "A": 3, "T": 4, "X": 7, "~": 8, "E": 9}
COLOURS = np.array(
    [
        *[(0, 0, 0), (255, 255, 255), (255, 223, 0), (0, 0, 255), (255, 140, 0)],
        *[(192, 192, 192), (255, 0, 255), (255, 0, 0), (75, 0, 130), (0, 255, 0)],
    ],
    np.uint8,
)
FLAGS = ["reset_board", "reset_agent_start_pos", "reset_colors", "reset_dynamics"]


def board(rows):
    """Rows of symbols, padded with floor to 5 by 5."""
    padded = [row.ljust(5, ".") for row in [*rows.split(), *[""] * 5][:5]]
    return np.array([[IDS[symbol] for symbol in row] for row in padded])


def cells(ids, symbol):
    return np.argwhere(ids == IDS[symbol])


def without_agent(ids):
    return np.where(ids == IDS["A"], IDS["."], ids)


@pytest.fixture
def krazy(connect):
    def start(render_mode=None, **config):
        return connect("KrazyWorld", config={"image_obs": False, **config}, render_mode=render_mode)

    return start


@pytest.fixture
def level(krazy):
    def start(rows, **config):
        env = krazy(grid_squares_per_row=5, **config)
        env.reset(options={"board": board(rows)})
        return env

    return start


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


def test_ansi_and_rgb_array_show_the_whole_board(level):
    text = level("AGT X~E ..T", render_mode="ansi", use_local_obs=True).render()
    assert text.splitlines()[:3] == ["A G T . .", "X ~ E . .", ". . T . ."]
    frame = level("AGT X~E ..T", render_mode="rgb_array", screen_height=5).render()
    assert frame.tolist() == COLOURS[board("AGT X~E ..T")].tolist()


@pytest.mark.parametrize("local", [False, True])
@pytest.mark.parametrize("mode", ["ids", "one-hot", "image"])
def test_every_observation_is_the_board_drawn_afresh(krazy, mode, local):
    env = krazy(
        image_obs=mode == "image", one_hot_obs=mode == "one-hot", use_local_obs=local,
        screen_height=25, ice_sq_perc=0.2, num_transporters=4,
    )  # fmt: skip
    cell_of_pixel = np.repeat(range(10), [2, 3] * 5)
    observation, _ = env.reset(seed=0)
    for action in np.random.default_rng(0).integers(4, size=300):
        ids = env.state()["board"]
        if local:
            ids = ids * (np.abs(np.indices(ids.shape).T - cells(ids, "A")).max(-1).T <= 1)
        expected = {
            "ids": ids.ravel(),
            "one-hot": np.eye(10)[ids] * (ids > 0)[..., None],
            "image": COLOURS[ids][cell_of_pixel][:, cell_of_pixel],
        }
        assert np.array_equal(observation, expected[mode])
        assert observation in env.observation_space
        observation, _, ended, *_ = env.step(action)
        if ended:
            observation, _ = env.reset(options={"reset_board": bool(action % 2)})


def task(env, **reset):
    """What each flag is to change."""
    image, _ = env.reset(**reset)
    ids = env.state()["board"]
    palette = {int(id): np.unique(image[ids == id], axis=0).tolist() for id in np.unique(ids)}
    parts = without_agent(ids).tolist(), cells(ids, "A").tolist(), palette, env.call("keys")
    return dict(zip(FLAGS, parts, strict=True))


@pytest.mark.parametrize("flag", FLAGS)
def test_a_flag_changes_its_part_of_the_task_until_the_next_seed(krazy, flag):
    env = krazy(image_obs=True, screen_height=10)
    first = task(env, seed=3)
    assert task(env) == task(env, options=dict.fromkeys(FLAGS, False)) == first
    second = task(env, options={flag: True})
    changed = {part for part in FLAGS if first[part] != second[part]}
    assert changed == ({flag, "reset_agent_start_pos"} if flag == "reset_board" else {flag})
    assert task(env) == second
    assert task(env, seed=3) == first


def test_new_colours_permute_all_ten_and_leave_the_unseen_black(level):
    env = level("AG TX T", image_obs=True, screen_height=5, use_local_obs=True, seed=0)
    agent_colours = set()
    for _ in range(100):
        image, _ = env.reset(options={"reset_colors": True})
        assert len(np.unique(image[:2, :2].reshape(4, 3), axis=0)) == 4
        assert not image[2:].any()
        assert not image[:, 2:].any()
        agent_colours.add(tuple(image[0, 0]))
    assert agent_colours == set(map(tuple, COLOURS))


def test_new_dynamics_permute_the_actions_and_the_keys_follow(level):
    env = level(". .A", seed=0)
    ends = {"up": [0, 1], "down": [2, 1], "right": [1, 2], "left": [1, 0]}
    orders = set()
    for _ in range(150):
        env.reset(options={"reset_dynamics": True})
        keys = env.call("keys")
        orders.add(tuple(keys[key] for key in ends))
        for key, end in ends.items():
            env.reset()
            assert cells(env.step(keys[key])[0].reshape(5, 5), "A").tolist() == [end]
    assert len(orders) == 24


def streams(env, seed):
    boards = [env.reset(seed=seed)[0]]
    boards += [env.reset(options={"reset_board": True})[0] for _ in range(3)]
    return [without_agent(ids).tolist() for ids in boards], [
        cells(ids, "A").item() for ids in boards
    ]


def test_the_config_seed_stands_for_the_first_resets_seed(krazy):
    assert streams(krazy(seed=2**64 - 1), None) == streams(krazy(seed=5), 2**64 - 1)
    assert streams(krazy(), None) != streams(krazy(), None)


def test_a_pinned_task_seed_gives_the_same_boards_from_other_starts(krazy):
    env = krazy(task_seed=7)
    (boards, starts), (same_boards, other_starts) = streams(env, 1), streams(env, 2)
    assert boards == same_boards
    assert starts != other_starts


def test_a_pinned_start_seed_gives_the_same_starts_where_the_boards_allow(krazy):
    bare = {"death_square_percentage": 0, "ice_sq_perc": 0, "energy_sq_perc": 0}
    env = krazy(init_pos_seed=7, num_goals=1, num_transporters=0, min_goal_distance=0, **bare)
    (boards, starts), (other_boards, same_starts) = streams(env, 1), streams(env, 2)
    assert boards != other_boards
    assert starts == same_starts


def test_a_snapshot_holds_the_game_the_task_and_both_streams(krazy):
    env = krazy(image_obs=True, screen_height=10, death_square_percentage=0, energy_sq_perc=0.5)
    env.reset(seed=0)
    env.step(UP)
    saved = env.snapshot()

    def future():
        return [*map(env.step, [LEFT, DOWN, DOWN]), env.reset(options=dict.fromkeys(FLAGS, True))]

    first = future()
    for _ in range(2):
        env.restore(saved)
        assert data_equivalence(tuple(future()), tuple(first), exact=True)


@settings(
    max_examples=120,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    size=st.integers(2, 10),
    goals=st.integers(0, 8),
    nearest=st.integers(0, 9),
    spread=st.sampled_from([0, 1, 3, math.inf]),
    pairs=st.integers(0, 3),
    shares=st.tuples(*[st.sampled_from(["0", "0.05", "0.29", "0.35"])] * 3),
    seed=st.integers(0, 2**64 - 1),
)
def test_a_config_is_met_exactly_or_refused_as_impossible(
    krazy, size, goals, nearest, spread, pairs, shares, seed
):
    keys = ["death_square_percentage", "ice_sq_perc", "energy_sq_perc"]
    config = dict(zip(keys, map(float, shares), strict=True))
    config |= {"grid_squares_per_row": size, "num_goals": goals, "num_transporters": pairs}
    config |= {"min_goal_distance": nearest, "max_goal_distance": nearest + spread}
    counts = {tile: int(Fraction(p) * size**2) for tile, p in zip("X~E", shares, strict=True)}
    counts |= {"A": 1, "G": goals, "T": 2 * pairs}

    def in_range(start, others):
        distances = np.abs(others - start).sum(-1)
        return (distances >= max(nearest, 1)) & (distances <= nearest + spread)

    grid = np.array(list(product(range(size), repeat=2)))
    if sum(counts.values()) > size**2 or max(in_range(at, grid).sum() for at in grid) < goals:
        with pytest.raises(iv4xrl.BridgeError, match=r"but the board has|no start on a board"):
            krazy(**config)
        return
    with krazy(**config) as env:
        resets = [{"seed": seed}, *({"options": {flag: True}} for flag in FLAGS[:2] * 2)]
        for reset in resets:
            ids = env.reset(**reset)[0].reshape(size, size)
            assert {tile: len(cells(ids, tile)) for tile in counts} == counts
            assert in_range(cells(ids, "A"), cells(ids, "G")).all()


def test_proportions_count_as_they_were_written(krazy):
    assert len(cells(krazy(ice_sq_perc=0.29).reset()[0], "~")) == 29


def test_every_tile_can_lie_anywhere(krazy):
    env = krazy(grid_squares_per_row=5, seed=0)
    boards = np.array([env.reset(options={"reset_board": True})[0] for _ in range(400)])
    assert all((boards == id).any(axis=0).all() for id in IDS.values())


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"grid_squares_per_row": 10**9}, "grid_squares_per_row is 1000000000.*from 2 to 128"),
        ({"screen_height": 10**5}, "screen_height is 100000.*from 10 to 1024"),
        ({"num_transporters": 2**31 - 1}, "4294967294 transporters"),
        ({"num_goals": 2**31 - 1}, "2147483647 goals"),
        ({"min_goal_distance": 2**31 - 1}, "no start on a board"),
        ({"max_goal_distance": 1}, "max_goal_distance is 1.0; it must be at least 2"),
        ({"death_square_percentage": 8}, "death_square_percentage is 8.0; it must be from 0 to 1"),
        ({"ice_sq_perc": math.nan}, "ice_sq_perc is NaN"),
        ({"num_steps_before_energy_needed": 0}, "at least 1"),
        ({"task_seed": -1}, "task_seed is -1"),
        ({"image_obs": True, "one_hot_obs": True}, "set image_obs false"),
    ],
)
def test_bad_config_is_refused_by_name(krazy, config, message):
    with pytest.raises(iv4xrl.BridgeError, match=message):
        krazy(**config)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"board": board("G")}, "0 agents"),
        ({"board": board("AA")}, "2 agents"),
        ({"board": board("AT")}, "1 transporters"),
        ({"board": board("A") * 259}, r"board\[0\]\[0\] is 777"),
        ({"board": board("A")[:4]}, "4 rows, but grid_squares_per_row is 5"),
        ({"board": board("A")[:, :4]}, r"board\[0\] has 4 cells"),
        ({"board": board("A"), "reset_board": True}, "not both"),
        ({"board": [[3, 2, 7, 7, 7]] + [[7] * 5] * 4, FLAGS[1]: True}, "no floor cell"),
        ({"reset_colours": True}, "unknown key 'reset_colours'.*reset_colors"),
    ],
)
def test_bad_options_are_refused_and_the_task_is_kept(level, options, message):
    env = level(".AG")
    with pytest.raises(iv4xrl.JavaError, match=message):
        env.reset(options=options)
    assert env.reset()[0].tolist() == board(".AG").ravel().tolist()
