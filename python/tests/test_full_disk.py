"""Every file is replaced whole or not at all, and a trace has no gap."""

import contextlib
import os
import stat
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from click.testing import CliRunner

import iv4xrl
from disks import room_for, tree
from iv4xrl import files
from iv4xrl.cli import main
from iv4xrl.cli.keygen import command as keygen
from iv4xrl.coverage import write_report
from iv4xrl.playing.video import Video
from iv4xrl.traces import Trace, replay
from iv4xrl.transports.keys import Keys
from servers import is_gone


@contextlib.contextmanager
def failing_without_a_change(folder, size):
    before = tree(folder)
    with pytest.raises(iv4xrl.BridgeError, match=r"(cannot|could not) write"), room_for(size):
        yield
    assert tree(folder) == before


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_a_replaced_file_keeps_its_link_and_its_permissions(tmp_path):
    (real := tmp_path / "real").write_text("old")
    real.chmod(0o640)
    (link := tmp_path / "link").symlink_to(real)
    with failing_without_a_change(tmp_path, 2):
        files.replace(link, b"new")
    files.replace(link, b"new")
    assert link.is_symlink()
    assert (real.read_text(), stat.S_IMODE(real.stat().st_mode)) == ("new", 0o640)


def test_a_pipe_is_written_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor(1) as pool:
        read = pool.submit(pipe.read_bytes)
        files.replace(pipe, b"new")
    assert (read.result(), pipe.is_fifo()) == (b"new", True)


def test_a_new_project_is_whole_or_absent(tmp_path):
    with room_for(100_000):
        assert "cannot write" in run("new", tmp_path / "shop").output
    assert tree(tmp_path) == {}
    assert run("new", tmp_path / "shop").exit_code == 0


def test_a_client_that_cannot_be_admitted_leaves_the_keys_as_they_were(tmp_path):
    assert run("keygen", tmp_path).exit_code == 0
    before = tree(tmp_path)
    with room_for((tmp_path / "server.key").stat().st_size + 20):
        assert "cannot write" in run("keygen", tmp_path, "--client", "second").output
    assert tree(tmp_path) == before


def test_clients_that_are_added_at_one_time_are_all_admitted(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: keygen.callback(tmp_path, f"c{number}"), range(16)))
    clients = {Keys(file).one("public-key") for file in tmp_path.glob("c*.key")}
    assert set(Keys(tmp_path / "server.key").all("client-key")) == clients
    assert len(clients) == len(tree(tmp_path)) - 1 == 16


@pytest.mark.parametrize("name", ["film.mp4", "film.gif"])
def test_an_earlier_video_stays(tmp_path, name):
    (tmp_path / name).write_text("earlier")
    frames = np.random.default_rng(0).integers(256, size=(20, 64, 64, 3), dtype=np.uint8)
    film = contextlib.closing(Video(tmp_path / name, 10))
    with failing_without_a_change(tmp_path, 3000), film as video:
        for frame in frames:
            video.add(frame)


def test_an_earlier_coverage_report_stays(tmp_path, launch):
    env = launch("Puppet", coverage="fixtures.*")
    (tmp_path / "jacoco.exec").write_text("earlier")
    with failing_without_a_change(tmp_path, 3000):
        write_report(env, tmp_path)


def test_an_earlier_trace_stays_if_the_new_one_cannot_begin(tmp_path, connect):
    env = connect("GridWorld")
    (tmp_path / "trace").write_text("earlier")
    with failing_without_a_change(tmp_path, 20):
        iv4xrl.record(env, tmp_path / "trace")


@pytest.mark.parametrize("room", [0, 5, 20])
def test_a_recording_that_goes_on_after_a_full_disk_has_every_step(tmp_path, connect, room):
    env, path = connect("CartPole"), tmp_path / "trace"
    with iv4xrl.record(env, path):
        env.reset(seed=0)
        env.step(0)
        with room_for(path.stat().st_size + room):
            for action in (1, 0):
                with pytest.raises(OSError, match=r"cannot write .*trace"):
                    env.step(action)
        assert [event.kind for event in Trace(path)] == ["reset", "step"]
        env.step(1)
    verdict = replay(Trace(path), connect("CartPole"))
    assert (verdict.steps, verdict.difference) == (4, None)


def test_close_ends_the_jvm_though_the_trace_cannot_be_ended(tmp_path, launch, shape):
    env = launch("Puppet", **shape)
    iv4xrl.record(env, tmp_path / "trace")
    pid = env.server_pid
    with pytest.raises(OSError, match="cannot write"), room_for(1):
        env.close()
    assert is_gone(pid)


@pytest.mark.slow
def test_an_earlier_model_export_and_curve_stay(tmp_path, connect):
    from iv4xrl.policies.export import export
    from iv4xrl.training import ppo
    from iv4xrl.training.folder import Table
    from iv4xrl.training.progress import draw_curve

    agent = ppo.new_agent(connect("CartPole", num_envs=16))
    tables = [Table(tmp_path / name, 0) for name in ("episodes.csv", "evaluations.csv")]
    for name, write in {
        "model.zip": agent.save,
        "model.onnx": lambda path: export(agent, path),
        "curve.png": lambda path: draw_curve(path, "title", *tables),
    }.items():
        write(tmp_path / name)
        with failing_without_a_change(tmp_path, 100):
            write(tmp_path / name)
