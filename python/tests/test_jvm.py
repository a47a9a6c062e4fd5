"""The life and death of a launched JVM, on both transports, single and vector."""

import gc
import glob
import logging
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from gymnasium.error import ResetNeeded

import iv4xrl
from puppets import Order, Puppet
from servers import eventually, is_gone


@pytest.fixture
def puppet(launch, transport, shape):
    def start(**keywords):
        env = Puppet(launch("Puppet", transport=transport, **shape, **keywords))
        env.reset()
        return env

    return start


def assert_restarts(env, old_pid):
    assert is_gone(old_pid)
    with pytest.raises(ResetNeeded, match="lost the server"):
        env.step()
    assert (env.reset(), env.step()) == (0, 1)
    assert env.env.server_pid != old_pid


def test_every_kind_of_death_is_named_and_the_next_reset_works(puppet):
    env = puppet(jvm_options=["-Xmx48m"])
    for order, message, status in [
        (Order.EXIT, "exited with status 7.*\n.*last words", 7),
        (Order.EAT_MEMORY, "ran out of memory", 3),
        (Order.HANG, "killed by signal 9", -9),
    ]:
        pid = env.env.server_pid
        if order is Order.HANG:
            threading.Timer(0.2, os.kill, (pid, signal.SIGKILL)).start()
        with pytest.raises(iv4xrl.ServerDiedError, match=message) as caught:
            env.step(order)
        assert caught.value.exit_status == status
        assert_restarts(env, pid)


def test_a_stuck_step_times_out_with_javas_stack(puppet):
    env = puppet(timeout=3)
    pid, started = env.env.server_pid, time.monotonic()
    with pytest.raises(iv4xrl.BridgeTimeoutError, match=r"Puppet\.hangForever"):
        env.step(Order.HANG)
    assert time.monotonic() - started >= 3
    assert_restarts(env, pid)


def test_a_stopped_jvm_times_out(puppet):
    env = puppet(timeout=3)
    pid = env.env.server_pid
    os.kill(pid, signal.SIGSTOP)
    eventually(lambda: psutil.Process(pid).status() == psutil.STATUS_STOPPED)
    with pytest.raises(iv4xrl.BridgeTimeoutError, match="does not respond"):
        env.step()
    assert_restarts(env, pid)


def test_a_constructor_that_throws_fails_with_its_trace(puppet):
    before = psutil.Process().children()
    with pytest.raises(
        iv4xrl.JavaError, match=r"the puppet is broken\s+at fixtures\.Puppet\.<init>"
    ):
        puppet(config={"broken": True})
    assert psutil.Process().children() == before


@pytest.mark.parametrize("seconds", [1, pytest.param(20, marks=pytest.mark.slow)])
def test_a_slow_start_succeeds(fixtures, closing, seconds):
    def start(transport, shape):
        launch = iv4xrl.launch_vec if shape else iv4xrl.launch
        config = {"start_millis": seconds * 1000}
        env = launch(
            "fixtures.Puppet", classpath=fixtures, config=config, transport=transport, **shape
        )
        return Puppet(closing(env)).reset()

    with ThreadPoolExecutor(4) as pool:
        counts = pool.map(start, ["shm", "zmq"] * 2, [{}, {}, {"num_envs": 1}, {"num_envs": 1}])
    assert list(counts) == [0] * 4


def test_killing_python_ends_its_stuck_jvm_and_leaves_no_file(fixtures, transport, shape):
    script = f"""
import iv4xrl, puppets
launch = iv4xrl.{"launch_vec" if shape else "launch"}
env = launch("fixtures.Puppet", classpath={fixtures!r}, transport={transport!r}, **{shape})
env = puppets.Puppet(env)
env.reset()
print(env.env.server_pid, flush=True)
env.step(puppets.Order.HANG)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as python:
        pid = int(python.stdout.readline())
        time.sleep(0.1)
        python.kill()
        eventually(lambda: is_gone(pid), 5)
    assert not glob.glob(f"/dev/shm/iv4xrl-{pid}-*") + glob.glob(f"/tmp/hsperfdata_*/{pid}")


def test_twenty_launches_at_once_do_not_collide(closing):
    with ThreadPoolExecutor(20) as pool:
        envs = list(pool.map(lambda _: closing(iv4xrl.launch("SquareWorld")), range(20)))
    assert len({env.server_pid for env in envs}) == 20
    assert all(env.reset()[0].tolist() == [3, 3] for env in envs)


def test_a_flood_of_output_reaches_the_user(puppet, monkeypatch):
    class Counter:
        count = 0

        def write(self, text):
            self.count += len(text)

        def flush(self):
            pass

    out, err = Counter(), Counter()
    monkeypatch.setattr(sys, "stdout", out)
    monkeypatch.setattr(sys, "stderr", err)
    env = puppet()
    assert (env.step(Order.PRINT), env.step()) == (1, 2)
    eventually(lambda: (out.count, err.count) == (50_000_000, 50_000_000))


def test_javas_log_records_become_pythons(launch, caplog):
    env = Puppet(launch("Puppet"))
    env.reset()
    env.step(Order.LOG)
    expected = ("iv4xrl.java.com.acme.shop", logging.WARNING, "two\nlines é")
    eventually(lambda: expected in caplog.record_tuples)


def test_close_runs_javas_close_and_can_be_repeated(puppet, capfd):
    env = puppet(config={"close_marker": "politely"})
    env.env.close()
    env.env.close()
    assert is_gone(env.env.server_pid)
    assert capfd.readouterr() == ("closed politely\n" * (3 if env.vector else 1), "")


def test_close_after_an_unnoticed_crash_is_quiet(puppet):
    env = puppet().env
    os.kill(env.server_pid, signal.SIGKILL)
    env.close()
    assert is_gone(env.server_pid)


def test_an_environment_that_is_never_closed_ends_with_its_last_reference_or_with_python():
    script = """
