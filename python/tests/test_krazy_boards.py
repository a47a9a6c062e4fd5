"""KrazyWorld: the boards that a config gives, and the configs and options that are refused."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import iv4xrl
import krazy_boards
from krazy_boards import FLAGS, IDS, board, cells

krazy, level = krazy_boards.krazy, krazy_boards.level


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
