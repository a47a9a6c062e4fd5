"""Our Stable-Baselines3 VecEnv, against that library's own over single environments."""

import gymnasium as gym
import numpy as np
import pytest

import iv4xrl

pytestmark = pytest.mark.slow


@pytest.fixture
def adapt():
    from iv4xrl.sb3 import VecEnv

    return VecEnv


def dummy(singles):
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env import DummyVecEnv

    return DummyVecEnv([lambda env=env: Monitor(env) for env in singles])


@pytest.mark.parametrize("name", ["CartPole", "GridWorld", "SquareWorld"])
def test_rollouts_equal_those_of_monitors_in_a_dummy_vec_env(connect, adapt, name):
    ours = adapt(connect(name, num_envs=3, max_episode_steps=14))
    oracle = dummy([connect(name, max_episode_steps=14) for _ in range(3)])
    ours.seed(5)
    oracle.seed(5)
    np.testing.assert_equal(ours.reset(), oracle.reset())
    endings = set()
    for actions in np.random.default_rng(0).integers(ours.action_space.n, size=(300, 3)):
        found, expected = ours.step(actions), oracle.step(actions)
        for info in (*found[3], *expected[3]):
            if "episode" in info:
                assert info["episode"].pop("t") >= 0
                endings.add(info["TimeLimit.truncated"])
        np.testing.assert_equal(found, expected)
        np.testing.assert_equal(ours.reset_infos, oracle.reset_infos)
        assert found[1].dtype == expected[1].dtype
    assert endings == {True, False}


def test_a_wrapped_vector_must_already_reset_in_the_same_step(connect, adapt):
    def doubled(**keywords):
        envs = connect("CartPole", num_envs=2, **keywords)
        return gym.wrappers.vector.TransformReward(envs, lambda rewards: 2 * rewards)

    with pytest.raises(ValueError, match="autoreset_mode='SameStep'"):
        adapt(doubled())
    envs = adapt(doubled(autoreset_mode="SameStep"))
    envs.reset()
    assert envs.step(np.array([0, 1]))[1].tolist() == [2, 2]


def test_a_single_environment_is_refused_with_the_fix(connect, adapt):
    with pytest.raises(TypeError, match="make_vec"):
        adapt(connect("CartPole"))


@pytest.fixture
def doors(compiled, closing):
    def start(function=iv4xrl.launch_vec, **keywords):
        return closing(function("trainees.Doors", classpath=compiled("trainees"), **keywords))

    return start


def test_methods_and_options_reach_the_instances_they_are_meant_for(doors, adapt):
    envs = adapt(doors(num_envs=3, render_mode="rgb_array"))
    first_doors = np.zeros(3, int)
    envs.set_options([{"bonus": 1}, {}, {"bonus": 3}])
    envs.reset()
    assert all(info["action_mask"].shape == (12,) for info in envs.reset_infos)
    assert envs.step(first_doors)[1].tolist() == [1, 0, 3]
    assert envs.env_method("setBonus", 7, indices=1) == [None]
    assert envs.step(first_doors)[1].tolist() == [1, 7, 3]
    envs.set_options({"bonus": 5})
    envs.reset()
    assert envs.step(first_doors)[1].tolist() == [5, 5, 5]
    assert envs.render().shape == (2 * 21, 2 * 33, 3)
    assert envs.get_attr("action_space", [0, 2]) == [gym.spaces.Discrete(12)] * 2
    assert not envs.has_attr("bonus")
    with pytest.raises(AttributeError, match="@Exposed"):
        envs.set_attr("bonus", 1)


@pytest.mark.parametrize("vector", [False, True], ids=["single", "vector"])
def test_maskable_ppo_learns_and_never_tries_a_masked_action(doors, adapt, vector):
    from sb3_contrib import MaskablePPO
    from sb3_contrib.common.maskable.evaluation import evaluate_policy

    env = adapt(doors(num_envs=8)) if vector else doors(iv4xrl.launch)
    steps = 32 if vector else 256
    model = MaskablePPO("MlpPolicy", env, 5e-4, steps, seed=0, device="cpu").learn(2048)
    # A locked door throws. Chance gets about 6.3, and the best play 10.5.
    assert evaluate_policy(model, model.get_env(), 100)[0] >= 10
