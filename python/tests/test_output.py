"""Where a system's output goes, what a slow start shows, and the options of every command."""

import contextlib
import fcntl
import os
import pty
import re
import struct
import subprocess
import sys
import termios
from pathlib import Path

import pytest
from click.testing import CliRunner

import iv4xrl
from iv4xrl.cli import main
from iv4xrl.jvm import logs

COMMANDS = ["check", "evaluate", "explore", "openenv", "play", "replay", "train"]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("IV4XRL_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "cache"


@pytest.fixture
def run(compiled):
    def invoke(line):
        arguments = [*line.split(), "-c", compiled("faulty")]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return invoke


def test_several_jvms_append_their_output_and_their_logs_to_one_file(compiled, capfd, caplog):
    Path("log").write_text("earlier\n")
    with iv4xrl.launch_vec(
        "faulty.Loud", 2, classpath=compiled("faulty"), isolation="process", output="log"
    ) as envs:
        envs.reset()
        envs.step([0, 0])
    text = Path("log").read_text("utf-8")
    assert [text.count(word) for word in ("earlier", "a new día", "chatter.\n")] == [1, 2, 2]
    assert (*capfd.readouterr(), caplog.text) == ("", "", "")


@pytest.mark.parametrize("output", [os.devnull, "/dev/full"])
def test_an_error_has_the_last_output_though_that_is_not_kept(compiled, capfd, output):
    config = {"exits": True}
    with iv4xrl.launch(
        "faulty.Loud", classpath=compiled("faulty"), config=config, output=output
    ) as env:
        env.reset()
        with pytest.raises(iv4xrl.ServerDiedError, match="last words"):
            env.step(0)
    out, err = capfd.readouterr()
    assert (out, err.count("\n"), "being lost" in err) == ("", *[output == "/dev/full"] * 2)


def test_an_output_that_cannot_be_used_is_refused_at_the_start(tmp_path):
    with pytest.raises(iv4xrl.BridgeError, match=r"cannot write .*Is a directory"):
        iv4xrl.launch("CartPole", output=tmp_path)
    with pytest.raises(ValueError, match=r"output is False.*os\.devnull"):
        iv4xrl.launch("CartPole", output=False)


def test_a_verdict_is_not_buried_and_the_log_is_named_once(run):
    result = run("check faulty.Loud --seconds 3")
    (log,) = re.findall(r"output goes to (\S+)", result.output)
    assert "No problem found" in result.output
    assert "chatter" not in result.output
    assert Path(log).read_text("utf-8").count("chatter.\n") > 100


def test_a_check_that_ends_the_jvm_shows_the_last_output(run):
    assert "last words" in run("check faulty.Loud --config exits=true --log none").output


def test_a_command_can_show_the_output_and_leaves_no_log_if_there_is_none(run, cache):
    assert "chatter" in run("play faulty.Loud --episodes 1 --log -").output
    assert "output goes" not in run("play faulty.Faulty --episodes 1").output
    assert not (cache / "logs").exists()


def test_only_a_log_in_the_cache_is_kept_short(monkeypatch):
    monkeypatch.setattr(logs, "_MOST_BYTES", 1000)
    paths = logs.new_log("check"), Path("mine")
    for log in map(logs.Log, paths):
        for number in range(100):
            log.write(f"{number:99}\n")
    assert paths[0].stat().st_size < 1200
    assert paths[0].read_text().endswith(" 99\n")
    assert paths[1].stat().st_size == 10_000


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_the_launch_options(command):
    text = CliRunner().invoke(main, [command, "--help"]).output
    for option in (
        "--classpath",
        "--jvm-option",
        "--config",
        "--share",
        "--isolation",
        "--log",
        "--num-threads",
        "--on-error",
        "--invariants",
    ):
        assert len(re.findall(rf"^  (-\w, )?{option} ", text, re.M)) == 1


@pytest.mark.parametrize("option", ["--share=a.*", "--log=none", "--isolation=process"])
def test_an_option_for_a_launch_is_refused_with_an_address(server, option):
    result = CliRunner().invoke(main, ["play", server.address, option])
    assert f"{option.partition('=')[0]} cannot change the server" in result.output


def test_errors_can_end_only_their_episodes_but_not_where_they_are_sought(run):
    faulty = "faulty.Faulty --config fault=throws --on-error truncate"
    assert run(f"play {faulty}").output.count("(truncated)") == 3
    for command in ("check", "explore"):
        assert "would hide" in run(f"{command} {faulty}").output


def test_a_trace_brings_each_instance_s_config_and_the_treatment_of_errors(run, compiled):
    keywords = {"config": [{}, {"fault": "throws"}], "on_error": "truncate", "isolation": "process"}
    with iv4xrl.launch_vec("faulty.Faulty", 2, classpath=compiled("faulty"), **keywords) as envs:
        iv4xrl.record(envs, "trace")
        envs.reset()
        assert [envs.step([1, 1])[3].tolist() for _ in range(5)][-1] == [False, True]
    assert "All 5 steps match" in run("replay trace faulty.Faulty --num-threads 1").output


def test_check_finds_that_a_class_must_not_be_shared(run):
    result = run("check faulty.Singleton --allow-static --share faulty.*")
    assert (result.exit_code, "affect each other" in result.output) == (1, True)


@pytest.mark.slow
def test_check_and_explore_give_each_instance_a_jvm_if_asked(run):
    assert run("check faulty.Faulty --config fault=shares --isolation process").exit_code == 0
    result = run("explore faulty.Singleton --isolation process --num-envs 2 --seconds 1")
    assert result.exit_code == 0
    assert re.search(r"covered [1-9]\d* of \d+ branches", result.output)


@pytest.mark.slow
@pytest.mark.parametrize("terminal", [True, False])
def test_a_slow_start_shows_its_stage_on_a_terminal_only(compiled, terminal):
    script = f"""import iv4xrl
config = {{"start_millis": 2500}}
iv4xrl.launch_vec("faulty.Loud", 2, classpath={compiled("faulty")!r}, config=config)"""
    reader, writer = pty.openpty() if terminal else os.pipe()
    if terminal:
        fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    shown = b""
    with subprocess.Popen([sys.executable, "-c", script], stderr=writer) as process:
        os.close(writer)
        with contextlib.suppress(OSError):
            while chunk := os.read(reader, 4096):
                shown += chunk
    os.close(reader)
    assert process.returncode == 0
    assert re.search(rb"Making 2 instances \(\d+ s\)", shown) if terminal else shown == b""
