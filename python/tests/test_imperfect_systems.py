"""A faulty step is an error that names its cause, or with on_error="truncate" an episode's end."""

import enum
import logging
import time

import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import iv4xrl
from servers import HandStarted

Order = enum.IntEnum(
    "Order",
    "COUNT THROW THROW_ELSEWHERE BREAK_INVARIANT BAD_LEVEL BAD_DIALS BAD_QUEUE NAN_REWARD "
    "INFINITE_REWARD END_AND_SPOIL_TWO_RESETS END_AND_SPOIL_ALL_RESETS",
    start=0,
)
FAULTS = {
    Order.THROW: "ArithmeticException: at",
    Order.BREAK_INVARIANT: "BrokenInvariantError: isSound",
    Order.BAD_LEVEL: "'level': 4 is not an integer from 0 to 3",
    Order.BAD_DIALS: "'dials': element 1: -1 is not",
    Order.BAD_QUEUE: "'queue': item 0: 5 is not",
    Order.NAN_REWARD: "the reward NaN",
    Order.INFINITE_REWARD: "the reward -Infinity",
}
each_fault = pytest.mark.parametrize("order", FAULTS, ids=[order.name for order in FAULTS])


@pytest.fixture(scope="module")
def address(compiled):
    with HandStarted("imperfect.Flaky", classpath=[compiled("imperfect")]) as running:
        yield running.address


@pytest.fixture
def flaky(address, closing):
    def start(servers=1, **keywords):
        if "num_envs" in keywords:
            env = closing(iv4xrl.connect_vec([address] * servers, **keywords))
        else:
            env = closing(iv4xrl.connect(address, **keywords))
        env.reset()
        return env

    return start


def counts(observations):
    return observations["count"].ravel().tolist()


@each_fault
def test_a_fault_at_any_step_is_an_error_that_names_it(flaky, order):
    env = flaky()
    for _ in range(5):
        env.step(Order.COUNT)
    with pytest.raises(iv4xrl.JavaError, match=FAULTS[order]):
        env.step(order)
    with pytest.raises(ResetNeeded):
        env.step(Order.COUNT)


def test_a_last_observation_is_checked_before_its_autoreset(flaky):
    envs = flaky(num_envs=2, autoreset_mode="SameStep", max_episode_steps=2)
    envs.step([0, 0])
    with pytest.raises(iv4xrl.JavaError, match=f"instance 1 .*{FAULTS[Order.BAD_LEVEL]}"):
        envs.step([0, Order.BAD_LEVEL])


@each_fault
def test_a_fault_truncates_one_episode_on_its_last_good_observation(flaky, order):
    envs = flaky(num_envs=3, on_error="truncate")
    envs.step([0, 0, 0])
    observations, rewards, terminated, truncated, info = envs.step([0, order, 0])
    assert observations in envs.observation_space
    assert (counts(observations), rewards.tolist()) == ([2, 1, 2], [1, 0, 1])
    assert (terminated.any(), truncated.tolist()) == (False, [False, True, False])
    assert info["_java_error"].tolist() == [False, True, False]
    assert FAULTS[order] in info["java_error"][1]
    observations, *_, info = envs.step([0, 0, 0])
    assert (counts(observations), "java_error" in info) == ([3, 0, 3], False)


@each_fault
def test_in_same_step_mode_the_fault_is_in_the_final_info(flaky, order):
    envs = flaky(num_envs=2, on_error="truncate", autoreset_mode="SameStep")
    envs.step([0, 0])
    observations, _, _, truncated, info = envs.step([0, order])
    assert (counts(observations), truncated.tolist()) == ([2, 0], [False, True])
    assert counts(info["final_obs"][1]) == [1]
    assert FAULTS[order] in info["final_info"]["java_error"][1]


def test_a_single_environment_truncates_too(flaky):
    env = flaky(on_error="truncate")
    observation, *signals, info = env.step(Order.THROW)
    assert (counts(observation), signals) == ([0], [0, False, True])
    assert info == {"java_error": "java.lang.ArithmeticException: at 1"}
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_an_autoreset_that_throws_is_tried_again_but_not_for_ever(flaky):
    envs = flaky(num_envs=2, on_error="truncate", autoreset_mode="SameStep")
    observations, *_, info = envs.step([0, Order.END_AND_SPOIL_TWO_RESETS])
    assert counts(observations) == [1, 0]
    assert "cannot reset" in info["java_error"][1]
    with pytest.raises(iv4xrl.JavaError, match="cannot reset"):
        envs.step([0, Order.END_AND_SPOIL_ALL_RESETS])


def test_each_kind_of_error_is_logged_once(compiled, caplog):
    keywords = {"classpath": compiled("imperfect"), "autoreset_mode": "SameStep"}
    with iv4xrl.launch_vec("imperfect.Flaky", 2, on_error="truncate", **keywords) as envs:
        envs.reset()
        for order in [Order.THROW, Order.COUNT, Order.THROW, Order.THROW_ELSEWHERE]:
            envs.step([order, order])
        deadline = time.monotonic() + 20
        while "elsewhere" not in caplog.text and time.monotonic() < deadline:
            time.sleep(0.01)
    warnings = [each.getMessage() for each in caplog.records if each.levelno == logging.WARNING]
    assert ["elsewhere" in each for each in warnings] == [False, True]


def test_invariants_can_be_turned_off(flaky):
    assert counts(flaky(invariants=False).step(Order.BREAK_INVARIANT)[0]) == [1]


@pytest.mark.parametrize("servers", [1, 2])
def test_each_instance_can_have_a_config_of_its_own(flaky, servers):
    envs = flaky(servers, num_envs=3, config=[{"start": 10}, {}, {"start": 30}])
    assert counts(envs.step(np.zeros(3, int))[0]) == [11, 1, 31]


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"num_envs": 3, "config": [{}, {}]}, "2 configs for 3 instances"),
        ({"num_envs": 2, "config": [{}, 5]}, "config is 5"),
        ({"config": [{}]}, "it must be a dict"),
        ({"on_error": "ignore"}, "on_error is 'ignore'"),
        ({"invariants": "no"}, "invariants is 'no'"),
        ({"num_envs": 2, "num_threads": 0}, "num_threads is 0"),
        ({"num_envs": 2, "num_threads": 5000}, "num_threads is 5000"),
    ],
)
def test_a_bad_keyword_is_named(flaky, keywords, cause):
    with pytest.raises((ValueError, TypeError, iv4xrl.BridgeError), match=cause):
        flaky(**keywords)
