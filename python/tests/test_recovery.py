"""`on_crash="truncate"`."""

import os
import signal

import numpy as np
import psutil
import pytest
from gymnasium.error import ResetNeeded

import iv4xrl
from puppets import Order
from servers import eventually, is_gone


@pytest.fixture
def start(launch, transport):
    def two_jvms(mode, name="Puppet", **keywords):
        keywords |= {"isolation": "process", "on_crash": "truncate", "transport": transport}
        envs = launch(name, num_envs=2, autoreset_mode=mode, **keywords)
        envs.reset(seed=0)
        envs.step([0, 0])
        return envs

    return two_jvms


def counts(observations):
    return observations["z"].ravel().tolist()


def crash(envs, order=Order.EXIT):
    observations, rewards, terminated, truncated, info = envs.step([0, order])
    assert (rewards[1], terminated.tolist(), truncated.tolist()) == (0, [False] * 2, [False, True])
    assert info["server_crashed"].tolist() == info["_server_crashed"].tolist() == [False, True]
    return counts(observations), info


def test_next_step_mode_truncates_on_the_last_observation_and_then_resets(start):
    envs = start("NextStep")
    assert crash(envs)[0] == [2, 1]
    assert [counts(envs.step([0, 0])[0]) for _ in range(2)] == [[3, 0], [4, 1]]


def test_same_step_mode_keeps_the_last_observation_in_info(start):
    envs = start("SameStep")
    observed, info = crash(envs)
    assert observed == [2, 0]
    assert (info["_final_obs"].tolist(), info["final_obs"][1]["z"].tolist()) == ([False, True], [1])
    assert counts(envs.step([0, 0])[0]) == [3, 1]


def test_disabled_mode_waits_for_a_reset(start):
    envs = start("Disabled")
    assert crash(envs)[0] == [2, 1]
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])
    assert counts(envs.reset(options={"reset_mask": np.array([False, True])})[0]) == [2, 0]
    assert counts(envs.step([0, 0])[0]) == [3, 1]


def test_a_hang_counts_as_a_crash(start):
    assert crash(start("NextStep", timeout=3), Order.HANG)[0] == [2, 1]


def test_a_death_between_steps_is_told_by_the_next_step(start):
    envs = start("SameStep", "Chatty")
    pid = envs.server_pids[1]
    os.kill(pid, signal.SIGKILL)
    eventually(lambda: is_gone(pid))
    assert envs.action_masks().shape == (2, 3)
    assert envs.step([0, 0])[4]["server_crashed"].tolist() == [False, True]


def test_repeated_crashes_end_in_an_error_and_reset_still_works(start):
    envs = start("SameStep")
    for _ in range(3):
        crash(envs)
    with pytest.raises(iv4xrl.ServerDiedError, match=r"giving up after 3 restarts.*status 7"):
        crash(envs)
    assert counts(envs.reset()[0]) == [0, 0]


def kill(envs):
    os.kill(envs.server_pid, signal.SIGKILL)
    eventually(lambda: is_gone(envs.server_pid))


def test_an_episode_that_had_just_ended_is_not_ended_again(launch):
    envs = launch("Puppet", num_envs=2, on_crash="truncate")
    envs.reset()
    envs.step([Order.END, 0])
    kill(envs)
    observations, _, _, truncated, _ = envs.step([0, 0])
    assert (counts(observations), truncated.tolist()) == ([0, 1], [False, True])
    assert counts(envs.step([0, 0])[0]) == [1, 0]


def test_a_crash_in_a_partial_reset_starts_no_other_episode_in_silence(launch):
    envs = launch("Puppet", num_envs=2, on_crash="truncate", autoreset_mode="Disabled")
    envs.reset()
    envs.step([Order.END, 0])
    kill(envs)
    assert counts(envs.reset(options={"reset_mask": np.array([True, False])})[0]) == [0, 1]
    observations, _, _, truncated, _ = envs.step([0, 0])
    assert (counts(observations), truncated.tolist()) == ([0, 1], [True, True])


@pytest.mark.slow
def test_a_jvm_that_stops_before_its_handshake_is_a_timeout(closing):
    server = closing(iv4xrl.Server("CartPole", timeout=5))
    jvm = psutil.Process(closing(server.connect()).server_pid)
    jvm.suspend()
    try:
        with pytest.raises(iv4xrl.BridgeTimeoutError, match="does not respond at all"):
            server.connect()
    finally:
        jvm.resume()
