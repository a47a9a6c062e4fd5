"""Gymnasium's own tools on text of any characters."""

import functools

import gymnasium as gym
import pytest
from gymnasium import spaces
from hypothesis import given, settings
from hypothesis import strategies as st

import iv4xrl
from equality import assert_same
from iv4xrl.wire.spaces import build

TEXT = build(["Text", 0, 12, None])


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(max_size=12))
def test_any_text_is_flattened_without_loss(text):
    space = spaces.Dict({"text": TEXT, "real": spaces.Box(0, 1)})
    flat = spaces.flatten(space, {"text": text, "real": [0.5]})
    assert flat in spaces.flatten_space(space)
    assert spaces.unflatten(space, flat)["text"] == text


def test_printable_text_is_flattened_as_gymnasium_would():
    theirs = spaces.Text(12, charset="".join(TEXT.character_list))
    assert_same(spaces.flatten(TEXT, " a~Z"), spaces.flatten(theirs, " a~Z"))


def test_flatten_observation_takes_a_text_gym(connect):
    env, plain = gym.wrappers.FlattenObservation(connect("Echo")), connect("Echo")
    env.reset(seed=0)
    plain.reset(seed=0)
    flat = env.step("é\n😀")[0]
    assert flat in env.observation_space
    assert spaces.unflatten(plain.observation_space, flat) == plain.step("é\n😀")[0]


@pytest.mark.parametrize(
    ("name", "config", "actions"),
    [("Echo", {}, ("é\n😀", "plain")), ("Mirror", {"space": ["Text", 0, 5, "ab"]}, ("ab", "b"))],
)
def test_async_vector_env_gives_the_texts_that_sync_gives(server, closing, name, config, actions):
    makers = [functools.partial(iv4xrl.connect, server.address, name, config=config)] * 2
    ours = closing(gym.vector.AsyncVectorEnv(makers))
    oracle = closing(gym.vector.SyncVectorEnv(makers))
    assert_same(ours.reset(seed=0)[0], oracle.reset(seed=0)[0], key_order=False)
    assert_same(ours.step(actions)[0], oracle.step(actions)[0], key_order=False)
