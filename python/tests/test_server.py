"""A server started by hand, and its clients."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from gymnasium.error import ResetNeeded

import iv4xrl
from iv4xrl.transports import lane
from iv4xrl.wire import messages
from puppets import Order, Puppet
from servers import HandStarted, eventually
from wire_client import WireClient


@pytest.fixture
def puppets(fixtures, closing):
    return lambda *arguments, **keywords: closing(
        HandStarted(*arguments, "fixtures.Puppet", classpath=[fixtures], **keywords)
    )


def open_puppet(server, shape, **keywords):
    connect = iv4xrl.connect_vec if shape else iv4xrl.connect
    return Puppet(connect(server.address, **shape, **keywords))


def test_the_first_environment_is_the_default_and_class_names_work(server, connect, closing):
    assert closing(iv4xrl.connect(server.address)).name == "SquareWorld"
    assert connect("fixtures.Puppet").name == "Puppet"


@pytest.mark.parametrize("name", ["fixtures.Legacy", "java.lang.Thread", ""])
def test_a_client_can_make_only_what_is_served(connect, name):
    with pytest.raises(iv4xrl.BridgeError, match=r"does not serve.*it serves SquareWorld, "):
        connect(name)


def test_a_slow_client_holds_up_no_other(connect, transport):
    slow = Puppet(connect("Puppet", transport=transport, config={"nap_millis": 3000}))
    quick = Puppet(connect("Puppet", transport=transport))
    slow.reset()
    quick.reset()
    napping = threading.Thread(target=slow.step, args=(Order.NAP,))
    napping.start()
    time.sleep(0.1)
    assert [quick.step() for _ in range(20)][-1] == 20
    assert napping.is_alive()
    napping.join()


def test_two_hundred_clients_at_once_keep_their_own_episodes(connect):
    everyone = threading.Barrier(200, timeout=120)

    def play(index):
        env = Puppet(connect("Puppet", transport=("shm", "zmq")[index % 2]))
        env.reset()
        everyone.wait()
        return [env.step() for _ in range(index % 7 + 1)][-1]

    with ThreadPoolExecutor(200) as pool:
        assert list(pool.map(play, range(200))) == [index % 7 + 1 for index in range(200)]


def test_clients_do_not_share_static_fields(fixtures, closing):
    server = closing(HandStarted("fixtures.Legacy", classpath=[fixtures]))
    first, second = (closing(iv4xrl.connect(server.address)) for _ in range(2))
    first.reset()
    second.reset()
    assert (first.step(5)[0], second.step(1)[0]) == (5, 1)


def test_a_vanished_clients_instances_are_closed(puppets, transport, shape):
    server = puppets()
    script = f"""
