"""The native vector environment against its oracle, `SyncVectorEnv` over single proxies."""

import copy
import logging

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.vector import AutoresetMode, SyncVectorEnv

import iv4xrl
from equality import assert_same
from iv4xrl.wire import infos
from puppets import Order

SIZE = 5


def assert_plays_like(envs, oracle, steps=60):
    def both(call):
        ours, theirs = call(envs), call(oracle)
        assert_same(ours, theirs, key_order=False)
        return ours

    assert (envs.observation_space, envs.action_space) == (
        oracle.observation_space,
        oracle.action_space,
    )
    envs.action_space.seed(0)
    both(lambda each: each.reset(seed=7))
    for step in range(steps):
        actions = envs.action_space.sample()
        _, _, terminated, truncated, _ = both(lambda each, a=actions: each.step(copy.deepcopy(a)))
        mask = terminated | truncated
        if step % 20 == 10:
            seeds = [None, 5, 2**64, None, 0]
            mask = mask | (np.arange(SIZE) % 2 == 0)
            both(lambda each, m=mask, s=seeds: each.reset(seed=s, options={"reset_mask": m.copy()}))
        elif envs.autoreset_mode is AutoresetMode.DISABLED and mask.any():
            both(lambda each, m=mask: each.reset(options={"reset_mask": m.copy()}))


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("servers", [1, 2])
@pytest.mark.parametrize(
    ("name", "config"),
    [
        ("CartPole", {}),
        ("GridWorld", {"size": 3}),
        ("Chatty", {}),
        ("Chatty", {"spin_micros": 100}),
    ],
    ids=["CartPole", "GridWorld", "every type of info", "on several threads"],
)
def test_it_equals_sync_vector_env(
    server, connect, closing, transport, mode, servers, name, config
):
    keywords = {"config": config, "max_episode_steps": 9}
    oracle = SyncVectorEnv([lambda: connect(name, **keywords)] * SIZE, autoreset_mode=mode)
    envs = iv4xrl.connect_vec(
        [server.address] * servers,
        name,
        num_envs=SIZE,
        autoreset_mode=mode,
        transport=transport,
        **keywords,
    )
    assert_plays_like(closing(envs), oracle)


def test_make_vec_is_native_and_takes_gymnasiums_wrappers(closing):
    def wrapped(envs):
        wrappers = gym.wrappers.vector
        envs = wrappers.RecordEpisodeStatistics(wrappers.FlattenObservation(closing(envs)))
        return wrappers.DictInfoToList(
            wrappers.NormalizeReward(wrappers.NormalizeObservation(envs))
        )

    keywords = {"num_envs": 3, "size": 3, "max_episode_steps": 5}
    ours = wrapped(gym.make_vec("iv4xrl/GridWorld-v0", **keywords))
    oracle = wrapped(gym.make_vec("iv4xrl/GridWorld-v0", vectorization_mode="sync", **keywords))
    assert isinstance(ours.unwrapped, iv4xrl.VectorEnv)
    np.testing.assert_equal(ours.reset(seed=1), oracle.reset(seed=1))
    episodes = 0
    for step in range(30):
        mine, theirs = (envs.step(np.array([step % 4, 0, 1])) for envs in (ours, oracle))
        for info in (*mine[4], *theirs[4]):
            episodes += info.get("episode", {}).pop("t", None) is not None
        np.testing.assert_equal(mine, theirs)
    assert episodes >= 20


@pytest.mark.parametrize("mode", ["rgb_array", "ansi"])
def test_it_renders_each_instance(connect, mode):
    envs, env = (connect("GridWorld", render_mode=mode, **each) for each in ({"num_envs": 2}, {}))
    envs.reset(seed=[8, 9])
    env.reset(seed=9)
    assert_same(envs.render()[1], env.render())


@pytest.mark.parametrize("servers", [1, 3])
def test_errors_name_their_instance_and_a_bad_action_steps_nothing(server, closing, servers):
    envs = closing(
        iv4xrl.connect_vec(
            [server.address] * servers, "Puppet", num_envs=6, autoreset_mode="Disabled"
        )
    )
    envs.reset()
    with pytest.raises(InvalidAction, match="instance 5: 99 is not"):
        envs.step([0, 0, 0, 0, 0, 99])
    with pytest.raises(iv4xrl.JavaError, match=r"instance 4 threw java\.lang\.Arithmetic"):
        envs.step([0, 0, 0, 0, Order.THROW, 0])
    with pytest.raises(ResetNeeded, match="instance 4"):
        envs.step([0] * 6)
    observations, _ = envs.reset(options={"reset_mask": np.arange(6) == 4})
    assert observations["z"].ravel().tolist() == [1, 1, 1, 1, 0, 1]


def test_an_ending_that_an_exception_hid_cannot_pass_unseen(connect):
    envs = connect("Puppet", num_envs=2)
    envs.reset()
    with pytest.raises(iv4xrl.JavaError):
        envs.step([Order.END, Order.THROW])
    with pytest.raises(ResetNeeded, match="reset all"):
        envs.reset(options={"reset_mask": np.array([False, True])})


def test_info_of_mixed_types_loses_nothing():
    columns = {"mixed": [None, [1, 2.5]], "nullable": [None, [1, None]], "big": [None, [1, 2**70]]}
    info = infos.batch(infos.read(2, columns, [], None), 2)
    assert [info[key].tolist() for key in columns] == [[1, 2.5], [1, None], [1, 2**70]]