import iv4xrl, psutil
dropped = iv4xrl.launch("CartPole").server_pid
assert not psutil.pid_exists(dropped)
kept = iv4xrl.launch_vec("CartPole", 2)
print(kept.server_pid)
"""
    run = subprocess.run([sys.executable, "-Werror", "-c", script], capture_output=True, timeout=60)
    assert (run.returncode, run.stderr) == (0, b"")
    assert is_gone(int(run.stdout))


@pytest.mark.parametrize("cycles", [3, pytest.param(50, marks=pytest.mark.slow)])
def test_opening_and_closing_leaks_nothing(puppet, cycles, request):
    gc.disable()
    request.addfinalizer(gc.enable)

    def resources():
        me = psutil.Process()
        lanes = [each for each in me.memory_maps(grouped=False) if "/iv4xrl-" in each.path]
        return threading.active_count(), me.num_fds(), len(me.children()), len(lanes)

    puppet().env.close()
    time.sleep(0.2)
    before = resources()
    for _ in range(cycles):
        puppet().env.close()
    eventually(lambda: all(now <= then for now, then in zip(resources(), before, strict=True)))


def test_a_debugger_can_attach_and_lifts_the_timeout(launch):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    greetings = []

    def attach():
        with socket.socket() as debugger:
            debugger.settimeout(10)
            eventually(lambda: debugger.connect_ex(("127.0.0.1", port)) == 0, 30)
            debugger.sendall(b"JDWP-Handshake")
            greetings.append(debugger.recv(14))
            time.sleep(0.5)

    threading.Thread(target=attach).start()
    assert Puppet(launch("Puppet", debug=port, timeout=0.1)).reset() == 0
    assert greetings == [b"JDWP-Handshake"]


class TestFindingJava:
    def test_no_java(self, monkeypatch, tmp_path):
        monkeypatch.delenv("JAVA_HOME", raising=False)
        monkeypatch.setenv("PATH", str(tmp_path))
        with pytest.raises(iv4xrl.BridgeError, match=r"no `java` on PATH.*Install Java 17"):
            iv4xrl.launch("CartPole")

    def test_a_wrong_java_home(self, monkeypatch, tmp_path):
        monkeypatch.setenv("JAVA_HOME", str(tmp_path))
        with pytest.raises(
            iv4xrl.BridgeError, match=f"JAVA_HOME is '{tmp_path}', which has no bin"
        ):
            iv4xrl.launch("CartPole")

    def test_too_old_a_java(self, monkeypatch, tmp_path):
        old = tmp_path / "bin" / "java"
        old.parent.mkdir()
        old.write_text("#!/bin/sh\necho 'openjdk version \"1.8.0_402\"' >&2; exit 1\n")
        old.chmod(0o755)
        monkeypatch.setenv("JAVA_HOME", str(tmp_path))
        with pytest.raises(iv4xrl.BridgeError, match=r"is Java 1\.8\.0_402, which is too old.*17"):
            iv4xrl.launch("CartPole")

    def test_a_missing_class_or_jar(self, fixtures):
        with pytest.raises(
            iv4xrl.BridgeError, match=f"acme.Shop is not on the class path.*{fixtures}"
        ):
            iv4xrl.launch("com.acme.Shop", classpath=[fixtures])
        with pytest.raises(iv4xrl.BridgeError, match=r"shop\.jar"):
            iv4xrl.launch("com.acme.Shop", classpath=["shop.jar"])
        with pytest.raises(iv4xrl.BridgeError, match="not a concrete subclass of RLEnvironment"):
            iv4xrl.launch("java.lang.String")

    def test_a_missing_class_is_one_plain_error(self, capfd):
        with pytest.raises(iv4xrl.BridgeError, match=r"^the class Gone is not on") as caught:
            iv4xrl.launch("Gone")
        assert type(caught.value) is iv4xrl.BridgeError
        assert capfd.readouterr() == ("", "")

    def test_a_runtime_without_awt_runs_an_environment_that_draws_nothing(self, launch):
        env = Puppet(launch("Puppet", jvm_options=["--limit-modules=java.base,java.logging"]))
        assert (env.reset(), env.step()) == (0, 1)

    @pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
    def test_spaces_and_accents_in_paths(self, fixtures, tmp_path, monkeypatch, closing, locale):
        folder = shutil.copytree(fixtures, tmp_path / "mes décors ünd mehr")
        monkeypatch.setenv("LC_ALL", locale)
        assert Puppet(closing(iv4xrl.launch("fixtures.Puppet", classpath=[folder]))).reset() == 0

    @pytest.mark.parametrize(
        "java", sorted({*map(os.path.realpath, glob.glob("/usr/lib/jvm/*/bin/java"))})
    )
    def test_each_installed_java_runs_without_a_warning(self, java, monkeypatch, capfd, transport):
        monkeypatch.setenv("JAVA_HOME", os.path.dirname(os.path.dirname(java)))
        try:
            env = iv4xrl.launch_vec("GridWorld", 2, render_mode="rgb_array", transport=transport)
        except iv4xrl.BridgeError as error:
            if "too old" not in str(error):
                raise
            pytest.skip(str(error))
        env.reset(seed=42)
        assert env.step([3, 3])[0]["agent"][0].tolist() == [0, 2]
        assert env.render()[0].shape == (512, 512, 3)
        env.close()
        assert capfd.readouterr() == ("", "")
