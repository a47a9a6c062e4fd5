"""Boards and fixtures for KrazyWorld's tests."""

import numpy as np
import pytest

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
