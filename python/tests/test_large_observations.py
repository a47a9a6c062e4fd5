"""Large values cross the lane whole, and need no more shared memory than it began with."""

import copy
import random
import subprocess
import sys

import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

from equality import assert_same
from iv4xrl.transports import lane

PIECE = 128 * 1024


@pytest.mark.parametrize("size", [None, 3], ids=["single", "vector"])
def test_a_picture_that_is_kept_never_changes(connect, size):
    env = connect("Painter", **({"num_envs": size} if size else {}))
    kept = [env.reset(seed=0)[0]]
    for _ in range(50):
        observation, _, ended, _, _ = env.step([0] * size if size else 0)
        kept.append(observation)
        if not size and ended:
            env.reset()
    env.close()
    assert all((each["shade"] == each["picture"].T).all() for each in kept)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_lane_equals_zeromq_though_the_caller_writes_in_its_pictures(connect, mode):
    def play(transport):
        envs = connect("Painter", num_envs=4, autoreset_mode=mode, transport=transport)
        chance, log = np.random.default_rng(0), [envs.reset(seed=0)]
        for _ in range(60):
            if chance.random() < 0.2:
                envs.send([1] * 4)
                step = envs.recv()[:5]
            else:
                step = envs.step([0] * 4)
            log.append(copy.deepcopy(step))
            step[0]["picture"][...] = 255
            if chance.random() < 0.3:
                envs.call("wipe")
            mask = step[2] | (chance.random(4) < 0.1)
            if mask.any():
                log.append(envs.reset(options={"reset_mask": mask}))
        return log

    assert_same(play("shm"), play("zmq"))


def test_a_replayed_snapshot_ignores_what_the_caller_wrote(connect):
    env = connect("Painter")
    env.reset(seed=1)
    env.step(0)[0]["picture"][...] = 255
    env.call("wipe")
    saved = env.snapshot()
    future = env.step(1)
    env.restore(saved)
    assert_same(env.step(1), future)


def test_without_copying_a_picture_is_a_read_only_view_of_the_same_values(connect, transport):
    viewing, copying = (
        connect("Painter", num_envs=2, transport=transport, copy=each) for each in (False, True)
    )
    viewing.reset(seed=0), copying.reset(seed=0)
    views = []
    for _ in range(5):
        views.append(viewing.step([0, 1])[0]["picture"])
        np.testing.assert_array_equal(views[-1], copying.step([0, 1])[0]["picture"])
    assert np.shares_memory(views[0], views[-1])
    assert not views[0].flags.writeable


@pytest.mark.parametrize("spinning", [True, False], ids=["spinning", "ringing"])
def test_tails_of_any_length_cross_in_both_directions(connect, monkeypatch, spinning):
    monkeypatch.setattr(lane, "STRONGLY_ORDERED", spinning and lane.STRONGLY_ORDERED)
    env, chance = connect("Painter", transport="shm"), random.Random(0)
    for edge in (PIECE, 2 * PIECE, 9 * PIECE):
        for length in range(edge - 40, edge + 2):
            text = chance.randbytes(length).hex()[:length]
            assert env.call("echo", text) == text


@pytest.mark.parametrize("piece", range(1, 7))
def test_an_interrupt_between_pieces_spoils_no_later_tail(connect, monkeypatch, piece):
    env, exchange, calls = connect("Painter", transport="shm"), lane.Lane._exchange_piece, []

    def interrupted(*arguments):
        calls.append(exchange(*arguments))
        if len(calls) == piece:
            raise KeyboardInterrupt

    monkeypatch.setattr(lane.Lane, "_exchange_piece", interrupted)
    with pytest.raises(KeyboardInterrupt):
        env.call("echo", "a" * 3 * PIECE)
    env.reset()
    assert env.call("echo", "b" * 3 * PIECE) == "b" * 3 * PIECE


RENDER = """
import numpy as np, iv4xrl
frames = []
for transport in ("shm", "zmq"):
    with iv4xrl.launch_vec("CartPole", 100, render_mode="rgb_array", transport=transport) as envs:
        envs.reset(seed=0)
        frames.append(np.stack(envs.render()))
print(frames[0].nbytes > 64 << 20, np.array_equal(*frames))
"""


def test_frames_that_outweigh_all_shared_memory_arrive_as_over_zeromq():
    small = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs -o size=64m x /dev/shm && "$@"', "-"]
    if sys.platform != "linux" or subprocess.run([*small, "true"], capture_output=True).returncode:
        pytest.skip("this user cannot mount a file system")
    run = subprocess.run([*small, sys.executable, "-c", RENDER], capture_output=True, text=True)
    assert run.stdout == "True True\n", run.stderr
