"""Which parts of an observation are grids and sets, and which actions are about their sites."""

import numpy as np
import pytest
from gymnasium import spaces

from iv4xrl import BridgeError
from iv4xrl.training.leaves import leaves
from iv4xrl.training.plans import plan
from models import CROWD, FIVE, IMAGE, NEAREST, RTS, RTS_ORDERS, VECTOR


def planned(observations, actions=FIVE):
    return plan(leaves(observations, "observation"), leaves(actions, "action"))


@pytest.mark.parametrize(
    ("space", "sides", "channels_first"),
    [
        (RTS, (16, 16), False),
        (spaces.Box(0, 1, (29, 16, 16)), (16, 16), True),
        (spaces.Box(0, 1, (3, 10, 20)), (10, 20), True),
        (spaces.Box(0, 1, (20, 10, 3), bool), (20, 10), False),
        (spaces.Box(0, 255, (12, 12, 3), np.uint8), (12, 12), False),
        (spaces.Box(0, 9, (9, 12), np.int32), (9, 12), False),
        (spaces.Box(-9, 9, (64, 64)), (64, 64), False),
        (spaces.MultiBinary((20, 10)), (20, 10), False),
        (spaces.MultiDiscrete(np.full((9, 9), 4)), (9, 9), False),
    ],
)
def test_planes_are_a_grid(space, sides, channels_first):
    [grid], _ = planned(space)
    assert (grid["sides"], grid["leaves"]) == (sides, [(0, channels_first)])


@pytest.mark.parametrize(
    "space", [VECTOR, IMAGE, spaces.Box(-1, 1, (5, 6)), spaces.Box(0, 9, (100, 2), int)]
)
def test_vectors_pictures_and_tables_are_no_grid(space):
    assert planned(space)[0] == []


def test_planes_of_one_size_are_one_grid_beside_the_sets():
    walls, units = spaces.MultiBinary((9, 9)), spaces.Box(0, 1, (2, 9, 9))
    groups, _ = planned(spaces.Tuple([walls, NEAREST, VECTOR, units, CROWD["others"]]))
    assert [group["sides"] for group in groups] == [(9, 9), (6,), (128,)]
    assert groups[0]["leaves"] == [(0, False), (4, True)]


@pytest.mark.parametrize(
    ("observations", "actions", "heads"),
    [
        (RTS, RTS_ORDERS, [(1792, [6, 4, 4, 4, 4, 7, 49], 0)]),
        (RTS, spaces.MultiBinary((16, 16)), [(256, [2], 0)]),
        (RTS, spaces.Box(0, 1, (16, 16, 2)), [(512, [], 0)]),
        (RTS, spaces.Discrete(257), [(1, [257], 0)]),
        (RTS, spaces.MultiDiscrete([2] * 255 + [3]), [(256, [2] * 255 + [3], None)]),
        (
            RTS,
            spaces.MultiDiscrete(np.stack([np.full((16, 16), 3), np.full((16, 16), 4)])),
            [(256, [3], 0), (256, [4], 0)],
        ),
        (spaces.Box(0, 1, (5, 8, 12)), spaces.MultiDiscrete([3] * 40), [(40, [3], 0)]),
        (spaces.Box(0, 2, (3, 3), np.int8), spaces.Discrete(9), [(1, [9], 0)]),
        (NEAREST, spaces.Tuple([FIVE, spaces.Discrete(6)]), [(1, [5], None), (1, [6], 0)]),
    ],
)
def test_an_action_that_follows_the_sites_gets_a_head_that_they_share(observations, actions, heads):
    found = planned(observations, actions)[1]
    assert [(head["size"], head["counts"], head["group"]) for head in found] == heads


def test_only_a_head_that_cells_share_may_have_any_number_of_choices():
    orders = spaces.MultiDiscrete([78] * 64 * 64)
    assert planned(spaces.Box(0, 1, (64, 64, 29)), orders)[1][0]["counts"] == [78]
    with pytest.raises(BridgeError, match="319,488 choices"):
        planned(VECTOR, orders)
