"""What an environment's mistakes and values look like from Python, single and vector."""

import copy
import pickle
import time

import numpy as np
import pytest
from gymnasium.error import ClosedEnvironmentError, ResetNeeded

import iv4xrl
from equality import assert_same
from puppets import Order, Puppet


@pytest.fixture
def puppet(connect, transport, shape):
    return lambda **keywords: Puppet(connect("Puppet", transport=transport, **shape, **keywords))


def test_kept_observations_never_change_and_keys_keep_their_order(puppet):
    env = puppet()
    env.reset()
    kept = [env.env.step(env.action(Order.COUNT))[0] for _ in range(101)]
    assert [Puppet.count(each) for each in kept] == list(range(1, 102))
    assert list(kept[0]) == list(env.env.observation_space) == ["z", "a"]
    assert kept[0]["a"].flags.writeable


def test_an_exception_reaches_its_caller_alone(puppet):
    env, bystander = puppet(), puppet()
    env.reset()
    bystander.reset()
    with pytest.raises(iv4xrl.JavaError, match="ArithmeticException: as ordered") as caught:
        env.step(Order.THROW)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.java_class, error.java_message) == ("java.lang.ArithmeticException", "as ordered")
    assert "Puppet.step(Puppet.java" in error.java_trace
    assert error.instances == ((2,) if env.vector else ())
    with pytest.raises(ResetNeeded):
        env.step()
    assert (bystander.step(), env.reset(), env.step()) == (1, 0, 1)


def test_a_step_needs_an_episode(puppet):
    env = puppet()
    with pytest.raises(ResetNeeded, match="before the first reset"):
        env.step()
    env.reset()
    env.step(Order.END)
    with pytest.raises(ResetNeeded, match="after the episode has ended"):
        env.step()
    env.env.close()
    with pytest.raises(ClosedEnvironmentError):
        env.reset()


@pytest.mark.parametrize("steps_before", [0, 5])
def test_a_wrong_shape_always_names_its_key(puppet, steps_before):
    env = puppet()
    env.reset()
    for _ in range(steps_before):
        env.step()
    with pytest.raises(
        iv4xrl.JavaError, match=r"key 'a': it has 3 elements, but shape \[2\] has 2"
    ):
        env.step(Order.WRONG_SHAPE)


def test_bounds_are_checked_on_the_first_reset_and_the_first_step(puppet):
    outside = r"key 'a': element 1 is 7.0, outside \[0.0, 1.0\]"
    with pytest.raises(iv4xrl.JavaError, match=outside):
        puppet(config={"bad_start": True}).reset()
    env = puppet()
    env.reset()
    with pytest.raises(iv4xrl.JavaError, match=outside):
        env.step(Order.OUTSIDE)


def test_info_that_cannot_be_sent_names_its_key(puppet):
    env = puppet()
    env.reset()
    with pytest.raises(iv4xrl.JavaError, match=r"key 'thing': a java\.lang\.Object has no Python"):
        env.step(Order.BAD_INFO)
    assert (env.reset(), env.step()) == (0, 1)


def test_a_thread_left_interrupted_does_no_harm(puppet):
    env = puppet(config={"nap_millis": 10})
    env.reset()
    assert [env.step(order) for order in (Order.INTERRUPT, Order.NAP) * 2] == [1, 2, 3, 4]


def test_a_time_limit_and_a_real_end_stay_distinct(puppet):
    env = puppet(max_episode_steps=2)
    for orders, flags in [
        ([Order.COUNT, Order.COUNT], (False, True)),
        ([Order.END], (True, False)),
        ([Order.COUNT, Order.END], (True, True)),
    ]:
        env.reset()
        for order in orders:
            observation, _, *ends, _ = env.env.step(env.action(order))
        assert tuple(np.ravel(end)[-1] for end in ends) == flags
        assert Puppet.count(observation) == len(orders)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"sise": 3}, r"unknown key 'sise'. Valid keys: size \(int\)"),
        ({"size": "3"}, r"'3' is not of type int. Valid keys: size"),
        ({"size": 2.5}, "2.5 is not of type int"),
        ({"size": 1}, "size is 1"),
    ],
)
def test_a_bad_config_says_what_is_valid(connect, config, message):
    with pytest.raises(iv4xrl.BridgeError, match=message):
        connect("GridWorld", config=config)


