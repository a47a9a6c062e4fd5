"""Large observations cross the lane uncopied, and still behave as fresh arrays."""

import copy
import gc
import os
import random
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
from gymnasium.vector import AutoresetMode

from equality import assert_same

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has banks")

HOLDS = [
    lambda picture: picture,
    lambda picture: picture[..., 5:7, :, 0],
    lambda picture: picture.reshape(-1).view(np.int8),
    lambda picture: np.asarray(memoryview(picture)),
    lambda picture: np.ma.masked_array(picture),
    np.from_dlpack,
]


def lanes_mapped():
    return Path("/proc/self/maps").read_text().count("/iv4xrl-")


def test_pictures_are_not_copied_while_the_caller_lets_go_of_them(connect):
    env = connect("Painter", max_episode_steps=-1)
    env.reset(seed=0)
    for _ in range(30):
        observation, _, ended, _, _ = env.step(0)
        assert not observation["picture"].flags.owndata
        assert (observation["picture"] == observation["shade"]).all()
        if ended:
            env.reset()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("size", [None, 3], ids=["single", "vector"])
def test_a_picture_never_changes_however_it_is_held(connect, seed, size):
    env = connect("Painter", **({"num_envs": size} if size else {}))
    chance, held = random.Random(seed), []
    env.reset(seed=seed)
    for _ in range(300):
        observation, _, ended, _, _ = env.step([0] * size if size else 0)
        assert (observation["shade"] == observation["picture"].T).all()
        view = chance.choice(HOLDS)(observation.pop("picture"))
        held.append((view, np.array(view)))
        held = [each for each in held if chance.random() < 0.7]
        del view
        assert all(np.array_equal(*each) for each in held)
        if not size and ended:
            env.reset()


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


def test_an_interrupt_while_a_bank_is_added_mixes_up_no_pictures(connect, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    env = connect("Painter")
    env.reset(seed=1)
    with monkeypatch.context() as patch:
        patch.setattr(os, "posix_fallocate", interrupt)
        with pytest.raises(KeyboardInterrupt):
            env.step(0)
    held = []
    for _ in range(5):
        env.reset()
        held.append(env.step(0)[0])
    assert all((each["picture"] == each["shade"]).all() for each in held)


def test_a_picture_outlives_its_environment_and_holds_no_descriptor(launch):
    launch("Painter").close()
    gc.collect()
    descriptors, mapped = psutil.Process().num_fds(), lanes_mapped()
    env = launch("Painter")
    env.reset(seed=1)
    env.step(0)
    kept = env.step(0)[0]
    env.close()
    assert (kept["picture"] == kept["shade"]).all()
    assert lanes_mapped() == mapped + 1
    assert psutil.Process().num_fds() <= descriptors + 1  # ZeroMQ closes in the background.
    del kept
    assert lanes_mapped() == mapped


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_and_its_parent_each_have_their_own_picture(connect):
    env = connect("Painter")
    env.reset(seed=1)
    dropped, kept = env.step(0)[0], env.step(0)[0]
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        os.read(reading, 1)
        kept["picture"][...] = 255
        os._exit(0 if (dropped["picture"] == dropped["shade"]).all() else 1)
    dropped["picture"][...] = 254
    del dropped
    env.reset()
    later = env.step(0)[0]
    env.close()
    os.write(writing, b".")
    assert os.waitpid(child, 0)[1] == 0
    os.close(reading), os.close(writing)
    assert all((each["picture"] == each["shade"]).all() for each in (kept, later))