import os, iv4xrl
keywords = dict(config={{"close_marker": "at last"}}, transport={transport!r})
env = iv4xrl.{"connect_vec" if shape else "connect"}({server.address!r}, **keywords, **{shape})
env.reset()
os.kill(os.getpid(), 9)
"""
    subprocess.run([sys.executable, "-c", script], timeout=60)
    eventually(lambda: server.output.count("closed at last") == (3 if shape else 1))


def test_a_client_that_thinks_keeps_its_session(puppets, closing):
    server = puppets("--heartbeat=1")
    envs = [open_puppet(server, {}, transport=transport) for transport in ("shm", "zmq")]
    for env in envs:
        closing(env.env).reset()
    time.sleep(3)
    assert [env.step() for env in envs] == [1, 1]


def test_a_restarted_server_is_an_error_and_never_a_new_episode(puppets, transport, shape, closing):
    first = puppets()
    env = open_puppet(first, shape, transport=transport)
    closing(env.env).reset()
    first.process.kill()
    first.process.wait()
    puppets(address=first.address)
    time.sleep(0.2)
    with pytest.raises(iv4xrl.ServerDiedError, match=first.address):
        env.step()
    with pytest.raises(ResetNeeded):
        env.step()
    assert (env.reset(), env.step()) == (0, 1)


def test_stopping_the_server_closes_its_environments(puppets, closing):
    server = puppets()
    closing(open_puppet(server, {}, config={"close_marker": "on exit"}).env)
    os.kill(server.pid, signal.SIGTERM)
    server.process.wait(30)
    assert "closed on exit" in server.output


def test_sessions_that_come_and_go_leave_nothing_in_the_server(puppets, transport):
    server = puppets()
    process = psutil.Process(server.pid)

    def cycle():
        with iv4xrl.connect(server.address, transport=transport) as env:
            env.reset()

    cycle()
    before = process.num_fds(), process.num_threads()
    for _ in range(50):
        cycle()
    # The JIT starts and stops a thread or two of its own.
    eventually(
        lambda: process.num_fds() <= before[0] + 2 and process.num_threads() <= before[1] + 3
    )


def test_a_lane_that_cannot_be_made_falls_back_or_says_why(connect, monkeypatch):
    def elsewhere(path, token, size):
        raise FileNotFoundError("on another host")

    monkeypatch.setattr(lane, "_map_own", elsewhere)
    env = connect("SquareWorld")
    assert (env.transport, env.reset()[0].tolist()) == ("zmq", [3, 3])
    with pytest.raises(iv4xrl.BridgeError, match="not possible here: on another host"):
        connect("SquareWorld", transport="shm")


def test_a_version_mismatch_names_both_versions(server, closing, monkeypatch):
    _, error = closing(WireClient(server.address)).ask(messages.OPEN, version=9)
    assert "client speaks protocol version 9 and the server version 2" in error["message"]
    monkeypatch.setattr(messages, "PROTOCOL_VERSION", 1)
    with pytest.raises(iv4xrl.BridgeError, match="protocol version 1 and the server version 2"):
        iv4xrl.connect(server.address)


def test_no_server_and_a_bad_address_are_named(puppets):
    server = puppets()
    server.process.kill()
    server.process.wait()
    with pytest.raises(iv4xrl.BridgeError, match=f"no server answers at {server.address}"):
        iv4xrl.connect(server.address)
    with pytest.raises(iv4xrl.BridgeError, match="is not an address like"):
        iv4xrl.connect("localhost")


def test_a_shared_jvm_holds_many_sessions_and_is_restarted(fixtures):
    with iv4xrl.Server("fixtures.Legacy", classpath=fixtures) as shared:
        first, second = shared.connect(), shared.connect()
        first.reset()
        second.reset()
        assert (first.step(5)[0], second.step(1)[0], first.server_pid) == (5, 1, second.server_pid)
        os.kill(first.server_pid, signal.SIGKILL)
        eventually(lambda: psutil.Process(first.server_pid).status() == psutil.STATUS_ZOMBIE)
        with pytest.raises(iv4xrl.ServerDiedError):
            first.step(0)
        assert first.reset()[0] == 0
    assert not psutil.pid_exists(first.server_pid)


def test_the_command_line_lists_and_serves(fixtures):
    def run(*arguments):
        command = [sys.executable, "-m", "iv4xrl", *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=60)

    assert "iv4xrl/CartPole-v1" in run("list").stdout
    serve = ["serve", "Doll=fixtures.Puppet", "CartPole", "-c", fixtures, "--max-sessions", "1"]
    command = [sys.executable, "-m", "iv4xrl", *serve, "--address", "tcp://127.0.0.1:*"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert run("list", address).stdout.split() == ["Doll", "CartPole"]
            taken = run("serve", "--address", address)
            assert (taken.returncode, "it is in use" in taken.stderr) == (2, True)
        finally:
            server.terminate()


def test_a_vector_whose_steps_block_is_closed_when_its_client_leaves(puppets, transport):
    server = puppets()
    config = {"nap_millis": 600_000, "close_marker": "mid-step"}
    envs = iv4xrl.connect_vec(
        server.address, num_envs=4, config=config, transport=transport, timeout=3
    )
    envs.reset()
    with pytest.raises(iv4xrl.BridgeTimeoutError):
        envs.step([Order.NAP] * 4)
    eventually(lambda: server.output.count("closed mid-step") == 4)


def test_a_dropped_shared_jvm_ends():
    pid = iv4xrl.Server("CartPole").connect().server_pid
    assert not psutil.pid_exists(pid)


def test_an_address_may_name_its_environment_and_a_launch_takes_an_id(server):
    with iv4xrl.connect_vec(f"{server.address}/CartPole") as envs:
        assert envs.name == "CartPole"
    assert envs.closed
    with iv4xrl.launch("iv4xrl/GridWorld-v0") as env:
        assert env.name == "GridWorld"
    with pytest.raises(iv4xrl.BridgeError, match="is an address"):
        iv4xrl.launch(server.address)
