import json
import warnings
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import iv4xrl
from iv4xrl.jvm import jar

TRACES = json.loads((Path(__file__).parent / "data" / "gridworld.json").read_text())["traces"]


@pytest.mark.parametrize("name", [each.name for each in jar.bundled()])
def test_check_env_has_nothing_to_say(connect, name, transport):
    env = connect(name, transport=transport)
    assert env.transport == transport
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env)


def test_gym_make_gives_the_bare_proxy_with_keywords_as_config(closing):
    env = closing(gym.make("iv4xrl/GridWorld-v0", size=8))
    assert env is env.unwrapped
    assert env.transport == "shm"
    assert env.observation_space["agent"] == gym.spaces.Box(0, 7, (2,), np.int64)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env)


@pytest.mark.parametrize("trace", TRACES, ids=lambda trace: f"seed {trace['seed']}")
def test_grid_world_reproduces_the_python_version(connect, transport, trace):
    env = connect("GridWorld", config={"size": trace["size"]}, transport=transport)
    seed = trace["seed"]
    for action, *expected in trace["rows"]:
        if action is None:
            (observation, info), reward, terminated = env.reset(seed=seed), None, None
            seed = None
        else:
            observation, reward, terminated, _, info = env.step(action)
        cells = [observation[key].tolist() for key in ("agent", "target")]
        assert [*cells, reward, terminated, info["distance"]] == expected


@pytest.mark.parametrize("seed", [0, 42, 2**64 - 1, 2**200])
def test_cart_pole_plays_gymnasiums_episodes(connect, transport, seed):
    ours, theirs = connect("CartPole", transport=transport), gym.make("CartPole-v1")
    random = np.random.default_rng(1)
    np.testing.assert_array_equal(ours.reset(seed=seed)[0], theirs.reset(seed=seed)[0])
    for _ in range(500):
        action = int(random.integers(2))
        mine, reference = ours.step(action), theirs.step(action)
        np.testing.assert_allclose(mine[0], reference[0], rtol=1e-6, atol=1e-9)
        assert mine[1:] == reference[1:]
        if mine[2]:
            np.testing.assert_array_equal(ours.reset()[0], theirs.reset()[0])


@pytest.mark.parametrize(("asked", "steps"), [(None, 500), (7, 7), (600, 600), (-1, None)])
def test_gym_make_can_shorten_lengthen_and_lift_the_step_limit(closing, asked, steps):
    env = closing(gym.make("iv4xrl/CartPole-v1", max_episode_steps=asked))
    observation, _ = env.reset(seed=0)
    truncated_at = None
    for step in range(1, 701):
        observation, _, terminated, truncated, _ = env.step(int(observation @ [0.1, 0.5, 5, 1] > 0))
        assert not terminated
        if truncated:
            truncated_at = step
            break
    assert truncated_at == steps


def test_a_registered_class_is_made_single_and_vector(fixtures, closing):
    iv4xrl.register("tests/Puppet-v0", "fixtures.Puppet", classpath=[fixtures], max_episode_steps=1)
    env, envs = closing(gym.make("tests/Puppet-v0")), closing(gym.make_vec("tests/Puppet-v0", 2))
    env.reset()
    envs.reset()
    assert env.step(0)[3] is True
    assert envs.step([0, 0])[3].tolist() == [True, True]


def test_record_video_writes_a_file(connect, tmp_path):
    env = connect("GridWorld", render_mode="rgb_array", max_episode_steps=3)
    env = gym.wrappers.RecordVideo(env, str(tmp_path / "videos"))
    env.reset(seed=42)
    for _ in range(3):
        env.step(3)
    env.close()
    (video,) = (tmp_path / "videos").glob("*.mp4")
    assert video.stat().st_size > 1000


def test_human_mode_shows_javas_picture_in_a_window(connect):
    import pygame

    shown, drawn = (connect("GridWorld", render_mode=mode) for mode in ("human", "rgb_array"))
    shown.reset(seed=1)
    drawn.reset(seed=1)
    on_screen = pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)
    np.testing.assert_array_equal(on_screen, drawn.render())
    assert {(255, 0, 0), (0, 0, 255)} <= set(map(tuple, on_screen.reshape(-1, 3)[::7].tolist()))


def test_an_unknown_render_mode_lists_the_known_ones(connect):
    with pytest.raises(ValueError, match=r"\['human', 'rgb_array'\]"):
        connect("CartPole", render_mode="ansi")


@pytest.mark.parametrize("seed", range(5))
def test_cart_pole_follows_gymnasiums_through_a_whole_balanced_episode(connect, seed):
    ours, theirs = connect("CartPole"), gym.make("CartPole-v1")
    ours.reset(seed=seed)
    reference, over = theirs.reset(seed=seed), False
    while not over:
        action = int(reference[0] @ [0.1, 0.5, 5, 1] > 0)
        mine, reference = ours.step(action), theirs.step(action)
        np.testing.assert_allclose(mine[0], reference[0], rtol=1e-6, atol=1e-7)
        assert mine[1:] == reference[1:]
        over = reference[2] or reference[3]
    assert reference[3]
