import asyncio
import signal
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from click.testing import CliRunner
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.vector import AutoresetMode

import iv4xrl
from iv4xrl.cli import main
from iv4xrl.traces import Header, Trace, TraceError, record, replay

SAMPLES = Path(__file__).parents[2] / "protocol" / "traces"
BOX = ["Box", "float32", [2], -1, 1]
SPACES = {
    "box": ["Box", "uint8", [2, 3], 0, 255],
    "scalar": ["Box", "float16", [], -1, 1],
    "discrete": ["Discrete", 300, -5],
    "nested": [
        "Dict",
        {
            "z": ["Tuple", [["MultiBinary", [3]], ["MultiDiscrete", [2], [2, 3], [0, 1]]]],
            "a": ["Text", 0, 5, "aé😀"],
            "list": ["Sequence", ["Discrete", 3, 0], False],
            "stack": ["Sequence", BOX, True],
            "either": ["OneOf", [["Discrete", 2, 0], BOX]],
            "graph": ["Graph", BOX, ["Discrete", 2, 0]],
        },
    ],
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.trace"


def walk(env, steps):
    env.action_space.seed(0)
    env.reset()
    for _ in range(steps):
        _, _, terminated, truncated, _ = env.step(env.action_space.sample())
        if isinstance(env, gym.Env) and (terminated or truncated):
            env.reset()


def matching_steps(path, env):
    verdict = replay(Trace(path), env)
    assert verdict.difference is None
    return verdict.steps


@pytest.mark.parametrize("size", [{}, {"num_envs": 3}], ids=["single", "vector"])
@pytest.mark.parametrize("space", SPACES)
def test_an_unseeded_run_in_any_space_replays(connect, path, space, size):
    keywords = {"config": {"space": SPACES[space]}, "max_episode_steps": 4, **size}
    env = connect("Mirror", **keywords)
    with record(env, path):
        walk(env, 10)
    assert Trace(path).header == Header("Mirror", keywords["config"], 4, size.get("num_envs"))
    assert matching_steps(path, connect("Mirror", **keywords)) == 10


def test_replay_names_the_first_step_whose_observation_differs(connect, path):
    env = connect("SquareWorld")
    with record(env, path):
        env.reset(seed=1)
        for action in (2, 3, 0, 0):
            env.step(action)
    verdict = replay(Trace(path), connect("SquareWorld", config={"slip": 1}))
    assert verdict.steps == 2
    assert verdict.difference == "step 3 differs: the observation is not the recorded one"


def test_replay_names_the_instance_whose_flag_differs(connect, path):
    envs = connect("SquareWorld", num_envs=2)
    with record(envs, path):
        envs.reset()
        for _ in range(2):
            envs.step([2, 3])
    verdict = replay(Trace(path), connect("SquareWorld", num_envs=2, max_episode_steps=2))
    assert verdict.difference == "step 2 differs: truncated[0] was False, and now is True"


@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_vector_replays_in_its_autoreset_mode_with_partial_resets(connect, path, mode):
    envs = connect("CartPole", num_envs=4, autoreset_mode=mode)
    with record(envs, path):
        envs.reset(seed=[None, 2**70, None, 3])
        for step in range(40):
            ended = envs.step(np.array([1, 0, 1, step % 2]))[2]
            if mode is AutoresetMode.DISABLED and ended.any():
                envs.reset(options={"reset_mask": ended})
    assert matching_steps(path, connect("CartPole", num_envs=4)) == 40


def test_send_and_recv_replay_whichever_instances_finished_first(server, connect, closing, path):
    envs = closing(iv4xrl.connect_vec([server.address] * 2, "CartPole", num_envs=6))
    with record(envs, path):
        envs.reset()
        envs.send(np.ones(6, int))
        for step in range(30):
            ids = envs.recv(2)[-1]
            envs.send([step % 2, 1], ids)
        walk(envs, 30)
    assert matching_steps(path, connect("CartPole", num_envs=6)) == 60


def test_snapshots_and_async_steps_beneath_a_wrapper_are_recorded(connect, path):
    env = gym.wrappers.TransformReward(connect("CartPole"), lambda reward: -reward)
    older = env.reset() and env.unwrapped.snapshot()
    with record(env, path):
        asyncio.run(env.unwrapped.reset_async())
        saved = env.unwrapped.snapshot()
        for action in (0, 1):
            env.step(action)
            asyncio.run(env.unwrapped.step_async(action))
            env.unwrapped.restore(saved)
        with pytest.raises(TraceError, match="older than the recording"):
            env.unwrapped.restore(older)
    assert matching_steps(path, connect("CartPole")) == 4


def test_calls_and_errors_replay_and_a_mended_system_differs(compiled, closing, path):
    def launch(fault):
        keywords = {"classpath": compiled("faulty"), "config": {"fault": fault}}
        return closing(iv4xrl.launch("faulty.MachineEnv", **keywords))

    env = launch("exception")
    with record(env, path):
        env.reset()
        env.call("setBonus", 0.25)
        for action in (1, 2, 3):
            env.step(action)
        with pytest.raises(iv4xrl.JavaError):
            env.step(0)
    env.call("setBonus", 0)
    verdict = replay(Trace(path), env)
    assert (verdict.difference, verdict.failures) == (
        None,
        ("step 4: java.lang.NumberFormatException",),
    )
    assert replay(Trace(path), launch("none")).difference == (
        "step 4 differs: the trace has java.lang.NumberFormatException, and now there is no error"
    )


def test_refused_calls_leave_no_event_and_closing_the_env_ends_the_trace(connect, path):
    env = connect("CartPole")
    env.reset()
    record(env, path)
    with pytest.raises(ResetNeeded, match="begins with a reset"):
        env.step(0)
    with pytest.raises(TraceError, match="already"):
        record(env, path)
    env.reset()
    with pytest.raises(InvalidAction):
        env.step(object())
    env.close()
    trace = Trace(path)
    assert [event.kind for event in trace] == ["reset"]
    assert trace.complete


def test_a_killed_recorder_has_lost_no_step(server, connect, path):
    script = f"""
import os, iv4xrl
env = iv4xrl.connect({server.address!r}, "CartPole")
iv4xrl.record(env, {str(path)!r})
env.reset()
for step in range(5):
    env.step(step % 2)
os.kill(os.getpid(), {int(signal.SIGTERM)})
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode
    trace = Trace(path)
    assert replay(trace, connect("CartPole")).steps == 5
    assert not trace.complete


def test_the_samples_of_format_1_still_open_and_replay(connect):
    single, vector = Trace(SAMPLES / "single.trace"), Trace(SAMPLES / "vector.trace")
    assert single.header == Header("SquareWorld", {"slip": 0.5}, 20, None)
    assert [event.kind for event in single] == [
        *("reset", "step", "snapshot", "step", "restore", "step", "reset", "step")
    ]
    env = connect("SquareWorld", config=single.header.config, max_episode_steps=20)
    assert matching_steps(single.path, env) == 4
    envs = connect("Mirror", config=vector.header.config, num_envs=2)
    assert matching_steps(vector.path, envs) == 3


def test_the_command_verifies_a_trace_and_never_opens_what_it_names(server):
    sample, address = str(SAMPLES / "single.trace"), f"{server.address}/SquareWorld"
    run = CliRunner().invoke
    assert "Missing argument 'ENV'" in run(main, ["replay", sample]).output
    same = run(main, ["replay", sample, address])
    assert (same.exit_code, same.output) == (0, "All 4 steps match.\n")
    other = run(main, ["replay", sample, address, "--config", "size=9"])
    assert other.exit_code == 1
    assert "the reset after step 0 differs" in other.output


def test_the_command_films_every_reset_and_step(server, tmp_path):
    from PIL import Image

    film = tmp_path / "run.gif"
    arguments = [str(SAMPLES / "single.trace"), f"{server.address}/SquareWorld"]
    assert CliRunner().invoke(main, ["replay", *arguments, "--video", str(film)]).exit_code == 0
    with Image.open(film) as picture:
        assert picture.n_frames == 6


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_minari_collects_a_dataset_whose_environment_it_can_make_again(
    closing, tmp_path, monkeypatch
):
    import minari

    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    env = closing(minari.DataCollector(gym.make("iv4xrl/GridWorld-v0", size=4), record_infos=True))
    walk(env, 200)
    env.create_dataset("grid/random-v0", algorithm_name="random")
    dataset = minari.load_dataset("grid/random-v0")
    assert dataset.total_steps == 200
    again, episode = closing(dataset.recover_environment()), dataset[0]
    again.reset(seed=int(next(iter(dataset.storage.get_episode_metadata([0])))["seed"]))
    walked = [again.step(action)[0]["agent"] for action in episode.actions]
    np.testing.assert_array_equal(walked, episode.observations["agent"][1:])
