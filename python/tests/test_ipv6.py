"""IPv6 addresses, for serving and connecting."""

import re
import socket
import subprocess

import pytest
from click.testing import CliRunner
from gymnasium import spaces

import actors
import iv4xrl
from iv4xrl.cli import main
from iv4xrl.jvm.command import server_command
from servers import HandStarted


@pytest.fixture(scope="module", autouse=True)
def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this host has no IPv6 loopback")


def test_an_environment_is_served_on_ipv6_loopback_without_keys(closing):
    server = closing(HandStarted("GridWorld", "SquareWorld", address="tcp://[::1]:*"))
    assert re.fullmatch(r"tcp://\[::1\]:\d+", server.address)
    for transport in ("zmq", "shm"):
        env = closing(iv4xrl.connect(f"{server.address}/SquareWorld", transport=transport))
        assert env.reset()[0].tolist() == [3, 3]
    assert CliRunner().invoke(main, ["list", server.address]).output == "GridWorld\nSquareWorld\n"


def test_localhost_still_reaches_a_server_on_ipv4(server, closing):
    env = closing(iv4xrl.connect(server.address.replace("127.0.0.1", "localhost")))
    assert env.name == "SquareWorld"


def test_a_policy_is_served_on_ipv6_loopback_without_keys(closing, tmp_path):
    served = closing(iv4xrl.serve_policy(lambda seen: 3 - seen, "tcp://[::1]:*", background=True))
    assert re.fullmatch(r"tcp://\[::1\]:\d+", served.address)
    jvm, four = closing(actors.start("RemoteActor", tmp_path)), spaces.Discrete(4)
    config = {"address": served.address, "key": "", "millis": 30_000}
    assert closing(actors.JavaPolicy(jvm, four, four, **config)).act(1) == 2


def test_every_ipv6_interface_needs_keys():
    with pytest.raises(iv4xrl.BridgeError, match="needs keys"):
        iv4xrl.serve_policy(len, "tcp://[::]:*", background=True)
    command = server_command([], [], ["--address=tcp://[::]:*"])
    run = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (run.returncode, "needs keys" in run.stderr) == (2, True)