def test_values_keep_their_types_on_the_way_to_python(connect, transport):
    assert_same(
        connect("Chatty", transport=transport).call("everything"),
        {
            "no": False,
            "extremes": [-(2**63), 2**63 - 1, 2**70],
            "reals": [1.0, 0.5, -np.inf],
            "text": "false 😀",
            "floats": np.float32([1.5, np.nan]),
            "ragged": [np.int32([1]), np.int32([2, 3])],
            "words": ["a", None],
            "by_id": {7: "RED"},
            "point": {"x": 1, "colour": "GREEN"},
            "nothing": None,
        },
    )


def test_options_reach_java_and_come_back_in_info(connect, transport):
    env = connect("Chatty", transport=transport)
    plain = {"z": False, "a": [2**64 - 1, -(2**90), 0.1, None, "😀", {"inf": np.inf}]}
    assert_same(env.reset(options=plain)[1]["options"], plain)
    returned = env.reset(options={"grid": np.eye(2, dtype=int), "nan": np.float32("nan")})[1]
    assert returned["options"]["grid"] == [[1, 0], [0, 1]]
    assert np.isnan(returned["options"]["nan"])
    with pytest.raises(TypeError, match="cannot send a object"):
        env.reset(options={"thing": object()})


def test_state_counts_episodes_and_steps(connect):
    env = connect("CartPole")
    env.reset()
    env.reset()
    observation = env.step(0)[0]
    state = env.state()
    assert (state["episode_id"], state["step_count"]) == (2, 1)
    assert np.float32(state["x"]) == observation[0]


def test_pickling_sends_the_recipe_and_copying_raises(puppet, closing):
    env = puppet(max_episode_steps=1)
    env.reset()
    twin = Puppet(closing(pickle.loads(pickle.dumps(env.env))))
    with pytest.raises(ResetNeeded):
        twin.step()
    twin.reset()
    assert np.all(twin.env.step(twin.action(Order.COUNT))[3])
    for duplicate in (copy.copy, copy.deepcopy):
        with pytest.raises(TypeError, match="cannot be copied"):
            duplicate(env.env)


def test_masks_come_in_info_and_on_request(connect, transport):
    env, envs = (connect("Chatty", transport=transport, **each) for each in ({}, {"num_envs": 2}))
    info = env.reset(seed=0)[1]
    assert_same(info["action_mask"], np.int8([1, 1, 0]))
    assert env.action_space.sample(mask=info["action_mask"]) in (0, 1)
    env.step(2)
    assert_same(env.action_masks(), np.array([True, False, True]))
    envs.reset(seed=0)
    info = envs.step([2, 0])[4]
    assert_same(envs.action_masks(), np.array([[True, False, True], [True, True, False]]))
    assert_same(info["action_mask"], envs.action_masks().astype(np.int8))


def test_the_mask_follows_steps_and_restores_whatever_the_caller_does_to_info(connect):
    env = connect("Chatty", config={"direct": True})
    env.reset(seed=0)
    start, saved = env.action_masks(), env.snapshot()
    env.step(2)[4]["action_mask"][:] = 0
    env.action_masks()[:] = False
    assert_same(env.action_masks(), np.array([True, False, True]))
    env.restore(saved)
    assert_same(env.action_masks(), start)


def test_a_step_that_fails_leaves_no_earlier_mask_behind(connect, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    env = connect("Chatty")
    env.reset(seed=0)
    env.action_masks()
    env.reset(seed=0)
    monkeypatch.setattr(env._session, "reader", interrupt)
    with pytest.raises(KeyboardInterrupt):
        env.step(2)
    assert_same(env.action_masks(), np.array([True, False, True]))


def test_only_exposed_methods_can_be_called(connect):
    env, envs = connect("Chatty"), connect("Chatty", num_envs=3)
    assert (env.call("setLevel", 2), env.call("setLevel", 3.5)) == (1.0, 2.0)
    assert envs.call("setLevel", 5, ids=[2]) == (1.0,)
    assert envs.call("setLevel", 1) == (1.0, 1.0, 5.0)
    for name, *arguments in (["secret"], ["getClass"], ["close"], ["setLevel"], ["setLevel", "x"]):
        with pytest.raises(
            iv4xrl.BridgeError, match=r"Exposed: everything\(\), setLevel\(double\)"
        ):
            env.call(name, *arguments)


def test_interrupts_between_and_during_steps_do_no_harm(puppet):
    env = puppet()
    env.reset()
    env.env.call("pester", 1000)
    for count in range(1, 300):
        time.sleep(0.001 * (count % 3))
        assert env.step() == count
