import numpy as np
import pytest

RIGHT, LEFT, DOWN, UP = range(4)
SOLUTION = [RIGHT] * 9 + [DOWN] * 4


@pytest.fixture
def env(connect):
    return connect("Kontrived", render_mode="ansi")


def play(env, actions):
    env.reset()
    return [env.step(action) for action in actions]


def position(observation):
    (cell,) = np.argwhere(observation[98:].reshape(7, 14))
    return tuple(cell)


def test_the_goal_is_13_moves_away_and_gives_1(env):
    outcomes = [step[1:4] for step in play(env, SOLUTION)]
    assert outcomes == [(0, False, False)] * 12 + [(1, True, False)]


def test_every_move_from_every_safe_cell_does_what_the_map_says(env):
    first, _ = env.reset()
    tiles = first[:98].reshape(7, 14)
    routes = {position(first): []}
    queue, goal_distances = list(routes), []
    for cell in queue:
        for action, change in enumerate([(0, 1), (0, -1), (1, 0), (-1, 0)]):
            observation, reward, ended, *_ = play(env, [*routes[cell], action])[-1]
            end = tuple(np.clip(np.add(cell, change), 0, (6, 13)))
            assert position(observation) == end
            assert np.array_equal(observation[:98], first[:98])
            assert (reward, ended) == (tiles[end] == 2, tiles[end] != 1)
            if reward:
                goal_distances.append(len(routes[cell]) + 1)
            elif not ended and end not in routes:
                routes[end] = [*routes[cell], action]
                queue.append(end)
    assert goal_distances == [13]
    assert len(routes) == (tiles == 1).sum()


def test_straight_on_is_a_dead_end(env):
    assert [step[1:3] for step in play(env, [RIGHT] * 13)] == [(0, False)] * 12 + [(0, True)]


def test_an_episode_is_cut_at_50_steps(env):
    assert [step[3] for step in play(env, [LEFT] * 50)] == [False] * 49 + [True]


def test_the_image_the_picture_and_the_text_show_the_same_level(env, connect):
    pixels = connect("Kontrived", config={"image_obs": True}, render_mode="rgb_array")
    play(env, [RIGHT] * 2)
    image = play(pixels, [RIGHT] * 2)[-1][0]
    colours = {"X": [255, 0, 0], ".": [255, 255, 255], "G": [255, 223, 0], "A": [0, 0, 255]}
    rows = [line.split() for line in env.render().splitlines()]
    assert rows[1][:4] == [".", ".", "A", "."]
    assert image.tolist() == [[colours[symbol] for symbol in row] for row in rows]
    assert np.array_equal(pixels.render(), image.repeat(40, 0).repeat(40, 1))


def test_the_keys_move_as_their_arrows_point(env):
    keys = env.call("userControls")["keys"]
    assert keys == {"right": RIGHT, "left": LEFT, "down": DOWN, "up": UP}


def test_a_snapshot_goes_back_to_its_cell(env):
    play(env, [RIGHT])
    saved = env.snapshot()
    env.step(UP)
    env.restore(saved)
    assert position(env.step(RIGHT)[0]) == (1, 2)
