"""`action_masks()` and info give each instance's present mask, whatever came before."""

import random

import numpy as np
import pytest
from gymnasium import spaces

import iv4xrl
from iv4xrl.playing.players import chance

FLAGS = 40 * 3


def mask_of(turn):
    return np.arange(FLAGS) % (turn + 2) == 0


@pytest.mark.parametrize("servers", [1, 2])
def test_masks_follow_steps_partial_resets_calls_and_sent_steps(
    server, closing, transport, servers
):
    addresses = [server.address] * servers
    envs = closing(iv4xrl.connect_vec(addresses, "Masked", num_envs=4, transport=transport))
    chance, turns, actions = random.Random(0), np.zeros(4, int), np.zeros((4, 40), int)
    envs.reset()
    for _ in range(200):
        ids = np.array(sorted(chance.sample(range(4), chance.randint(1, 4))))
        info, rows, present = None, np.arange(4), np.ones(4, bool)
        match chance.choice(["step", "reset", "call", "send"]):
            case "step":
                info = envs.step(actions)[4]
                turns += 1
            case "reset":
                present = np.isin(rows, ids)
                info = envs.reset(options={"reset_mask": present.copy()})[1]
                turns[ids] = 0
            case "call":
                envs.call("skip", ids=ids)
                turns[ids] += 5
            case "send":
                envs.send(actions[ids], ids)
                *_, info, rows = envs.recv()
                turns[ids] += 1
        expected = np.array([mask_of(turn) for turn in turns])
        if info is not None:
            assert info["action_mask"].dtype == np.int8
            np.testing.assert_array_equal(info["_action_mask"], present[rows])
            np.testing.assert_array_equal(info["action_mask"], (expected & present[:, None])[rows])
            info["action_mask"][...] = 1
        np.testing.assert_array_equal(envs.action_masks(), expected, strict=True)


def test_a_single_environments_mask_follows_calls_and_restores(connect, transport):
    env = connect("Masked", transport=transport)
    env.reset()
    saved = env.snapshot()
    np.testing.assert_array_equal(env.step(np.zeros(40, int))[4]["action_mask"], mask_of(1))
    np.testing.assert_array_equal(env.action_masks(), mask_of(1), strict=True)
    env.call("skip")
    np.testing.assert_array_equal(env.action_masks(), mask_of(6), strict=True)
    env.step(np.zeros(40, int))
    env.restore(saved)
    np.testing.assert_array_equal(env.action_masks(), mask_of(0), strict=True)


def test_an_environment_whose_mask_is_null_has_none(connect):
    envs = connect("Masked", num_envs=2, config={"masked": False})
    assert envs.reset()[1] == {}
    with pytest.raises(iv4xrl.BridgeError, match="has no masks"):
        envs.action_masks()


def test_a_state_without_a_mask_is_restored_after_states_with_one(connect):
    env = connect("Masked", config={"pauses": True})
    env.reset()
    saved = env.snapshot()
    env.step(np.zeros(40, int))
    env.restore(saved)
    np.testing.assert_array_equal(env.step(np.zeros(40, int))[4]["action_mask"], mask_of(1))


def test_random_play_draws_evenly_and_gives_an_idle_element_its_first_value():
    choose = chance(spaces.MultiDiscrete([3, 2, 4], start=[5, -1, 0]), 0)
    mask = np.array([0, 1, 1, 0, 0, 1, 0, 0, 1], np.int8)
    drawn, counts = np.unique([choose(None, mask) for _ in range(800)], axis=0, return_counts=True)
    assert drawn.tolist() == [[6, -1, 0], [6, -1, 3], [7, -1, 0], [7, -1, 3]]
    assert counts.min() > 150
