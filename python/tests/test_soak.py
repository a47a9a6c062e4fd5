"""Long runs. CI runs the short form; SOAK=1 runs the figures that the docs give."""

import collections
import contextlib
import glob
import os
import random
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import psutil
import pytest

import iv4xrl
from servers import is_gone

pytestmark = pytest.mark.slow
FULL = bool(os.environ.get("SOAK"))


@contextlib.contextmanager
def every_core_loaded():
    hog = [
        sys.executable,
        "-c",
        "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass",
    ]
    hogs = [subprocess.Popen(hog) for _ in os.sched_getaffinity(0)]
    try:
        yield
    finally:
        for each in hogs:
            each.kill()
            each.wait()


def footprint(env):
    me, jvm = psutil.Process(), psutil.Process(env.server_pid)
    return {
        "Python MB": me.memory_info().rss / 1e6,
        "Java heap MB": np.ravel(env.call("heap"))[0] / 1e6,
        "Java MB": jvm.memory_info().rss / 1e6,
        "threads": me.num_threads() + jvm.num_threads(),
        "descriptors": me.num_fds() + jvm.num_fds(),
    }


def assert_flat(before, after, threads=3):
    print(f"\nbefore: {before}\nafter:  {after}")
    slack = {
        "Python MB": 5,
        "Java heap MB": 10,
        "Java MB": 40,
        "threads": threads,
        "descriptors": 2,
    }
    assert all(after[key] <= before[key] + slack[key] for key in slack)


def test_the_lane_tears_no_read_and_loses_no_wake_up_under_load(launch):
    steps, chance = 100_000_000 if FULL else 500_000, random.Random(0)
    env = launch("Checksum", config={"pause_every": 5000}, transport="shm", timeout=30)
    env.reset(seed=0)
    step, count, before, started = env.step, 0, None, time.monotonic()
    with every_core_loaded():
        while count < steps:
            for _ in range(chance.randrange(10_000)):
                count += 1
                action = count * 7919 & 0xFFFF
                observation, reward, _, _, _ = step(action)
                expected = count << 16 | action
                if reward != expected or observation.tolist() != [expected] * 24:
                    pytest.fail(f"step {count} gave {reward} and {observation}")
            # Around the lengths at which the server gives up spinning, and well past them.
            until = time.perf_counter() + chance.choice([60e-6, 100e-6, 4e-3]) * chance.random()
            while time.perf_counter() < until:
                pass
            if before is None and count > steps / 2.5:
                before = footprint(env)
    print(f"\n{count} steps in {time.monotonic() - started:.0f} s")
    assert_flat(before, footprint(env))


def test_held_pictures_stay_whole_under_load_and_interrupts(launch):
    rounds, chance, held = 2000 if FULL else 100, random.Random(0), collections.deque(maxlen=2)
    envs = launch("Painter", num_envs=2, timeout=30)
    main, steps = threading.main_thread().ident, 0
    with every_core_loaded():
        for _ in range(rounds):
            striker = threading.Timer(
                chance.random() * 0.05, signal.pthread_kill, (main, signal.SIGINT)
            )
            with contextlib.suppress(KeyboardInterrupt):
                striker.start()
                envs.reset()
                while striker.is_alive():
                    held.append(envs.step([0, 1])[0])
                    steps += 1
                    assert all((each["shade"] == each["picture"].T).all() for each in held)
                time.sleep(10)
            striker.join()
    print(f"\n{steps} steps")
    assert steps > rounds


@pytest.mark.parametrize(("route", "size"), [("zmq", 1), ("zmq", 64), ("shm", 64)])
def test_memory_threads_and_descriptors_stay_flat(launch, route, size):
    steps = 10_000_000 if FULL and size > 1 else 1_000_000 if FULL else 20_000 * min(size, 16)
    keywords = {"config": {"pause_every": 10**9}, "transport": route, "max_episode_steps": 10**9}
    env = launch("Checksum", **keywords, **({"num_envs": size} if size > 1 else {}))
    env.reset()
    action = np.zeros(size, int) if size > 1 else 0
    marks = []
    for _ in range(2):
        for _ in range(steps // size // 2):
            env.step(action)
        marks.append(footprint(env))
    # A batch may have a worker for each instance at the moment of looking.
    assert_flat(*marks, threads=3 + size)


def test_kills_stops_and_interrupts_at_random_moments_do_no_harm(launch):
    faults, chance = 1000 if FULL else 32, random.Random(0)
    seen, pids = collections.Counter(), set()
    main = threading.main_thread().ident
    for route, size in [("shm", None), ("zmq", None), ("shm", 4), ("zmq", 4)]:
        shape = {"num_envs": size} if size else {}
        env = launch("Checksum", config={"pause_every": 20}, transport=route, timeout=5, **shape)
        for _ in range(faults // 4):
            fault = chance.choices(["kill", "interrupt", "pause", "stop"], [30, 50, 17, 3])[0]
            over = threading.Event()
            delay = chance.random() * chance.choice([0.01, 0.3])
            striker = threading.Timer(delay, strike, (fault, main, pids, over))
            try:
                striker.start()
                play_until(env, over, size)
                if fault == "interrupt":
                    time.sleep(10)
                outcome = "nothing"
            except (KeyboardInterrupt, iv4xrl.ServerDiedError, iv4xrl.BridgeTimeoutError) as error:
                outcome = type(error).__name__
            striker.join()
            seen[fault, outcome] += 1
        env.close()
    print("\n", dict(seen))
    assert {outcome for fault, outcome in seen if fault == "interrupt"} == {"KeyboardInterrupt"}
    assert {outcome for fault, outcome in seen if fault == "pause"} <= {"nothing"}
    assert seen["kill", "ServerDiedError"] > 0
    assert not jvms()
    assert all(is_gone(pid) and not glob.glob(f"/dev/shm/iv4xrl-{pid}-*") for pid in pids)


def jvms():
    found = []
    for child in psutil.Process().children():
        with contextlib.suppress(psutil.NoSuchProcess):
            if "fixtures.Checksum" in child.cmdline():
                found.append(child)
    return found


def strike(fault, main, pids, over):
    """Also hits a JVM that is still starting, as the next reset after a kill starts one."""
    if fault == "interrupt":
        signal.pthread_kill(main, signal.SIGINT)
    else:
        for jvm in jvms():
            pids.add(jvm.pid)
            with contextlib.suppress(psutil.NoSuchProcess):
                jvm.kill() if fault == "kill" else jvm.suspend()
                if fault == "pause":
                    time.sleep(0.05)
                    jvm.resume()
        time.sleep(0.05)
    over.set()


def play_until(env, over, size):
    """Episodes of 50 checked steps, and one more after the fault."""
    last = False
    while not last:
        last = over.is_set()
        assert not env.reset()[0].any()
        for count in range(1, 51):
            observation = env.step(np.full(size, count) if size else count)[0]
            assert (observation == count << 16 | count).all()
