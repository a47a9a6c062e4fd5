"""A command that is told to stop keeps its work, and two runs never share a folder."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from click.testing import CliRunner

from iv4xrl import files, interrupts
from iv4xrl.cli import main
from iv4xrl.exploring import explore
from iv4xrl.exploring.supervisor import Supervisor
from iv4xrl.training.folder import RESULTS
from servers import eventually

ATM = os.path.join(os.path.dirname(__file__), "..", "..", "examples", "atm", "CashMachineEnv.java")
# Says on stdout when the work has begun, which no command does where there is no terminal.
TELLING = """
import itertools, os, iv4xrl.cli
from iv4xrl.exploring.supervisor import Supervisor
from iv4xrl.proxies.env import Env
from iv4xrl.proxies.vector import VectorEnv
count = itertools.count()
def telling(step):
    def told(self, action):
        if next(count) == 200:
            os.write(1, b"working\\n")
        return step(self, action)
    return told
Env.step, VectorEnv.step = telling(Env.step), telling(VectorEnv.step)
next_event = Supervisor.next_event
def told_event(self):
    event = next_event(self)
    if event.get("steps", 0) >= 800 and next(count) == 0:
        os.write(1, b"working\\n")
    return event
Supervisor.next_event = told_event
iv4xrl.cli.main()
"""


@contextlib.contextmanager
def working(*arguments):
    command = [sys.executable, "-c", TELLING, *map(str, arguments)]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        try:
            assert b"working\n" in process.stdout
            yield process
        finally:
            process.kill()


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def stop(process, number, whom):
    children = psutil.Process(process.pid).children(recursive=True)
    if whom == "job":
        for child in children:
            child.send_signal(number)
    # As `timeout` does.
    process.send_signal(number)
    os.killpg(process.pid, number)
    process.communicate(timeout=150)
    eventually(lambda: not any(map(is_alive, children)), 30)


STOPS = [(signal.SIGTERM, "job"), pytest.param(signal.SIGHUP, "group", marks=pytest.mark.slow)]


@pytest.mark.slow
@pytest.mark.parametrize(("number", "whom"), STOPS)
def test_training_refuses_a_second_run_and_saves_when_it_is_told_to_stop(tmp_path, number, whom):
    from iv4xrl.training.agent import Agent

    line = [
        "train",
        "CartPole",
        "--steps",
        str(10**9),
        "--export",
        "--num-envs=16",
        "--out",
        str(tmp_path),
    ]
    with working(*line) as process:
        assert "in use by another run" in CliRunner().invoke(main, line).output
        stop(process, number, whom)
    # Whether there is a best model yet depends on when the signal came.
    assert set(os.listdir(tmp_path)) | {"best.zip", "replay.npz", "wins.csv"} == set(RESULTS)
    assert Agent.load(tmp_path / "model.zip").model.num_timesteps >= 3200


@pytest.mark.parametrize(("number", "whom"), STOPS)
def test_exploring_refuses_a_second_run_and_reports_when_it_is_told_to_stop(tmp_path, number, whom):
    line = ["explore", "CartPole", "--seconds", "1000", "--num-envs", "4", "--out", str(tmp_path)]
    with working(*line) as process:
        assert "in use by another run" in CliRunner().invoke(main, line).output
        stop(process, number, whom)
    report = json.loads((tmp_path / "findings.json").read_text())
    assert (process.returncode, report["findings"]) == (0, [])
    assert report["steps"] >= 800


@pytest.mark.slow
@pytest.mark.parametrize("which", [0, 1], ids=["the search's", "the system's"])
def test_a_jvm_that_is_told_to_stop_before_python_is_no_finding(tmp_path, which):
    line = ["explore", "CartPole", "--seconds", "1000", "--num-envs", "4", "--out", tmp_path]
    with working(*line) as process:
        psutil.Process(process.pid).children(recursive=True)[which].terminate()
        assert process.wait(100) == 0
    assert json.loads((tmp_path / "findings.json").read_text())["findings"] == []


@pytest.mark.slow
@pytest.mark.parametrize("stage", [1, 2], ids=["shrinking", "confirming"])
def test_findings_are_on_disk_before_they_are_refined_and_outlive_ctrl_c_then(
    tmp_path, monkeypatch, stage
):
    next_event, stages = Supervisor.next_event, []

    def interrupted(supervisor):
        if stages[-1:] == [stage]:
            stages.append(None)
            assert json.loads((tmp_path / "findings.json").read_text())["findings"]
            raise KeyboardInterrupt
        event = next_event(supervisor)
        stages.append(event.get("stage"))
        return event

    monkeypatch.setattr(Supervisor, "next_event", interrupted)
    result = explore(ATM, tmp_path, seconds=60, max_findings=1, shrink_seconds=1, num_envs=4)
    finding = result.findings[0]
    assert (tmp_path / finding.test).is_file()
    assert (bool(finding.trace), finding.flaky) == (stage == 1, False)


@pytest.mark.slow
@pytest.mark.parametrize(("number", "whom"), STOPS)
def test_a_video_has_the_frames_so_far(tmp_path, number, whom):
    from moviepy import VideoFileClip

    with working("play", "CartPole", "--episodes", 10**6, "--video", tmp_path / "a.mp4") as process:
        stop(process, number, whom)
    with VideoFileClip(tmp_path / "a.mp4") as clip:
        assert clip.n_frames >= 150


def test_a_killed_run_leaves_its_folder_free(tmp_path):
    script = "import sys, pathlib, iv4xrl.files\nwith iv4xrl.files.claimed(pathlib.Path()): input()"
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stdin=-1) as process:
        eventually(lambda: os.listdir(tmp_path), 60)
        time.sleep(0.5)
        with pytest.raises(files.InUseError), files.claimed(tmp_path):
            pass
        process.kill()
    assert explore(
        "CartPole", tmp_path, seconds=0.1, policy="random", coverage=[], num_envs=1
    ).steps
    assert set(os.listdir(tmp_path)) == {"findings.json", "index.html"}


def test_a_request_to_stop_waits_for_the_end_of_saving():
    saved = []

    def save():
        with interrupts.terminating_as_ctrl_c(), interrupts.deferred():
            signal.raise_signal(signal.SIGTERM)
            saved.append(True)

    with pytest.raises(KeyboardInterrupt):
        save()
    assert saved


def test_a_hang_up_stays_ignored_under_nohup():
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        with interrupts.terminating_as_ctrl_c():
            assert signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    finally:
        signal.signal(signal.SIGHUP, before)
