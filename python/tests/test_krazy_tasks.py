"""KrazyWorld: how resets, seeds and snapshots keep or change the task."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import krazy_boards
from krazy_boards import COLOURS, DOWN, FLAGS, LEFT, UP, cells, without_agent

krazy, level = krazy_boards.krazy, krazy_boards.level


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
