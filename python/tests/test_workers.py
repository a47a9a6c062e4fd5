"""Other Python processes, and Ctrl-C."""

import functools
import os
import signal
import subprocess
import sys
import threading

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import iv4xrl
from iv4xrl.transports import lane
from puppets import Order, Puppet

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


@pytest.mark.parametrize("context", ["fork", "spawn", "forkserver"])
def test_async_vector_env_works_under_each_start_method(closing, connect, transport, context):
    make = functools.partial(iv4xrl.launch, "GridWorld", transport=transport)
    envs = closing(gym.vector.AsyncVectorEnv([make, make], context=context))
    native = connect("GridWorld", num_envs=2)
    envs.reset(seed=3)
    native.reset(seed=3)
    np.testing.assert_equal(envs.step([0, 1]), native.step([0, 1]))


@pytest.mark.slow
@pytest.mark.parametrize("context", ["fork", "spawn", "forkserver"])
def test_subproc_vec_env_works_under_each_start_method(closing, transport, context):
    from stable_baselines3.common.vec_env import SubprocVecEnv

    make = functools.partial(iv4xrl.launch, "SquareWorld", transport=transport)
    envs = closing(SubprocVecEnv([make, make], start_method=context))
    envs.reset()
    assert envs.step(np.array([0, 3]))[0].tolist() == [[3, 4], [4, 3]]


def test_a_forked_child_can_neither_use_nor_end_its_parents_environment(fixtures, transport, shape):
    script = f"""
import os, sys, iv4xrl, puppets
launch = iv4xrl.{"launch_vec" if shape else "launch"}
env = launch("fixtures.Puppet", classpath={fixtures!r}, transport={transport!r}, **{shape})
env = puppets.Puppet(env)
env.reset()
for closes in (True, False):
    if os.fork() == 0:
        for use in (env.step, env.reset):
            try:
                use()
            except iv4xrl.BridgeError as error:
                print("inherited through fork" in str(error), flush=True)
        if closes:
            env.env.close()
        sys.exit()
    os.wait()
print(env.step())
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert run.stdout.split() == ["True"] * 4 + ["1"], run.stderr


@pytest.mark.parametrize("route", ["shm", "shm, ringing always", "zmq"])
def test_ctrl_c_during_a_step_leaves_the_jvm_and_drops_the_reply(launch, shape, route, monkeypatch):
    monkeypatch.setattr(lane, "STRONGLY_ORDERED", lane.STRONGLY_ORDERED and route == "shm")
    env = Puppet(launch("Puppet", transport=route[:3], config={"nap_millis": 1500}, **shape))
    pid = env.env.server_pid
    assert os.getpgid(pid) != os.getpgid(0), "the terminal's Ctrl-C would reach the JVM"
    env.reset()
    main = threading.main_thread().ident
    threading.Timer(0.1, signal.pthread_kill, (main, signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        env.step(Order.NAP)
    for _ in range(3):
        threading.Timer(0.05, signal.pthread_kill, (main, signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            env.reset()
    with pytest.raises(ResetNeeded, match="interrupted"):
        env.step()
    assert (env.reset(), env.step(), env.env.server_pid) == (0, 1, pid)