def test_one_instances_interrupt_does_not_reach_the_next(connect):
    envs = connect("Puppet", num_envs=2)
    envs.reset()
    for _ in range(100):
        envs.step([Order.INTERRUPT, Order.COUNT])
    assert not any(state["interrupted"] for state in envs.state()[1:])


def test_a_partial_reset_cannot_make_up_observations(connect):
    with pytest.raises(ResetNeeded, match="instance 1: it has no observation"):
        connect("Puppet", num_envs=2).reset(options={"reset_mask": np.array([True, False])})


@pytest.mark.parametrize("isolation", ["auto", "process"])
def test_static_fields_do_not_mix_instances(launch, transport, isolation, caplog):
    with caplog.at_level(logging.INFO, "iv4xrl"):
        envs = launch("Legacy", num_envs=3, isolation=isolation, transport=transport)
    envs.reset()
    envs.step([1, 2, 3])
    observations, *_, info = envs.step([1, 2, 3])
    assert (observations.tolist(), info["view"].tolist()) == ([2, 4, 6], [[2], [4], [6]])
    if isolation == "process":
        assert len(set(envs.server_pids)) == 3
    else:
        assert "count" in envs.copied_classes["fixtures.Legacy"]
        assert "fixtures.Legacy" in caplog.text


def test_bundled_environments_need_no_copies(connect):
    for each in iv4xrl.jvm.jar.bundled():
        assert connect(each.name, num_envs=2).copied_classes == {}, each.name


def test_instances_that_block_hold_up_no_other(launch):
    envs = launch("Meeting", num_envs=8, share="fixtures.Meeting", timeout=20)
    envs.reset()
    for _ in range(3):
        assert envs.step(np.ones(8, int))[0].tolist() == [1] * 8


def test_cheap_instances_that_suddenly_block_hold_up_no_other(launch):
    envs = launch("Meeting", num_envs=8, share="fixtures.Meeting", timeout=20)
    envs.reset()
    for _ in range(20_000):
        envs.step(np.zeros(8, int))
    assert envs.step(np.ones(8, int))[0].tolist() == [1] * 8


def test_a_cheap_instance_that_is_sent_and_suddenly_blocks_holds_up_no_other(launch, transport):
    envs = launch("Puppet", num_envs=2, transport=transport, timeout=20)
    envs.reset()
    for _ in range(3000):
        envs.send([0], [0])
        envs.recv()
    envs.send([Order.HANG], [0])
    for count in range(1, 50):
        envs.send([0], [1])
        observations, *_, ids = envs.recv(1)
        assert (ids.tolist(), observations["z"].tolist()) == ([1], [[count]])


@pytest.mark.parametrize("servers", [1, 2])
class TestSendAndRecv:
    @pytest.fixture
    def make(self, server, closing, transport, servers):
        return lambda name, **keywords: closing(
            iv4xrl.connect_vec([server.address] * servers, name, transport=transport, **keywords)
        )

    def test_two_halves_equal_whole_steps(self, make):
        split, whole = (make("Chatty", num_envs=6, autoreset_mode="SameStep") for _ in range(2))
        split.reset(seed=0)
        whole.reset(seed=0)
        for step in range(20):
            actions = (np.arange(6) + step) % 3
            split.send(actions[[4, 0, 2]], [4, 0, 2])
            split.send(actions[1::2], [1, 3, 5])
            *results, ids = split.recv()
            assert ids.tolist() == list(range(6))
            assert_same(tuple(results), whole.step(actions), key_order=False)

    def test_the_first_to_finish_come_first(self, make):
        envs = make("Puppet", num_envs=4, config={"nap_millis": 1000})
        envs.reset()
        envs.send([Order.NAP, 0, Order.NAP, 0])
        observations, *_, ids = envs.recv(2)
        assert (sorted(ids), observations["z"].tolist()) == ([1, 3], [[1], [1]])
        with pytest.raises(iv4xrl.BridgeError, match=r"call recv\(\) first"):
            envs.send([0], [0])
        envs.send([0], [3])
        observations, *_, ids = envs.recv(1)
        assert (ids.tolist(), observations["z"].tolist()) == ([3], [[2]])
        assert sorted(envs.recv()[-1]) == [0, 2]
        with pytest.raises(ValueError, match="when 0 have been sent"):
            envs.recv()

    @pytest.mark.parametrize("order", [Order.THROW, Order.BAD_INFO, Order.THROWING_INFO])
    def test_an_exception_loses_no_other_instances_step(self, make, order):
        envs = make("Puppet", num_envs=4)
        envs.reset()
        envs.send([0, 0, 0, order])
        with pytest.raises(iv4xrl.JavaError, match="instance 3"):
            envs.recv()
        observations, *_, ids = envs.recv()
        assert (sorted(ids), observations["z"].tolist()) == ([0, 1, 2], [[1]] * 3)

    def test_a_reset_drops_steps_in_flight(self, make):
        envs = make("Puppet", num_envs=2)
        envs.reset()
        envs.send([Order.NAP, 0])
        assert envs.reset()[0]["z"].tolist() == [[0], [0]]
        assert envs.step([0, 0])[0]["z"].tolist() == [[1], [1]]
