"""`gym.make`, `gym.make_vec` and `register`: the step limit, and every other keyword."""

import functools
import gc
import pickle
from types import MappingProxyType

import gymnasium as gym
import pytest
from gymnasium.envs.registration import EnvSpec

import iv4xrl
from iv4xrl.jvm import jar

GO_ON = [0, 0, 0]


@pytest.fixture
def registered(compiled):
    """Registers a class whose own limit is 9, or `limit` in its config."""
    id = "tests/Reporter-v0"

    def register(**defaults):
        iv4xrl.register(id, "infos.Reporter", classpath=[compiled("infos")], **defaults)
        return id

    yield register
    gym.registry.pop(id, None)


def steps_left(env):
    """None if the episode goes on for 50 steps."""
    vector = isinstance(env, gym.vector.VectorEnv)
    for step in range(1, 51):
        if env.step([GO_ON] if vector else GO_ON)[3]:
            return step
    return None


def assert_limit(env, limit):
    env.reset()
    assert (steps_left(env), env.spec.max_episode_steps) == (limit, limit)


@pytest.mark.parametrize("make", [gym.make, gym.make_vec])
@pytest.mark.parametrize(
    ("defaults", "keywords", "limit"),
    [
        ({}, {"limit": 12}, 12),
        ({}, {"max_episode_steps": -1}, None),
        ({"max_episode_steps": 4}, {"max_episode_steps": 20}, 20),
        ({"max_episode_steps": -1}, {}, None),
    ],
)
def test_the_limit_is_obeyed_and_the_spec_states_it(
    registered, closing, make, defaults, keywords, limit
):
    env = closing(make(registered(**defaults), **keywords))
    assert_limit(env, limit)
    assert_limit(closing(make(env.spec)), limit)


def test_a_limit_is_obeyed_behind_a_wrapper_of_make_and_in_sync_mode(registered, closing):
    id = registered()
    wrapper = functools.wraps(gym.make)(lambda *a, make=gym.make, **k: make(*a, **k))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gym, "make", wrapper)
        assert_limit(closing(gym.make(id, max_episode_steps=20)), 20)
    envs = closing(gym.make_vec(id, vectorization_mode="sync", max_episode_steps=20))
    envs.reset()
    assert steps_left(envs) == 20


def test_the_spec_of_a_launch_can_be_stored_and_made_with_another_limit(compiled, closing):
    env = closing(iv4xrl.launch("infos.Reporter", classpath=[compiled("infos")]))
    assert_limit(env, 9)
    assert_limit(closing(gym.make(EnvSpec.from_json(env.spec.to_json()), max_episode_steps=30)), 30)


def test_restore_gives_the_right_count_after_pickling_and_freezing(registered, closing):
    made = closing(gym.make(registered(), max_episode_steps=6, disable_env_checker=False))
    assert isinstance(made, gym.wrappers.PassiveEnvChecker)
    gc.freeze()
    try:
        for env in (made, closing(pickle.loads(pickle.dumps(made)))):
            env.reset(seed=0)
            env.step(GO_ON)
            saved = env.unwrapped.snapshot()
            for _ in range(2):
                assert steps_left(env) == 5
                env.unwrapped.restore(saved)
    finally:
        gc.unfreeze()


def test_the_registry_states_the_limits_that_java_has(connect):
    stated = [each for each in jar.bundled() if each.max_episode_steps is not None]
    assert gym.spec("iv4xrl/CartPole-v1").max_episode_steps == 500
    for each in stated:
        spec = gym.spec(f"iv4xrl/{each.name}-v{each.version}")
        assert spec.max_episode_steps == connect(each.name).max_episode_steps, each.name


def test_a_spec_makes_the_same_wrappers_again(closing):
    env = closing(gym.make("iv4xrl/GridWorld-v0", render_mode="ansi_list", max_episode_steps=3))
    env = gym.wrappers.FlattenObservation(env)
    again = closing(gym.make(env.spec))
    assert (str(again), again.spec) == (str(env), env.spec)
    again.reset()
    again.step(0)
    assert len(again.render()) == 2


def test_a_spec_without_its_wrappers_is_refused():
    spec = gym.spec("iv4xrl/CartPole-v1")
    with pytest.raises(iv4xrl.BridgeError, match=r"use iv4xrl\.register"):
        gym.make(EnvSpec("tests/Bare-v0", spec.entry_point, kwargs=spec.kwargs)).reset()


def test_a_vectors_keyword_is_config_to_a_single_environment(registered, closing):
    id = registered(limit=3, config={"isolation": "registered"}, on_crash="truncate")
    env = closing(gym.make(id, share=0.9, num_envs=2, config=MappingProxyType({"limit": 4})))
    env.reset()
    assert env.state()["config"] == {
        "share": 0.9,
        "isolation": "registered",
        "numEnvs": 2,
        "limit": 4,
    }


def test_keywords_and_defaults_reach_each_of_a_list_of_configs(registered, closing):
    configs = [{"share": 0.1}, {"share": 0.2}]
    envs = closing(gym.make_vec(registered(limit=3), 2, config=configs, numEnvs=7))
    envs.reset()
    assert [state["config"] for state in envs.state()] == [
        each | {"isolation": "", "numEnvs": 7, "limit": 3} for each in configs
    ]


@pytest.mark.parametrize(
    ("make", "keywords", "error", "words"),
    [
        (gym.make, {"on_crash": "truncate"}, iv4xrl.BridgeError, "takes on_crash as config"),
        (gym.make, {"isolation": "nonsense"}, iv4xrl.BridgeError, "unknown key.*isolation"),
        (gym.make, {"size": 3, "config": {"size": 4}}, TypeError, "both as a keyword and in"),
        (gym.make_vec, {"isolation": "nonsense"}, ValueError, "'auto', 'process'"),
        (gym.make_vec, {"share": 0.9}, ValueError, "config={'share'"),
        (
            gym.make_vec,
            {"vectorization_mode": "sync", "autoreset_mode": "SameStep"},
            iv4xrl.BridgeError,
            "autoreset_mode goes in vector_kwargs",
        ),
    ],
)
def test_a_keyword_that_cannot_take_effect_raises(make, keywords, error, words):
    with pytest.raises(error, match=words):
        make("iv4xrl/GridWorld-v0", **keywords)


@pytest.mark.parametrize(
    "defaults",
    [{"share": 0.9}, {"isolation": "nonsense"}, {"autoreset_mode": "same"}, {"num_envs": 4}],
)
def test_register_refuses_a_default_that_would_be_dropped_or_overrule(registered, defaults):
    with pytest.raises((ValueError, TypeError), match=next(iter(defaults))):
        registered(**defaults)


@pytest.mark.slow
def test_stable_baselines_makes_an_environment_that_cannot_draw(registered, closing):
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env

    id = registered()
    assert closing(make_vec_env(id)).reset().tolist() == [0]
    model = PPO("MlpPolicy", id, n_steps=32, batch_size=32, n_epochs=1)
    closing(model.env)
    assert model.learn(32).num_timesteps == 32
