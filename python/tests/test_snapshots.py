import pickle

import gymnasium as gym
import pytest
from gymnasium.error import ResetNeeded

import iv4xrl
from equality import assert_same
from servers import HandStarted


def play_out(env):
    steps = [env.step(1)]
    while not (steps[-1][2] or steps[-1][3]):
        steps.append(env.step(len(steps) % 3))
    return steps, env.state(), env.reset()


@pytest.mark.parametrize("direct", [True, False], ids=["direct", "by replay"])
@pytest.mark.parametrize("seed", range(4))
def test_a_restored_environment_plays_the_same_future(connect, transport, direct, seed):
    env = connect("Chatty", config={"direct": direct}, transport=transport, max_episode_steps=6)
    env.reset(seed=seed)
    env.reset(options={"unseeded": "episode"})
    while env.step(2)[2]:
        env.reset()
    saved = env.snapshot()
    future = play_out(env)
    for _ in range(2):
        env.restore(saved)
        assert_same(play_out(env), future)


def test_a_tree_of_snapshots_is_replayed_branch_by_branch(connect):
    env = connect("CartPole")
    env.reset(seed=0)
    frontier = [((), env.snapshot())]
    for _ in range(3):
        parents, frontier = frontier, []
        for path, saved in parents:
            for action in (0, 1):
                env.restore(saved)
                env.step(action)
                frontier.append(((*path, action), env.snapshot()))
    for path, saved in frontier:
        env.restore(saved)
        restored = env.step(0)
        env.reset(seed=0)
        assert_same([env.step(action) for action in (*path, 0)][-1], restored)


def test_a_replay_that_diverges_is_an_error(connect):
    env = connect("Chatty", config={"unseeded": True})
    env.reset(seed=1)
    env.step(0)
    with pytest.raises(iv4xrl.BridgeError, match="the replay diverged"):
        env.restore(env.snapshot())
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_a_snapshot_belongs_to_its_environment(connect):
    env, other = connect("CartPole"), connect("CartPole")
    with pytest.raises(ResetNeeded):
        env.snapshot()
    env.reset()
    other.reset()
    other.snapshot()
    with pytest.raises(iv4xrl.BridgeError, match="not a snapshot of this environment"):
        other.restore(env.snapshot())
    with pytest.raises(TypeError):
        pickle.dumps(env.snapshot())


def test_dropped_snapshots_are_freed_and_kept_ones_are_limited(closing):
    server = closing(HandStarted("--max-snapshots=3"))
    env = closing(iv4xrl.connect(server.address))
    env.reset()
    for _ in range(20):
        env.snapshot()
    kept = [env.snapshot() for _ in range(3)]
    with pytest.raises(iv4xrl.BridgeError, match=r"at most 3 live snapshots.*--max-snapshots"):
        env.snapshot()
    env.restore(kept[0])


def test_restoring_also_rewinds_the_step_limit_of_gym_make(closing):
    env = closing(gym.make("iv4xrl/CartPole-v1", max_episode_steps=3))
    env.reset(seed=0)
    start = env.unwrapped.snapshot()
    for _ in range(2):
        assert [env.step(action)[3] for action in (0, 1, 0)] == [False, False, True]
        env.unwrapped.restore(start)
