"""KrazyWorld: what each kind of observation and picture shows."""

import numpy as np
import pytest

import krazy_boards
from krazy_boards import COLOURS, board, cells

krazy, level = krazy_boards.krazy, krazy_boards.level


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
